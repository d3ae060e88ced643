#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# record and report on arm64's own frames, and on real counters.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
chmod 777 "$work"

# A quarter of "subject spin", in rounds of two instructions or so.
rounds=$((20000000 * $(./instructions_per_ns))) || exit

# The kernel's symbols take an emulator long to read, so most events leave the kernel out.
record() {
	./chainpmu record --data "$work/data" -o "$work/flame.svg" --folded "$work/stacks" "$@"
}

report() {
	./chainpmu report -o /dev/null --folded "$work/stacks" "$@"
}

# usage: expect_share LEAST MOST PATTERN; of the folded stacks that match, in percent.
expect_share() {
	share=$(awk -v pattern="$3" '$0 ~ pattern { part += $NF } { all += $NF }
		END { print int(100 * part / all + 0.5) }' "$work/stacks")
	[ $((share >= $1 && share <= $2)) = 1 ] || expect "$1% to $2% in $3" "$(cut -c-200 "$work/stacks")"
}

expect_both_callers() {
	expect_share 72 78 ';_start;.*;main;caller_a;spin '
	expect_share 22 28 ';_start;.*;main;caller_b;spin '
}

# It runs for long enough that the later samples come without a copy of the stack.
a_leaf_keeps_its_caller() {
	record -e cycles:u ./subject spin "$rounds" >/dev/null
	expect_both_callers
}

callers_are_found_without_frame_pointers() {
	record -e cycles:u ./subject_without_frames spin "$rounds" >/dev/null
	expect_both_callers
}

copying_starts_again_when_a_stack_needs_it() {
	needs_known_board
	expect_line 'were cut short.* deeper than the kernel follows' \
		"$(record -e cycles:u -F 2000 ./subject deep-later $((2 * rounds)) | tr -s '\n ' ' ')"
	expect_share 62 80 ';main;recurse;.*;caller_a;spin '
}

code_without_frame_information_keeps_its_caller() {
	record -e faults:u -c 1 ./subject assembly >/dev/null
	expect_line ';main;call_often;bare_store 20$' "$(cat "$work/stacks")"
	rm "$(record -e faults:u -c 1 ./subject generated | grep '^/tmp/perf-')"
	expect_line ';main;call_often;jitted <code> 20$' "$(cat "$work/stacks")"
	record -e faults:u -c 1 ./subject vdso >/dev/null
	expect_line ';main;call_often;read_clock;.*clock_gettime 2.$' "$(cat "$work/stacks")"
}

perf_and_report_read_each_others_recordings() {
	command -v perf >/dev/null || needs perf
	record -e chainpmu_cpu_cycles:u -F 500 ./subject spin $((rounds / 4)) >/dev/null
	expect_line '^ *[1-9][0-9.]*% .* \[\.\] caller_b' \
		"$(perf report -i "$work/data" --stdio --kallsyms /dev/null -g none 2>&1)"
	expect_line ' caller_a$' "$(perf script -i "$work/data" --kallsyms /dev/null -F ip,sym 2>&1)"

	perf record -q -N --no-bpf-event -g -e faults:u -c 1 -o "$work/perf.data" ./subject
	report "$work/perf.data" >/dev/null
	expect_line ';main;caller_a;leaf 30$' "$(cat "$work/stacks")"
}

whole_cpus_show_which_program_is_busy() {
	needs_known_board
	./subject spin 100000000000 &
	trap 'kill $!' EXIT
	for scope in -a '-C 0'; do
		# shellcheck disable=SC2086 # it is words
		screen=$(record -e cycles:u -F 200 $scope --timeout 200)
		expect_line '^ *[1-9][0-9]*%  subject$' "$screen"
		expect_line ';main;caller_a;spin ' "$(cat "$work/stacks")"
	done
	expect_line "%  subject ($!)\$" "$(report --by process "$work/data")"
}

a_timer_says_that_other_events_follow_time() {
	[ "$(cat "$pmu/caps/interrupt")" = 0 ] && notes=1 || notes=0
	expect "$notes" "$(record -e instructions:u ./subject spin 2000000 | grep -c 'follow time')"
	expect "$notes" "$(report "$work/data" | grep -c 'follow time')"
	expect 0 "$(record -e cycles:u ./subject spin 2000000 | grep -c 'follow time')"
}

types_of_core_are_told_apart() {
	board_has mixed-cores || needs mixed-cores
	expect_line '%  0x410fd070.*, CPU 1$' \
		"$(with_every_cpu record -e faults:u -c 1 --by core-type taskset 2 ./subject)"
}

hidden_kernel_addresses_get_a_note() {
	expect_line 'no name, and is in the kernel, which hides its addresses' \
		"$(with_setting /proc/sys/kernel/kptr_restrict 2 outcome record ./subject leaf 1000)"
}

a_program_that_is_all_in_the_kernel_is_not_told_to_run_for_longer() {
	needs_known_board
	expect_line 'almost only in the kernel, which this user may not sample.* 1$' \
		"$(outcome as_nobody 2 ./chainpmu record -c 100000000 -o /dev/null \
			dd if=/dev/urandom of=/dev/null bs=1M count=4)"
}

run_tests a_leaf_keeps_its_caller callers_are_found_without_frame_pointers \
	copying_starts_again_when_a_stack_needs_it code_without_frame_information_keeps_its_caller \
	perf_and_report_read_each_others_recordings whole_cpus_show_which_program_is_busy \
	a_timer_says_that_other_events_follow_time types_of_core_are_told_apart \
	hidden_kernel_addresses_get_a_note \
	a_program_that_is_all_in_the_kernel_is_not_told_to_run_for_longer
