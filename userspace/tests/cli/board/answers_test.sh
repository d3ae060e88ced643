#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# Metrics, why, record, compare, and the ways to divide stat, on real counters.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

# The emulator has two events that count. Numbers with no name read 0, but take a counter each.
cat >/tmp/metrics.json <<-'EOF'
	[{"MetricName": "per_cycle", "MetricExpr": "inst_retired / cycles", "MetricGroup": "Mine"},
	 {"MetricName": "millions", "MetricExpr": "inst_retired / 1e6", "MetricGroup": "Mine"},
	 {"MetricName": "first", "MetricExpr": "(r08 + rc0 + rc1 + rc2 + rc3) / 1e6"},
	 {"MetricName": "second", "MetricExpr": "(r08 + rc4 + rc5 + rc6 + rc7) / 1e6"}]
EOF

# usage: metrics_of OPTION...; prints NAME=VALUE@COVERAGE for each, counted in user mode.
metrics_of() {
	as_nobody 2 ./chainpmu stat --csv --metrics-file /tmp/metrics.json "$@" 2>&1 |
		awk -F, '$3 == "metric" { printf "%s=%.2f@%d ", $2, $11, $9 } $3 == "absent" { printf "%s=absent ", $2 }' |
		xargs
}

metrics_have_the_known_values() {
	needs_known_board
	expect "millions=1.00@100 per_cycle=1.00@100 ipc=1.00@100 l1d_cache_mpki=absent" \
		"$(metrics_of -M Mine,ipc,l1d_cache_mpki ./known_program)"
}

what_does_not_fit_takes_turns_or_runs_again() {
	needs_known_board
	expect "first=1.00@100 second=1.00@100" "$(metrics_of -M first,second --rerun ./known_program)"
	turns=$(metrics_of -M first,second ./noisy_loop 2000000)
	echo "$turns" | grep -Eq '^first=(19|20).\...@[45]. second=(19|20).\...@[45].$' ||
		expect "about 200 million, half of the time each" "$turns"
}

# The program is too short for every group of events to be sure of a turn.
why_says_what_it_cannot_tell_and_its_counts_can_be_kept() {
	board_has cortex-a53 || needs cortex-a53
	live=$(./chainpmu why --rerun --save /tmp/counts.json ./known_program)
	expect_line '1\.00 instructions per cycle' "$live"
	expect_line '^No breakdown: every stall event read 0' "$live"
	expect_line '\$ chainpmu record -e cycles -- \./known_program$' "$live"
	expect "$live" "$(./chainpmu why --from /tmp/counts.json)"
}

# Whether a turn ends during so short a program is chance.
why_says_if_some_events_had_no_turn() {
	board_has cortex-a53 || needs cortex-a53
	# With KASAN no program is that short.
	board_has quick-exec || needs quick-exec
	for _ in $(seq 100); do
		screen=$(./chainpmu why true)
		echo "$screen" | grep -q 'instructions per cycle' || break
	done
	expect_line '^Note:  some events never got a counter' "$screen"
	expect_line '--rerun' "$screen"
}

why_and_record_attach_to_a_process() {
	needs_known_board
	./noisy_loop 1000000000 &
	busy=$!
	trap 'kill $busy' EXIT
	expect_line "chainpmu record -e cycles -p $busy\$" "$(./chainpmu why -p "$busy" --timeout 50)"
	expect_line '% *noisy_loop *noisy_loop+0x' \
		"$(./chainpmu record -p "$busy" --timeout 50 -o /tmp/flame.svg)"
}

why_keeps_types_of_core_apart() {
	board_has mixed-cores || needs mixed-cores
	mkdir -p /tmp/vendors && tar -xf tables.tar -C /tmp/vendors
	screen=$(with_every_cpu ./chainpmu why --tables /tmp/vendors taskset 2 ./noisy_loop 1000000)
	expect "0x410fd034 (cortex-a53), CPU 0|0x410fd074 (cortex-a57-a72), CPU 1" \
		"$(echo "$screen" | grep -o '^0x[^:]*' | paste -sd'|')"
	second_type=$(echo "$screen" | sed -n '/^0x410fd074/,$p')
	expect_line '^  10.,...,... cycles' "$second_type"
	expect_line 'has no stall events' "$second_type"
	# It may start on the first type, and leave before every group has had a turn there.
	expect 1 "$(echo "$screen" | grep '^Note:' | grep -vc 'never got a counter')"
	expect_line '^2 runs on CPU 1 (0x410fd070)' "$(with_every_cpu ./chainpmu compare -r 2 \
		-e instructions:u 'grep -qx Cpus_allowed_list:.1 /proc/self/status' true)"
}

record_weighs_functions_by_their_events() {
	needs_known_board
	./chainpmu record -e instructions:u -F 400 -o /tmp/flame.svg --folded /tmp/folded \
		./two_phases instructions:u >/tmp/hottest
	share=$(awk '/^two_phases;.*;main;three_parts / { part += $2 } { all += $2 } END { print int(100 * part / all + 0.5) }' /tmp/folded)
	[ $((share >= 73 && share <= 77)) = 1 ] || expect 75 "$share"
	expect "three_parts one_part" "$(awk '$3 == "two_phases" { print $4 }' /tmp/hottest | head -n 2 | xargs)"
	grep -q '>three_parts</text>' /tmp/flame.svg
}

compare_finds_one_percent() {
	needs_known_board
	rm -f /tmp/noise
	status=0
	./chainpmu compare -e instructions:u --fail-above instructions=0.5% \
		'./noisy_loop 10000 /tmp/noise' './noisy_loop 10100 /tmp/noise' >/tmp/compared || status=$?
	cat /tmp/compared
	expect 1 "$status"
	expect "holds 1%" "$(awk '/^instructions:u/ && $5 + 0 > 0 && $5 + 0 < 1 && $7 + 0 > 1 { print "holds 1%" }' /tmp/compared)"
}

stat_counts_a_cgroup_alone() {
	needs_known_board
	mkdir /sys/fs/cgroup/busy /sys/fs/cgroup/idle
	trap 'rmdir /sys/fs/cgroup/busy /sys/fs/cgroup/idle' EXIT
	./chainpmu stat -x, -o /tmp/cgroups -e instructions:u -G busy,idle \
		sh -c './noisy_loop 100000; echo $$ >/sys/fs/cgroup/busy/cgroup.procs; exec ./known_program'
	expect "busy=1 idle=0" "$(awk -F, '{ print $4 "=" int($1 / 1e6) }' /tmp/cgroups | xargs)"
}

stat_counts_each_cpu_and_core() {
	board_has hotplug || needs hotplug
	expect "CPU0 CPU1" "$(with_every_cpu ./chainpmu stat -x, -aA -e cycles true 2>&1 |
		awk -F, '$2 > 0 && $4 == "cycles" { print $1 }' | xargs)"
	expect "C0=1 C1=1" "$(with_every_cpu ./chainpmu stat -x, -a --per-core -e cycles true 2>&1 |
		awk -F, '$3 > 0 && $5 == "cycles" { sub(/.*-/, "", $1); print $1 "=" $2 }' | xargs)"
}

run_tests metrics_have_the_known_values what_does_not_fit_takes_turns_or_runs_again \
	why_says_what_it_cannot_tell_and_its_counts_can_be_kept why_says_if_some_events_had_no_turn \
	why_and_record_attach_to_a_process why_keeps_types_of_core_apart \
	record_weighs_functions_by_their_events compare_finds_one_percent \
	stat_counts_a_cgroup_alone stat_counts_each_cpu_and_core
