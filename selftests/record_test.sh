#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# The unmodified perf tool, profiling two functions that stand 3:1.

# shellcheck source=selftests/tap.sh
. ./tap.sh

data=$(mktemp) || exit
trap 'rm -f "$data" "$data.old"' EXIT

# That board cannot count cycles twice while they overflow, but there a cycle is an instruction.
cycles=cycles
[ "${BOARD-}" != kvm-owner ] || cycles=instructions

times=$(./instructions_per_ns) || exit

# usage: record MODE OPTION...; sets counted.
record() {
	command -v perf >/dev/null || needs perf
	kind=$1
	shift
	counted=$(perf record -q -o "$data" --no-buildid --no-bpf-event "$@" ./two_phases "$kind" "$times")
}

# The kernel's symbols take an emulator long to read, and no test needs them.
report() {
	perf report -i "$data" --stdio --kallsyms /dev/null --sort symbol "$@" 2>/dev/null
}

# usage: within TOLERANCE EXPECTED ACTUAL WHAT
within() {
	echo "$4: $3, for $2"
	awk -v tolerance="$1" -v expected="$2" -v actual="$3" \
		'BEGIN { exit !(actual >= expected - tolerance && actual <= expected + tolerance) }'
}

# Reads a report.
check_profile() {
	read -r three one total <<-EOF
		$(awk '/^# Event count/ && !total { total = $NF }
			/\[\.\] three_parts/ && !three { three = $1 + 0 }
			/\[\.\] one_part/ && !one { one = $1 + 0 }
			END { print three + 0, one + 0, total + 0 }')
	EOF
	within 2 75 "$three" three_parts
	within 2 25 "$one" one_part
	within $((counted / 50)) "$counted" "$total" "sum of periods"
}

check_report() {
	profile=$(report "$@")
	echo "$profile" | check_profile
}

frequency_with_call_chains() {
	record "$cycles" -e chainpmu_cpu_cycles -F 500 -g
	check_report --no-children -g none
	# The C library's start-up code calls main, which calls the two.
	report --children -g none | grep -E '^ +(9[5-9]|100)\.[0-9]+% .* \[\.\] __libc_start'
}

fixed_period_of_a_pair() {
	# The in-tree driver takes no pair, and an emulator makes its samples of instructions late.
	[ "$(cat "$pmu/caps/ownership") $(cat "$pmu/caps/interrupt")" != "shared 1" ] || needs own-sampler
	needs_counters $(($(counters_per_long_event) + 1))
	record instructions:u -e chainpmu/event=0x08,long/u -c $((2000000 * times))
	check_report
}

group_read_by_its_leader() {
	needs_counters 2
	record instructions -e '{chainpmu_cpu_cycles,chainpmu_inst_retired}:S' -F 500
	# perf weighs each member's samples by the values that the leader read.
	within $((counted / 50)) "$counted" \
		"$(report --no-group | awk '/^# Event count/ { total = $NF } END { print total }')" \
		"instructions"
}

# Cycles are time on an emulator, so only this shows that weights are not.
weights_follow_instructions_and_not_time() {
	[ "$(cat "$pmu/caps/interrupt")" = 0 ] || needs sampling-timer
	record system-calls -e chainpmu_inst_retired:u -F 5000
	check_report
}

plain_record_samples_cycles() {
	needs_plain_events
	record "$cycles"
	report | grep "^# Samples: .* of event '.*cycles"
	check_report
}

top_shows_the_busy_function() {
	command -v perf >/dev/null || needs perf
	events='-e chainpmu_cpu_cycles:u'
	[ "$(cat "$pmu/caps/take_over")" = 0 ] || board_has clusters || events=
	# A background job ignores Ctrl-C.
	while kill -0 $$; do ./two_phases instructions; done >/dev/null 2>&1 &
	: >"$data"
	# shellcheck disable=SC2094,SC2086 # the keyboard waits for the screen; options
	{
		for _ in $(seq 60); do
			! grep -q three_parts "$data" || break
			sleep 1
		done
		echo q
	} | perf top --stdio -K --kallsyms /dev/null --no-bpf-event -d 1 -F 100 \
		$events >"$data" 2>&1 || :
	kill $!
	grep -m 1 three_parts "$data" || { cat "$data" && false; }
}

run_tests frequency_with_call_chains fixed_period_of_a_pair group_read_by_its_leader \
	weights_follow_instructions_and_not_time plain_record_samples_cycles \
	top_shows_the_busy_function
