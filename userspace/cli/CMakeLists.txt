# SPDX-License-Identifier: MIT
include(GNUInstallDirs)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# All of the command but main(), so that tests can link it. Each folder adds its own sources.
add_library(chainpmu_cli STATIC)
target_include_directories(chainpmu_cli PUBLIC .)
target_compile_definitions(chainpmu_cli PUBLIC CHAINPMU_VERSION="${PROJECT_VERSION}")
target_link_libraries(chainpmu_cli PUBLIC chainpmu_static chainpmu_internals
  nlohmann_json::nlohmann_json  PRIVATE CLI11::CLI11)
add_subdirectory(frame)
add_subdirectory(compare)
add_subdirectory(doctor)
add_subdirectory(events)
add_subdirectory(record)
add_subdirectory(recordings)
add_subdirectory(run)
add_subdirectory(stat)
add_subdirectory(why)

add_executable(chainpmu_command main.cpp)
target_link_libraries(chainpmu_command PRIVATE chainpmu_cli)
set_target_properties(chainpmu_command PROPERTIES OUTPUT_NAME chainpmu)

if(CHAINPMU_STATIC_COMMAND)
  target_link_options(chainpmu_command PRIVATE -static)
endif()

if(CHAINPMU_STATIC_COMMAND OR CMAKE_CROSSCOMPILING)
  # Distributions have no libfmt.a, and its headers serve any architecture.
  find_path(FMT_INCLUDE_DIR fmt/format.h REQUIRED)
  target_include_directories(chainpmu_cli SYSTEM PUBLIC ${FMT_INCLUDE_DIR})
  target_compile_definitions(chainpmu_cli PUBLIC FMT_HEADER_ONLY)
else()
  find_package(fmt REQUIRED)
  target_link_libraries(chainpmu_cli PUBLIC fmt::fmt)
endif()

if(CHAINPMU_STATIC_COMMAND AND CHAINPMU_BOARD_PROGRAMS)
  # The boards' copy is never timed, and optimising it would take most of their build.
  target_compile_options(chainpmu_cli PUBLIC -O0)
  target_link_options(chainpmu_command PRIVATE -s)
  set_target_properties(chainpmu_command PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/board/tests)
  chainpmu_put_metrics_in(${PROJECT_BINARY_DIR}/board/tests)
endif()

chainpmu_put_metrics_in(${CMAKE_CURRENT_BINARY_DIR})

install(TARGETS chainpmu_command)
install(FILES completion.bash RENAME chainpmu
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/../Documentation/man/
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 FILES_MATCHING PATTERN *.1)
