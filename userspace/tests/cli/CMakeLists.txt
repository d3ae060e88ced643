# SPDX-License-Identifier: MIT
# For any test of the command: run_command.hpp, and the command's own code and headers.
add_library(command_support STATIC run_command.cpp)
target_include_directories(command_support PUBLIC .)
target_compile_definitions(command_support PUBLIC
  CHAINPMU_COMMAND_PATH="$<TARGET_FILE:chainpmu_command>")
target_link_libraries(command_support PUBLIC chainpmu_cli GTest::gtest_main)
add_dependencies(command_support chainpmu_command)
add_dependencies(host_tests chainpmu_command)
add_subdirectory(recordings)
