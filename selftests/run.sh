#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: run.sh [SUITE...]
# Runs the selftests as root, with chainpmu.ko beside this script, and prints
# TAP as kselftest's runner does. The module is left loaded.
# WITHOUT_PROFILES=1 leaves out record_test.sh, which is slow under emulation.

cd "$(dirname "$0")" || exit
# shellcheck source=selftests/tap.sh
. ./tap.sh

if [ "$(id -u)" != 0 ]; then
	echo "error: the selftests load a module and take CPUs offline, so they need root" >&2
	exit 1
fi
if ! grep -q ' /sys/kernel/debug ' /proc/mounts && ! mount -t debugfs none /sys/kernel/debug; then
	echo "error: the selftests read the driver's state from debugfs, which cannot be mounted" >&2
	exit 1
fi

# Loading comes early: an old kernel cannot unload the module once it has counted a task.
if [ $# = 0 ]; then
	set -- load_test.sh perf_test.sh ./*_test
	[ -n "${WITHOUT_PROFILES-}" ] || set -- "$@" record_test.sh
	for suite in ./*without_module; do
		[ ! -e "$suite" ] || set -- "$suite" "$@"
	done
fi

prepare() {
	case $1 in
	*without_module) /sbin/rmmod chainpmu 2>/dev/null || : ;;
	load_test.sh) ;;
	*) [ -d "$pmu" ] || /sbin/insmod chainpmu.ko 2>/dev/null ;;
	esac
}

output=$(mktemp) || exit
trap 'rm -f "$output"' EXIT

number=0 result=0
echo "TAP version 13"
echo "1..$#"
for suite; do
	number=$((number + 1)) suite=${suite#./}
	name="selftests: chainpmu: $suite"
	if ! prepare "$suite"; then
		echo "ok $number $name # SKIP needs pmu"
		continue
	fi

	echo "# $name"
	# Not through a pipe, whose reader would preempt the tests.
	"./$suite" >"$output" 2>&1
	status=$?
	sed 's/^/# /' "$output"
	if [ $status = 0 ]; then
		echo "ok $number $name"
	else
		echo "not ok $number $name"
		result=1
	fi
done
exit $result
