#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# The unmodified perf tool, on a program of exactly a million instructions.

# shellcheck source=selftests/tap.sh
. ./tap.sh

needs_perf() {
	command -v perf >/dev/null || needs perf
}

# Prints the counts on one line.
counts() {
	perf stat -x, "$@" ./known_program 2>&1 | cut -s -d, -f1 | xargs
}

every_spelling_counts_exactly() {
	needs_perf
	for spelling in chainpmu_inst_retired:u chainpmu_instructions:u \
		chainpmu/chainpmu_inst_retired/u chainpmu/event=0x08,long/u; do
		expect_counts 1000000 "$(counts -e "$spelling")"
	done
}

groups_count_exactly() {
	needs_perf
	needs_counters $(($(counters_per_long_event) + 1))
	expect_counts "1000000 1000000" "$(counts -e '{chainpmu/event=8/,chainpmu/event=8,long/}:u')"
}

generic_and_raw_events_count_exactly() {
	needs_perf
	needs_plain_events
	needs_counters 3
	expect_counts "1000000 1000000 1000000" "$(counts -e instructions:u,r08:u,inst_retired:u)"
	test "$(counts -e cycles)" -gt 0
}

plain_stat_counts_cycles_and_instructions() {
	needs_perf
	needs_plain_events
	# With few counters perf's events take turns, so the program must last for some.
	expect 2 "$(perf stat -x, ./noisy_loop $((1000000 * $(./instructions_per_ns))) 2>&1 |
		grep -cE '^[1-9][0-9]*,,(cycles|instructions),')"
}

# The program counts itself too, but without its start-up.
intervals_add_up() {
	needs_perf
	needs_counters 2
	read -r rows sum counted <<-EOF
		$(perf stat -x, -I 200 -e chainpmu_inst_retired:u \
			./two_phases instructions:u "$(./instructions_per_ns)" 2>&1 | awk -F, '
			NF == 1 { counted = $1 }
			NF > 1 { sum += $2; rows++ }
			END { printf "%d %.0f %s", rows, sum, counted }')
	EOF
	echo "$rows rows add up to $sum of $counted"
	test "$rows" -gt 1
	count_is_between $((counted + 1)) $((counted + 199999)) "$sum"
}

# perf asks every event for SVE's vector length if plain cycles can give it.
dwarf_call_graphs_have_the_vector_length() {
	needs_perf
	grep -qw sve /proc/cpuinfo || needs sve
	data=$(mktemp)
	perf record -q -o "$data" --no-buildid --no-bpf-event --call-graph dwarf,64 -c 100000 \
		-e chainpmu_cycles:u ./known_program
	perf script -i "$data" --kallsyms /dev/null -F uregs | grep -m 1 -io 'vg:0x[1-9a-f][0-9a-f]*'
	rm -f "$data" "$data.old"
}

run_tests every_spelling_counts_exactly groups_count_exactly \
	generic_and_raw_events_count_exactly plain_stat_counts_cycles_and_instructions \
	intervals_add_up dwarf_call_graphs_have_the_vector_length
