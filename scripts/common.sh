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
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		die "there is no sudo here, so run this as root, and then try again: $*"
	fi
}

# usage: os_release KEY
os_release() (
	# shellcheck source=/dev/null
	source /etc/os-release
	echo "${!1-}"
)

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

# usage: copy_module_sources FOLDER; all that Kbuild and DKMS need.
copy_module_sources() {
	mkdir -p "$1"
	module_sources | tar -c -C "$top" dkms.conf -T - --mode a+rX,go-w | tar -x --no-same-owner -C "$1"
}

project_version() {
	sed -n 's/^project(chainpmu VERSION \([0-9.]*\) .*/\1/p' "$top/userspace/CMakeLists.txt"
}

given_tables() {
	[[ -f $TABLES_DIR/arm64/mapfile.csv ]] || die "TABLES_DIR: '$TABLES_DIR' has no arm64/mapfile.csv"
	realpath -- "$TABLES_DIR"
}

# Prints the folder of the event tables for the tests and for what is packed.
pinned_tables() {
	local part

	if [[ ${TABLES_DIR-} ]]; then
		[[ $TABLES_DIR != none ]] || die "this needs event tables, so TABLES_DIR cannot be none"
		given_tables
	else
		part=$("$top/scripts/fetch.sh" tables 6.12) ||
			die "no event tables: set TABLES_DIR to a kernel's tools/perf/pmu-events/arch"
		echo "$part/arch"
	fi
}

# In MiB. A container's limit does not show in meminfo.
available_memory() {
	awk '$1 == "MemAvailable:" { available = $2 / 1024 }
		/^[0-9]+$/ && $1 / 2^20 < available { available = $1 / 2^20 }
		END { print int(available) }' /proc/meminfo <(cat /sys/fs/cgroup/memory.max 2>/dev/null)
}

# usage: jobs_of MIB; prints how many compilers of that size to run at once.
jobs_of() {
	local fitting=$(($(available_memory) / $1)) processors

	processors=$(nproc)
	echo $((fitting < 1 ? 1 : fitting < processors ? fitting : processors))
}

# The most that a compiler takes, in MiB: in CMake's default build, and with a whole target at once.
default_compiler_size=800 unity_compiler_size=1500

# usage: needs_library SELFTESTS [SUITE...]; false if the folder SELFTESTS has every suite named.
# The C++ takes far longer to build than all the rest.
needs_library() {
	local suite

	for suite in "${@:2}"; do
		[[ -e $1/${suite%%:*} ]] || return 0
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

# usage: add_cross_options COMPILER_PREFIX; adds CMake's options for arm64 to the array "options".
add_cross_options() {
	local libdw

	libdw=${LIBDW_ROOT:-$("$top/scripts/fetch.sh" libdw)}
	options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
		"-DCMAKE_C_COMPILER=${1}gcc" "-DCMAKE_CXX_COMPILER=${1}g++" "-DCHAINPMU_LIBDW_ROOT=$libdw")
}

# Builds the command for this machine as users get it, and prints its path.
optimised_command() {
	progress "Building the command"
	configure_userspace "$build/optimised"
	quietly cmake --build "$build/optimised" --parallel "$(jobs_of $default_compiler_size)" \
		--target chainpmu_command
	echo "$build/optimised/cli/chainpmu"
}

# The same for a board, where it is static.
optimised_arm64_command() {
	local directory=$build/optimised-arm64 options=(-DCHAINPMU_STATIC_COMMAND=ON)

	progress "Building the command for arm64"
	[[ $(uname -m) == aarch64 ]] || add_cross_options "$cross_compile"
	quietly cmake -S "$top/userspace" -B "$directory" "${options[@]}"
	quietly cmake --build "$directory" --parallel "$(jobs_of $default_compiler_size)" --target chainpmu_command
	echo "$directory/cli/chainpmu"
}
