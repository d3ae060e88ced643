# SPDX-License-Identifier: GPL-2.0
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(driver ${PROJECT_SOURCE_DIR}/../drivers/perf/chainpmu)

# The driver's own core sources, with model/chainpmu_port.h in place of the real port.
file(GLOB core_sources CONFIGURE_DEPENDS ${driver}/core/*.c)
add_executable(core_tests
  ${core_sources}
  model/pmu.cpp
  model/port.cpp
  core/alloc_test.cpp
  core/counter_test.cpp
  core/hw_test.cpp
  core/ledger_test.cpp
  core/loan_test.cpp
  core/model_test.cpp
  core/pace_test.cpp
  core/request_test.cpp
  core/sample_test.cpp
  core/search_test.cpp
  core/view_test.cpp
  core/wrap_test.cpp)
target_include_directories(core_tests PRIVATE model ${driver} ${PROJECT_SOURCE_DIR}/../uapi)
target_compile_options(core_tests PRIVATE -fsanitize=undefined -fno-sanitize-recover=all)
target_link_options(core_tests PRIVATE -fsanitize=undefined)
target_link_libraries(core_tests PRIVATE GTest::gtest_main rapidcheck)
gtest_discover_tests(core_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=5000")

# The library, with its internal headers, on a made-up sysfs.
add_executable(library_tests
  lib/arithmetic_test.cpp
  lib/benchmark_test.cpp
  lib/cancellation_test.cpp
  lib/crowding_test.cpp
  lib/errors_test.cpp
  lib/event_spec_test.cpp
  lib/metrics_test.cpp
  lib/open_plan_test.cpp
  lib/region_tree_test.cpp
  lib/report_test.cpp
  lib/resolver_test.cpp
  lib/sampled_event_test.cpp
  lib/support_test.cpp)
target_link_libraries(library_tests PRIVATE chainpmu_static chainpmu_internals GTest::gtest_main)
gtest_discover_tests(library_tests)

# Everything that ctest runs. Each folder adds its own programs.
add_custom_target(host_tests)
add_dependencies(host_tests chainpmu core_tests library_tests)
add_subdirectory(catalogue)
add_subdirectory(cli)
add_subdirectory(release)
add_subdirectory(sampling)

add_test(NAME installed_copy
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed_copy.sh ${PROJECT_BINARY_DIR})

add_test(NAME ctypes
  COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py $<TARGET_FILE:chainpmu>)

# Never built here: it puts the examples in the compilation database, for clang-tidy.
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/*.c*)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE chainpmu)
# Each has its own main().
set_target_properties(examples PROPERTIES UNITY_BUILD OFF)
