#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# The released sysfs files, and the released keys of the commands that need a PMU.

# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=userspace/tests/release/facts.sh
. ./release_facts.sh

chainpmu=./chainpmu
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT

forget() {
	sed -i -E "\\#$1#d" "$work/recorded"
}

# usage: recorded KINDS; the record is of a board that has everything, and this one may not.
recorded() {
	grep -E "^($1): " release_record.txt >"$work/recorded"
	if [ "$(cat "$pmu/caps/ownership")" != owner ]; then
		forget ': cpus '
		sed -i '/: events\//{/: events\/chainpmu_/!d}' "$work/recorded"
	fi
	# Only of an emulated board is it known which events and which kernel it has.
	[ -n "${BOARD_HAS-}" ] || forget ': events/'
}

sysfs_is_as_released() {
	recorded 'file|content'
	sysfs_facts >"$work/present"
	compare_facts "$work/recorded" "$work/present"
}

json_keys_are_as_released() {
	recorded key
	counting_facts >"$work/present"
	compare_facts "$work/recorded" "$work/present"
}

run_tests sysfs_is_as_released json_keys_are_as_released
