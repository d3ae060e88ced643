# SPDX-License-Identifier: MIT
include(GNUInstallDirs)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# All of the command but main(), so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(chainpmu_cli STATIC ${sources})
target_include_directories(chainpmu_cli PUBLIC .)
target_compile_definitions(chainpmu_cli PUBLIC CHAINPMU_VERSION="${PROJECT_VERSION}")
target_link_libraries(chainpmu_cli PUBLIC chainpmu_static chainpmu_internals
  nlohmann_json::nlohmann_json  PRIVATE CLI11::CLI11)
include(symbols/libraries.cmake)

# These two are only headers, which serve any architecture.
find_path(BOOST_INCLUDE_DIR boost/math/distributions/students_t.hpp)
find_path(ROBIN_MAP_INCLUDE_DIR tsl/robin_map.h)
if(NOT BOOST_INCLUDE_DIR OR NOT ROBIN_MAP_INCLUDE_DIR)
  message(FATAL_ERROR "The command needs Boost and robin-map: install libboost-dev and "
    "robin-map-dev, or boost-devel and robin-map-devel.")
endif()
target_include_directories(chainpmu_cli SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${ROBIN_MAP_INCLUDE_DIR})

# Together with other files, CLI11 or Boost.Math would need more memory than scripts/common.sh allows.
set_source_files_properties(compare/difference.cpp frame/parser.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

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
endif()

install(TARGETS chainpmu_command)
install(FILES completion.bash RENAME chainpmu
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
foreach(section 1 4 5)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/../Documentation/man/
    DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section} FILES_MATCHING PATTERN *.${section})
endforeach()
