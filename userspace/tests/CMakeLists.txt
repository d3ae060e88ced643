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
  core/model_test.cpp
  core/request_test.cpp
  core/wrap_test.cpp)
target_include_directories(core_tests PRIVATE model ${driver} ${PROJECT_SOURCE_DIR}/../uapi)
target_compile_options(core_tests PRIVATE -fsanitize=undefined -fno-sanitize-recover=all)
target_link_options(core_tests PRIVATE -fsanitize=undefined)
target_link_libraries(core_tests PRIVATE GTest::gtest_main rapidcheck)
gtest_discover_tests(core_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=5000")
