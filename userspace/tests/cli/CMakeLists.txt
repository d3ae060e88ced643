# SPDX-License-Identifier: MIT
# For any test of the command: run_command.hpp, and the command's own code and headers.
add_library(command_support STATIC run_command.cpp)
target_include_directories(command_support PUBLIC .)
target_compile_definitions(command_support PUBLIC
  CHAINPMU_COMMAND_PATH="$<TARGET_FILE:chainpmu_command>")
target_link_libraries(command_support PUBLIC chainpmu_cli GTest::gtest_main)
add_dependencies(command_support chainpmu_command)

add_executable(command_tests
  answers_test.cpp command_test.cpp doctor_test.cpp outputs_test.cpp parts_test.cpp)
target_sources(command_tests PRIVATE compare_test.cpp gate_test.cpp stat_test.cpp)
target_compile_definitions(command_tests PRIVATE
  COMPLETION_SCRIPT="${PROJECT_SOURCE_DIR}/cli/completion.bash"
  MAN_FOLDER="${PROJECT_SOURCE_DIR}/../Documentation/man")
# They spend their time in other processes, so optimising them only slows the build.
target_compile_options(command_tests PRIVATE -O0)
target_link_libraries(command_tests PRIVATE command_support)
gtest_discover_tests(command_tests PROPERTIES TIMEOUT 60)
add_dependencies(host_tests command_tests)

target_sources(command_tests PRIVATE why/cases_test.cpp why/clock_test.cpp why/from_test.cpp)
target_compile_definitions(command_tests PRIVATE WHY_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/why"
  WHY_MANUAL="${PROJECT_SOURCE_DIR}/../Documentation/why.md")

add_subdirectory(profiles)
add_subdirectory(recordings)
