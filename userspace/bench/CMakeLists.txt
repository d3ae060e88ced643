# SPDX-License-Identifier: MIT
# The peers for direct reads are libperf, from a kernel's source tree, and PAPI: see
# scripts/bench/bench.sh.
set(LIBPERF_ARCHIVE "" CACHE FILEPATH "libperf.a")
set(LIBPERF_INCLUDE_DIR "" CACHE PATH "tools/lib/perf/include")
set(PAPI_ROOT_DIR "" CACHE PATH "A root folder with Debian's libpapi-dev and libpfm4-dev")

add_executable(bench EXCLUDE_FROM_ALL main.cpp kernel_cost.cpp read_cost.cpp region_cost.cpp tally.cpp)
target_include_directories(bench SYSTEM PRIVATE ${LIBPERF_INCLUDE_DIR} ${PAPI_ROOT_DIR}/usr/include)
target_link_directories(bench PRIVATE ${PAPI_ROOT_DIR}/usr/lib/aarch64-linux-gnu)
target_link_libraries(bench PRIVATE chainpmu_static chainpmu_internals ${LIBPERF_ARCHIVE} papi pfm)
target_link_options(bench PRIVATE -static LINKER:--gc-sections)
set_target_properties(bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/board)
