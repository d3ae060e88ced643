# SPDX-License-Identifier: MIT
find_package(nlohmann_json 3.10 REQUIRED)

target_sources(chainpmu_objects PRIVATE
  architected.cpp
  catalogue.cpp
  files.cpp
  mapfile.cpp
  pmu_view.cpp
  saved_files.cpp
  table.cpp
  table_entry.cpp)
target_link_libraries(chainpmu_objects PRIVATE nlohmann_json::nlohmann_json)

set(tables ${CMAKE_INSTALL_DATADIR}/chainpmu/arch)
set(full_tables ${CMAKE_INSTALL_FULL_DATADIR}/chainpmu/arch)
file(RELATIVE_PATH tables_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${full_tables})
set_source_files_properties(files.cpp TARGET_DIRECTORY chainpmu_objects PROPERTIES
  COMPILE_DEFINITIONS
  "CHAINPMU_INSTALLED_TABLES=\"${full_tables}\";CHAINPMU_TABLES_FROM_PROGRAM=\"${tables_from_program}\"")

set(CHAINPMU_TABLES_DIR "" CACHE PATH
  "The kernel's tools/perf/pmu-events/arch folder, from which to install the event tables")
if(NOT CHAINPMU_TABLES_DIR)
  return()
endif()
if(NOT EXISTS ${CHAINPMU_TABLES_DIR}/arm64/mapfile.csv OR
   NOT EXISTS ${CHAINPMU_TABLES_DIR}/x86/mapfile.csv)
  message(FATAL_ERROR "CHAINPMU_TABLES_DIR: '${CHAINPMU_TABLES_DIR}' lacks arm64/mapfile.csv or "
    "x86/mapfile.csv. Name the arch folder itself.")
endif()

file(GLOB amd_tables ${CHAINPMU_TABLES_DIR}/x86/amd*)
# The sys folders describe uncore PMUs, and a build of perf leaves the groups of its metrics.
set(unread PATTERN sys EXCLUDE PATTERN *metricgroups.json EXCLUDE)
install(DIRECTORY ${CHAINPMU_TABLES_DIR}/arm64 DESTINATION ${tables} ${unread})
install(DIRECTORY ${amd_tables} DESTINATION ${tables}/x86 ${unread})
install(FILES ${CHAINPMU_TABLES_DIR}/x86/mapfile.csv DESTINATION ${tables}/x86)
install(FILES tables-credit.txt DESTINATION ${tables} RENAME README)
install(FILES ${PROJECT_SOURCE_DIR}/../LICENSES/GPL-2.0 DESTINATION ${tables} RENAME COPYING)
