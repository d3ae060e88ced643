#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Compiles each C++ source by itself and optimised, which the builds of "make test" are too
# hurried for: they would miss a lacking #include, or a warning that needs the optimiser.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

directory=$build/optimised
tools=$("$top/scripts/fetch.sh" tools)
papi=$("$top/scripts/fetch.sh" papi)
benchmark=("$top"/userspace/bench/*.cpp)
benchmark=("${benchmark[@]##*/}")

progress "Compiling each source by itself"
configure_userspace "$directory" "-DLIBPERF_INCLUDE_DIR=$tools/tools/lib/perf/include" \
	"-DPAPI_ROOT_DIR=$papi"
quietly cmake --build "$directory" --parallel "$(jobs_of $default_compiler_size)" --target all examples
# It can be linked only for arm64.
quietly make -j"$(nproc)" -C "$directory/bench" "${benchmark[@]/%/.o}"
