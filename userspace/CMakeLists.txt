# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.22)
project(chainpmu VERSION 0.2.0 LANGUAGES C CXX)

option(CHAINPMU_COMMAND "Build the chainpmu command" ${PROJECT_IS_TOP_LEVEL})
option(CHAINPMU_STATIC_COMMAND "Link the command so that it needs no shared library" OFF)
option(CHAINPMU_HOST_TESTS "Build the tests that need no PMU" OFF)
option(CHAINPMU_BOARD_PROGRAMS "Build the benchmark, and the tests that need a PMU" OFF)
option(CHAINPMU_WERROR "Treat warnings as errors" OFF)

# The default is for a board. Most of a compiler's time goes on the headers, so each takes several
# files; more of them would need more memory than scripts/common.sh allows for.
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wconversion -Wno-psabi $<$<BOOL:${CHAINPMU_WERROR}>:-Werror>)

add_subdirectory(lib)
if(CHAINPMU_COMMAND OR CHAINPMU_HOST_TESTS)
  add_subdirectory(cli)
endif()

if(CHAINPMU_HOST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CHAINPMU_BOARD_PROGRAMS)
  add_subdirectory(tests/board)
  add_subdirectory(bench)
  if(CHAINPMU_COMMAND AND CHAINPMU_STATIC_COMMAND)
    add_subdirectory(tests/cli/board)
    add_subdirectory(tests/catalogue/board)
    add_subdirectory(tests/release/board)
  endif()
endif()
