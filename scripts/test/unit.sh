#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Builds and runs the tests that need no board, or just TESTS. A test that skips has failed.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

directory=$build/userspace
read -ra names <<<"${TESTS-}"

# Prints the CMake targets to build for a test: only its own program, if it is GoogleTest's.
targets_of() {
	local sources

	if sources=$(grep -rlE "^[A-Z_]+\(${1%%.*}," "$top/userspace/tests" --exclude-dir board); then
		grep -rlF "$sources" "$directory/tests" --include DependInfo.cmake --include 'unity_*' |
			sed -E 's|.*/([^/]+)\.dir/.*|\1|' | grep . && return
	fi
	echo host_tests
}

# Passes on what ctest says of the tests that did not pass, and counts.
judge() {
	awk '/^ *[0-9]+\/[0-9]+ Test +#[0-9]+: / {
			if (/ Passed +[0-9.]+ sec$/) { passed++; next }
			failed++
		}
		!/^ *Start +[0-9]+: |^[0-9]+% tests passed|^Test project |^Internal ctest |^$/
		END {
			printf "unit tests: %d passed, %d failed\n", passed, failed
			exit failed || !passed
		}'
}

lock "$directory.lock"
progress "Building the unit tests"
# No test is timed, and optimising takes longer than it saves.
configure_userspace "$directory" "${unity_build[@]}" -DCMAKE_CXX_FLAGS_RELEASE=-O0

targets=() selection=()
for name in "${names[@]}"; do
	[[ $name =~ ^[A-Za-z0-9_./]+$ ]] || die "TESTS: '$name' is no name: write Suite or Suite.Test"
	mapfile -t -O "${#targets[@]}" targets < <(targets_of "$name")
	selection+=("(^|/)${name//./\\.}([./ ]|\$)")
done
quietly cmake --build "$directory" --parallel "$(jobs_of $unity_compiler_size)" \
	--target "${targets[@]:-host_tests}"

for name in "${!names[@]}"; do
	[[ $(ctest --test-dir "$directory" --show-only -R "${selection[name]}") != *'Total Tests: 0' ]] ||
		die "TESTS: there is no test '${names[name]}': 'ctest --test-dir $directory -N' lists those built"
done

# Debian lets an ordinary user count nothing, and there only CAP_SYS_ADMIN makes an exception.
runner=()
if ((EUID != 0 && $(</proc/sys/kernel/perf_event_paranoid) > 2)); then
	progress "The unit tests count software events, which at this kernel.perf_event_paranoid takes sudo"
	runner=(as_root setpriv --reuid "$EUID" --regid "$(id -g)" --init-groups --inh-caps +sys_admin
		--ambient-caps +sys_admin env "HOME=$HOME" "PATH=$PATH" "CACHE_DIR=$cache" "SAMPLES_DIR=${SAMPLES_DIR-}")
fi

progress "Running the unit tests"
"${runner[@]}" ctest --test-dir "$directory" --parallel "$(nproc)" --no-tests=error --output-on-failure \
	-R "$(IFS='|' && echo "${selection[*]:-.}")" 2>&1 | judge
