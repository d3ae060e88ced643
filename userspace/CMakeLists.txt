# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.22)
project(chainpmu VERSION 0.1.0 LANGUAGES C CXX)

option(CHAINPMU_COMMAND "Build the chainpmu command" ${PROJECT_IS_TOP_LEVEL})
option(CHAINPMU_STATIC_COMMAND "Link the command so that it needs no shared library" OFF)
option(CHAINPMU_HOST_TESTS "Build the tests that need no PMU" OFF)
option(CHAINPMU_BOARD_PROGRAMS "Build the benchmark, and the tests that need a PMU" OFF)
option(CHAINPMU_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${CHAINPMU_WERROR}>:-Werror>)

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
endif()
