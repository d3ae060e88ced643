#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # the checks are called by name
# What the build and the installation do on machines unlike this one, which are made up here.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CROSS_COMPILE DEBIAN_MIRROR DEBIAN_SECURITY_MIRROR TABLES_DIR

# usage: fake NAME SCRIPT; a command, for the rest of this check.
fake() {
	mkdir -p bin
	printf '#!/bin/sh\n%s\n' "$2" | install /dev/stdin "bin/$1"
	PATH=$PWD/bin:$PATH
}

# usage: refuses PATTERN COMMAND...; with one line, but for make's own.
refuses() {
	local said

	if said=$("${@:2}" 2>&1); then die "'${*:2}' did not fail"; fi
	said=$(grep -v '^make' <<<"$said")
	# shellcheck disable=SC2053 # it is a pattern
	[[ $said == error:\ $1 && $said != *$'\n'* ]] || die "'${*:2}' said: $said"
}

make_headers() {
	mkdir -p headers/{include/config,scripts/basic}
	echo CONFIG_ARM64=y >headers/include/config/auto.conf
	echo 'modules: ; @echo built' >headers/Makefile
	printf '#!/bin/sh\necho "Usage: fixdep" >&2; exit 1\n' | install /dev/stdin headers/scripts/basic/fixdep
}

# usage: every_build_refuses PATTERN
every_build_refuses() {
	mkdir archive
	cp "$top"/scripts/{dist/Makefile,build/check-headers.sh} archive
	refuses "$1" make -C "$top" KDIR="$PWD/headers"
	refuses "$1" make -C archive KDIR="$PWD/headers"
	KDIR=$PWD/headers refuses "$1" "$top/scripts/build/module.sh" host
	fake uname 'echo aarch64'
	fake dpkg-query 'echo installed'
	refuses "$1" make -C "$top" install KDIR="$PWD/headers" DESTDIR="$PWD/root"
	[[ ! -e root ]]
}

check_sound_headers() {
	make_headers
	[[ $(make -s -C "$top" KDIR="$PWD/headers") == built ]]
}

check_missing_headers() {
	every_build_refuses "the kernel's headers are not in $PWD/headers: install *"
}

check_32-bit_system() {
	fake getconf 'echo 32'
	every_build_refuses 'a 32-bit system cannot *: install the 64-bit system*'
}

check_foreign_fixdep() {
	make_headers
	# The start of a program for the MIPS R3000.
	printf '\177ELF\1\1\1\0\0\0\0\0\0\0\0\0\2\0\12\0' >headers/scripts/basic/fixdep
	every_build_refuses "*fixdep does not run on this machine: *make -C $PWD/headers scripts*"
}

check_foreign_headers() {
	make_headers
	echo CONFIG_X86_64=y >headers/include/config/auto.conf
	every_build_refuses "*are not an arm64 kernel's: *"
}

check_jobs() {
	local -A jobs_with=([300]=1 [900]=1 [1700]=2 [3300]=4 [64000]=4)
	local memory

	(($(available_memory) > 0))
	nproc() { echo 4; }
	available_memory() { echo "$memory"; }
	for memory in "${!jobs_with[@]}"; do
		[[ $(jobs_of 800) == "${jobs_with[$memory]}" ]]
	done
}

# apt knows three source packages. Each has an archive as Ubuntu packs it, with its name for a table.
fake_source_packages() {
	local name arch

	for name in linux-source-{5.15.0,6.8.0,6.11.0}; do
		arch=$name/tools/perf/pmu-events/arch/arm64
		mkdir -p "$arch" "deb-$name/"{DEBIAN,"usr/src/$name"}
		echo "$name" >"$arch/mapfile.csv"
		tar -czf "deb-$name/usr/src/$name/$name.tar.gz" "$name"
		printf '%s\n' "Package: $name" 'Version: 1' 'Architecture: all' 'Maintainer: none' \
			'Description: none' >"deb-$name/DEBIAN/control"
		chmod 755 "deb-$name/DEBIAN"
		dpkg-deb --root-owner-group --build "deb-$name" "${name}_1_all.deb"
	done
	fake apt-cache "printf '%s - source\n' linux-source-5.15.0 linux-source-6.11.0 linux-source-6.8.0"
	fake apt-get "cp '$PWD'/\$3_*.deb ."
}

own_tables() (
	# This machine may have a source package installed.
	compgen() { false; }
	export -f compgen
	CACHE_DIR=$PWD/cache KDIR=$PWD/headers "$top/scripts/install/tables.sh"
)

check_tables_from_apt() {
	fake_source_packages
	[[ $(<"$(own_tables)/arm64/mapfile.csv") == linux-source-6.11.0 ]]
}

check_tables_from_the_tree() {
	mkdir -p headers/source/tools/perf/pmu-events/arch/arm64
	touch headers/source/tools/perf/pmu-events/arch/arm64/mapfile.csv
	[[ $(own_tables) == */headers/source/tools/perf/pmu-events/arch ]]
}

check_no_tables() {
	local tables

	fake_source_packages
	fake apt-get 'exit 100'
	tables=$(own_tables)
	[[ ! $tables && ! $(ls cache/own-tables) ]]
	fake apt-cache 'exit 127'
	tables=$(own_tables)
	[[ ! $tables ]]
}

# usage: sources_on ID CODENAME; where apt has that release's suites from one mirror.
sources_on() (
	declare -A release=([ID]=$1 [VERSION_CODENAME]=$2)
	# shellcheck source=scripts/build/debian.sh
	source "$top/scripts/build/debian.sh"
	os_release() { echo "${release[$1]}"; }
	fake apt-get "case \"\$*\" in *'Release: $2-updates'*) echo file:/own/debian/ ;; esac"
	list_sources | cut -d' ' -f3,4 | xargs
)

check_mirrors() {
	[[ $(sources_on debian trixie) == 'file:/own/debian/ bookworm file:/own/debian-security bookworm-security' ]]
	refuses '*: set DEBIAN_MIRROR to *' sources_on ubuntu jammy
	[[ $(DEBIAN_MIRROR=file:/given/debian sources_on ubuntu jammy) == \
		'file:/given/debian bookworm file:/given/debian-security bookworm-security' ]]
}

passed=0 failed=()
for check in $(compgen -A function check_); do
	mkdir "$work/$check"
	# Not under "if", where errors would not end the check.
	set +e
	(
		set -eE
		trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
		cd "$work/$check"
		"$check"
	) >"$work/log" 2>&1
	status=$?
	set -e
	if ((status == 0)); then
		passed=$((passed + 1))
	else
		tail -n 20 "$work/log"
		failed+=("${check#check_}")
	fi
done
echo "setup: $passed passed, ${#failed[@]} failed"
((${#failed[@]} == 0)) || die "these checks failed: ${failed[*]}"
