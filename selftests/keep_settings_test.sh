#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# run.sh leaves the machine's settings as it found them, however a suite ends.

# shellcheck source=selftests/tap.sh
. ./tap.sh

work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
cp run.sh tap.sh keep_settings.sh "$work" || exit

settings() {
	cat /proc/sys/kernel/perf_event_paranoid /proc/sys/kernel/sched_rt_runtime_us \
		/sys/devices/system/cpu/online | xargs
}

# usage: expect_settings_kept COMMAND; a suite changes them, and then runs the shell COMMAND.
expect_settings_kept() {
	needs_known_board
	cat >"$work/suite" <<-EOF
		#!/bin/sh -e
		echo -1 >/proc/sys/kernel/perf_event_paranoid
		echo -1 >/proc/sys/kernel/sched_rt_runtime_us
		[ ! -e $second_cpu ] || echo 1 >$second_cpu
		touch changed
		$1
	EOF
	chmod +x "$work/suite"
	rm -f "$work/changed"

	before=$(settings)
	expect_line '^[0-9]* [0-9]* ' "$before"
	"$work/run.sh" suite >/dev/null 2>&1 && expect "a failure" "none"
	test -e "$work/changed"
	expect "$before" "$(settings)"
}

# shellcheck disable=SC2016 # for the suite's shell
after_a_suite_is_killed() {
	expect_settings_kept 'kill -KILL $$'
}

# shellcheck disable=SC2016 # for the suite's shell
after_the_run_is_interrupted() {
	for signal in HUP INT TERM; do
		expect_settings_kept "kill -$signal"' $PPID $$'
	done
}

run_tests after_a_suite_is_killed after_the_run_is_interrupted
