#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: arm64-userspace.sh [bench]
# Builds the command and the board tests, or the benchmark, and prints the folder that holds them.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

directory=$build/userspace-arm64
tables=$(pinned_tables)
options=(-DCHAINPMU_BOARD_PROGRAMS=ON -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2
	-DCHAINPMU_STATIC_COMMAND=ON "-DCHAINPMU_TABLES_DIR=$tables" "${unity_build[@]}")

if [[ $(uname -m) != aarch64 ]]; then
	gtest=$("$top/scripts/fetch.sh" gtest)
	benchmark=$("$top/scripts/fetch.sh" benchmark)
	add_cross_options "$cross_compile"
	options+=(-DCHAINPMU_WERROR=ON "-DGTest_DIR=$gtest/usr/lib/aarch64-linux-gnu/cmake/GTest"
		"-Dbenchmark_DIR=$benchmark/usr/lib/aarch64-linux-gnu/cmake/benchmark")
fi
if [[ ${1-} == bench ]]; then
	tools=$("$top/scripts/fetch.sh" tools)
	papi=$("$top/scripts/fetch.sh" papi)
	selftests=$("$top/scripts/build/selftests.sh")
	options+=("-DLIBPERF_ARCHIVE=$selftests.objects/libperf/libperf.a"
		"-DLIBPERF_INCLUDE_DIR=$tools/tools/lib/perf/include" "-DPAPI_ROOT_DIR=$papi")
fi

lock "$directory.lock"
progress "Building libchainpmu and the command for arm64"
# Configuring rewrites files that a board may be copying, so it is not repeated without need.
if ! cmp -s "$directory/options" <<<"${options[*]}"; then
	quietly cmake -S "$top/userspace" -B "$directory" "${options[@]}"
	echo "${options[*]}" >"$directory/options"
fi
quietly cmake --build "$directory" --parallel "$(jobs_of $unity_compiler_size)" --target "${1:-all}"
echo "$directory/board"
