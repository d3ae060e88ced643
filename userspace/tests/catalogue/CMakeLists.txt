# SPDX-License-Identifier: MIT
add_executable(catalogue_tests commands_test.cpp tables_test.cpp)
target_link_libraries(catalogue_tests PRIVATE command_support)
target_compile_definitions(catalogue_tests PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
gtest_discover_tests(catalogue_tests)
add_dependencies(host_tests catalogue_tests)

foreach(version 6.1 6.12)
  add_test(NAME tables_of_linux_${version}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernel_tables.pl $<TARGET_FILE:chainpmu_command> ${version})
endforeach()
add_test(NAME metrics_of_linux_6.12
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernel_metrics.pl $<TARGET_FILE:chainpmu_command> 6.12 264)
