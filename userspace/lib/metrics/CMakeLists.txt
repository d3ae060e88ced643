# SPDX-License-Identifier: MIT
target_sources(chainpmu_objects PRIVATE
  core.cpp
  definitions.cpp
  evaluation.cpp
  formula.cpp
  metric_set.cpp
  metric_table.cpp
  planning.cpp)

set(full_metrics ${CMAKE_INSTALL_FULL_DATADIR}/chainpmu/metrics)
file(RELATIVE_PATH metrics_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${full_metrics})
target_compile_definitions(chainpmu_objects PRIVATE
  CHAINPMU_INSTALLED_METRICS="${full_metrics}"
  CHAINPMU_METRICS_FROM_PROGRAM="${metrics_from_program}")
install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/chainpmu/metrics)

# Lets the programs that are built in this folder find our metrics without being installed.
function(chainpmu_put_metrics_in folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/data ${folder}/chainpmu-metrics SYMBOLIC)
endfunction()
