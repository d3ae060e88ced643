# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Sourced by every script that runs on the build machine.

set -euo pipefail
shopt -s inherit_errexit

# Kbuild and the selftests' Makefile must not inherit the caller's variables.
unset MAKEFLAGS MFLAGS MAKELEVEL

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$top/build
# Outside the tree, where Kbuild's "clean" would delete parts of it.
cache=${CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/chainpmu}
cross_compile=aarch64-linux-gnu-

progress() {
	printf '==> %s\n' "$*" >&2
}

die() {
	printf 'error: %s\n' "$*" >&2
	exit 1
}

# usage: is_among WORD CHOICE...
is_among() {
	local choice

	for choice in "${@:2}"; do
		[[ $choice != "$1" ]] || return 0
	done
	return 1
}

as_root() {
	if ((EUID == 0)); then
		"$@"
	else
		sudo "$@"
	fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	printf '%s\n' "$output" >&2
	return 1
}

# Holds a lock until the calling shell exits.
lock() {
	local descriptor

	mkdir -p "$(dirname "$1")"
	exec {descriptor}>"$1"
	flock "$descriptor"
}

# Writes a folder as an initramfs archive. Such archives can be concatenated.
pack_cpio() {
	(cd "$1" && find . | cpio --quiet -o -H newc -R 0:0)
}

# Prints the files that the module is built from, relative to $top.
module_sources() {
	(cd "$top" && find Kbuild uapi drivers -type f \( -name Kbuild -o -name '*.[ch]' \) ! -name probed.h)
}

project_version() {
	sed -n 's/^project(chainpmu VERSION \([0-9.]*\) .*/\1/p' "$top/userspace/CMakeLists.txt"
}

# Prints the folder of the event tables to install, or nothing for TABLES_DIR=none.
tables_to_install() {
	local part

	if [[ ! ${TABLES_DIR-} ]]; then
		part=$("$top/scripts/fetch.sh" tables 6.12) ||
			die "no event tables: set TABLES_DIR to a kernel's tools/perf/pmu-events/arch, or to none"
		echo "$part/arch"
	elif [[ $TABLES_DIR != none ]]; then
		[[ -f $TABLES_DIR/arm64/mapfile.csv ]] || die "TABLES_DIR: '$TABLES_DIR' has no arm64/mapfile.csv"
		realpath -- "$TABLES_DIR"
	fi
}

# usage: needs_library SELFTESTS [SUITE...]; false if the folder SELFTESTS has every suite named.
# The C++ takes far longer to build than all the rest.
needs_library() {
	local suite

	for suite in "${@:2}"; do
		[[ -e $1/$suite ]] || return 0
	done
	(($# == 1))
}

# For CMake: each target is compiled as one file, so that the big headers are read once.
unity_build=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

# usage: configure_userspace FOLDER OPTION...; for this machine, with the tests.
configure_userspace() {
	quietly cmake -S "$top/userspace" -B "$1" -DCMAKE_BUILD_TYPE=Release \
		-DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCHAINPMU_WERROR=ON \
		-DCHAINPMU_HOST_TESTS=ON -DCHAINPMU_BOARD_PROGRAMS=ON "${@:2}"
}

# Builds the command for this machine as users get it, and prints its path.
optimised_command() {
	progress "Building the command"
	configure_userspace "$build/optimised"
	quietly cmake --build "$build/optimised" --parallel "$(nproc)" --target chainpmu_command
	echo "$build/optimised/cli/chainpmu"
}
