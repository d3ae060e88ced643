#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: run.sh [SUITE[:TEST]...]
# Runs the selftests as root, with chainpmu.ko beside this script, and prints
# TAP as kselftest's runner does. The module is left loaded.
# TEST is a test's own name, without its fixture or variant.
# HOTPLUG=1 lets tests take CPUs offline, which some firmware cannot undo.
# WITHOUT_PROFILES=1 leaves out record_test.sh, which is slow under emulation.

cd "$(dirname "$0")" || exit
# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/keep_settings.sh
. ./keep_settings.sh

if [ "$(id -u)" != 0 ]; then
	echo "error: the selftests load a module and change the kernel's settings, so they need root" >&2
	exit 1
fi
case ${HOTPLUG:-0} in
0 | 1) ;;
*) echo "error: HOTPLUG must be 1 or 0, not '$HOTPLUG'" >&2 && exit 1 ;;
esac

output='' settings='' mounted=''
# shellcheck disable=SC2317 # the trap calls it
clean_up() {
	restore_settings "$settings" >/dev/null
	[ -z "$mounted" ] || umount "$mounted"
	rm -f "$output"
}
trap clean_up EXIT
trap 'exit 1' HUP INT PIPE TERM

if ! grep -q ' /sys/kernel/debug ' /proc/mounts; then
	if ! mount -t debugfs none /sys/kernel/debug; then
		echo "error: the selftests read the driver's state from debugfs, which cannot be mounted" >&2
		exit 1
	fi
	mounted=/sys/kernel/debug
fi

# Loading comes early: an old kernel cannot unload the module once it has counted a task.
if [ $# = 0 ]; then
	set -- load_test.sh perf_test.sh count_is_between_test.sh ./*_test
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

# usage: run_suite SUITE[:TEST]
run_suite() {
	case $1 in
	*:*) ;;
	*) "./$1" >"$output" 2>&1; return ;;
	esac

	# For tap.sh, GoogleTest and the kselftest harness. Each ignores what is meant for the others.
	ONLY_TEST=${1#*:} GTEST_FILTER="*.${1#*:}:*.${1#*:}/*" "./${1%%:*}" -t "${1#*:}" \
		>"$output" 2>&1 || return
	grep -q '^ok ' "$output" && return
	echo "error: ${1%%:*} has no test '${1#*:}'" >>"$output"
	return 1
}

output=$(mktemp) || exit

number=0 result=0 wants_hotplug=''
echo "TAP version 13"
echo "1..$#"
for suite; do
	number=$((number + 1)) suite=${suite#./}
	name="selftests: chainpmu: $suite"
	if ! prepare "${suite%%:*}"; then
		echo "ok $number $name # SKIP needs pmu"
		continue
	fi

	echo "# $name"
	settings=$(current_settings)
	# Not through a pipe, whose reader would preempt the tests.
	run_suite "$suite"
	status=$?
	sed 's/^/# /' "$output"
	restore_settings "$settings"
	! grep -q 'SKIP needs HOTPLUG=1' "$output" || wants_hotplug=yes
	if [ $status = 0 ]; then
		echo "ok $number $name"
	else
		echo "not ok $number $name"
		result=1
	fi
done
if [ -n "$wants_hotplug" ]; then
	echo "# Tests that take a CPU offline were skipped: some firmware cannot bring it back before a cold boot."
	echo "# To run them: make test BOARD=host HOTPLUG=1, or sudo HOTPLUG=1 $PWD/run.sh"
fi
exit $result
