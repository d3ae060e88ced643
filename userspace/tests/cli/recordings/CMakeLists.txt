# SPDX-License-Identifier: MIT
add_executable(recording_tests recordings_test.cpp)
target_link_libraries(recording_tests PRIVATE command_support)
gtest_discover_tests(recording_tests TEST_FILTER -Samples.*:AsRoot.*)
add_dependencies(host_tests recording_tests)

set_property(DIRECTORY APPEND PROPERTY
  TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/optional_tests.cmake)
