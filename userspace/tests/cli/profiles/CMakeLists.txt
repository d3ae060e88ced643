# SPDX-License-Identifier: MIT
add_executable(profile_tests
  names_test.cpp record_test.cpp report_test.cpp unwinding_test.cpp)
target_compile_definitions(profile_tests PRIVATE PROFILE_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(profile_tests PRIVATE -O0)
target_link_libraries(profile_tests PRIVATE command_support)
gtest_discover_tests(profile_tests)
add_dependencies(host_tests profile_tests)
