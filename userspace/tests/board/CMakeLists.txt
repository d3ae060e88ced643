# SPDX-License-Identifier: MIT
# Programs that print TAP, for selftests/run.sh.
find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)

add_library(board_support OBJECT support.cpp tap_main.cpp)
target_link_libraries(board_support PUBLIC chainpmu_static GTest::gtest)
target_link_options(board_support PUBLIC -s)

add_executable(library_test benchmark_test.cpp c_test.cpp counter_test.cpp from_c.c
  metric_set_test.cpp profile_test.cpp sampler_test.cpp support_test.cpp target_test.cpp)
set_target_properties(library_test PROPERTIES C_STANDARD 99)
target_include_directories(library_test PRIVATE ${PROJECT_BINARY_DIR}/generated)
add_executable(without_module without_module_test.cpp)
target_link_options(library_test PRIVATE -static)
target_link_options(without_module PRIVATE -static)

set(folder ${PROJECT_BINARY_DIR}/board/tests)
add_executable(google_benchmark_test google_benchmark_test.cpp)
target_link_libraries(google_benchmark_test PRIVATE benchmark::benchmark)

# Debian has Google Benchmark only as a shared library, so this test takes its own loader and
# libraries to the board, and runs only from its folder.
set(shared shared-libraries)
file(MAKE_DIRECTORY ${folder}/${shared})
foreach(name ld-linux-aarch64.so.1 libc.so.6 libm.so.6 libgcc_s.so.1 libstdc++.so.6)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(CREATE_LINK ${path} ${folder}/${shared}/${name} SYMBOLIC)
endforeach()
add_custom_command(TARGET google_benchmark_test POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy
  $<TARGET_SONAME_FILE:benchmark::benchmark> ${folder}/${shared})
target_link_options(google_benchmark_test PRIVATE
  "LINKER:--dynamic-linker=${shared}/ld-linux-aarch64.so.1,--disable-new-dtags,-rpath,${shared}")
set_target_properties(google_benchmark_test PROPERTIES SKIP_BUILD_RPATH ON)

foreach(program library_test without_module google_benchmark_test)
  target_link_libraries(${program} PRIVATE board_support)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
endforeach()
