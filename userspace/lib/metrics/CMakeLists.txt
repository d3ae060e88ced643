# SPDX-License-Identifier: MIT
target_sources(chainpmu_objects PRIVATE
  core.cpp
  definitions.cpp
  designs.cpp
  evaluation.cpp
  formula.cpp
  metric_set.cpp
  metric_table.cpp
  planning.cpp)

# Our own metrics are compiled in, so that a program that is copied alone has them.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/data data/*.json)
set(our_metrics "")
foreach(name ${files})
  file(READ data/${name} text)
  string(APPEND our_metrics "{\"${name}\", R\"json(${text})json\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS data/${name})
endforeach()
configure_file(our_metrics.hpp.in ${PROJECT_BINARY_DIR}/generated/our_metrics.hpp @ONLY)
