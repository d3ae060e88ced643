# SPDX-License-Identifier: MIT
add_executable(recording_tests recordings_test.cpp)
target_compile_definitions(recording_tests PRIVATE
  DEFAULT_SAMPLES_DIR="${PROJECT_SOURCE_DIR}/../../shared/samples")
target_link_libraries(recording_tests PRIVATE command_support)
gtest_discover_tests(recording_tests)
add_dependencies(host_tests recording_tests)
