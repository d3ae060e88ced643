# SPDX-License-Identifier: MIT
# Static programs that print TAP, for selftests/run.sh.
find_package(GTest REQUIRED)

add_library(board_support OBJECT support.cpp tap_main.cpp)
target_link_libraries(board_support PUBLIC chainpmu_static GTest::gtest)
target_link_options(board_support PUBLIC -static -s)

add_executable(library_test benchmark_test.cpp c_test.cpp counter_test.cpp from_c.c
  metric_set_test.cpp profile_test.cpp sampler_test.cpp support_test.cpp target_test.cpp)
set_target_properties(library_test PROPERTIES C_STANDARD 99)
target_include_directories(library_test PRIVATE ${PROJECT_BINARY_DIR}/generated)
add_executable(without_module without_module_test.cpp)

foreach(program library_test without_module)
  target_link_libraries(${program} PRIVATE board_support)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/board/tests)
endforeach()
