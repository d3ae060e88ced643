# SPDX-License-Identifier: MIT
# The peer for direct reads is libperf, from a kernel's source tree: see scripts/bench/bench.sh.
set(LIBPERF_ARCHIVE "" CACHE FILEPATH "libperf.a")
set(LIBPERF_INCLUDE_DIR "" CACHE PATH "tools/lib/perf/include")

add_executable(bench EXCLUDE_FROM_ALL main.cpp kernel_cost.cpp read_cost.cpp)
target_include_directories(bench SYSTEM PRIVATE ${LIBPERF_INCLUDE_DIR})
target_link_libraries(bench PRIVATE chainpmu_static chainpmu_internals ${LIBPERF_ARCHIVE})
target_link_options(bench PRIVATE -static LINKER:--gc-sections)
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/board)
