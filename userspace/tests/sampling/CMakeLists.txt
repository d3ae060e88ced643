# SPDX-License-Identifier: MIT
set(lib ${PROJECT_SOURCE_DIR}/lib)

add_executable(sampling_tests sampler_test.cpp types_test.cpp)
target_link_libraries(sampling_tests PRIVATE chainpmu_static chainpmu_internals GTest::gtest_main)
gtest_discover_tests(sampling_tests)

# The system's header, put back to Linux 5.9: the wrong shift, and no later fields.
find_file(PERF_EVENT_HEADER linux/perf_event.h REQUIRED)
file(READ ${PERF_EVENT_HEADER} header)
string(REGEX REPLACE "(PERF_MEM_SNOOPX_SHIFT[ \t]+)38" "\\137" header "${header}")
string(REGEX REPLACE "PERF_MEM_(BLK|HOPS|REGION)_" "NOT_YET_\\1_" header "${header}")
string(REGEX REPLACE "mem_(blk|hops|region)" "not_yet_\\1" header "${header}")
file(GENERATE OUTPUT linux-5.9/linux/perf_event.h CONTENT "${header}")

add_library(on_old_header OBJECT ${lib}/formats/data_source.cpp ${lib}/formats/layout_checks.cpp)
target_include_directories(on_old_header PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/linux-5.9)
target_compile_options(on_old_header PRIVATE -O2)
target_link_libraries(on_old_header PUBLIC chainpmu_static PRIVATE chainpmu_internals)
set_target_properties(on_old_header PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(old_header_test old_header_test.cpp)
target_link_libraries(old_header_test PRIVATE on_old_header)
# In a unity build the library's own copy is linked too. The first one, which is ours, wins.
target_link_options(old_header_test PRIVATE LINKER:--allow-multiple-definition)
add_test(NAME old_header COMMAND old_header_test)

add_test(NAME layout_faults
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layout_faults.sh ${CMAKE_CXX_COMPILER} ${PERF_EVENT_HEADER}
    ${PROJECT_BINARY_DIR}/generated)

add_dependencies(host_tests sampling_tests old_header_test)
