#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# Metrics, why, record, compare, and the ways to divide stat, on real counters.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"

# usage: nameless_events PREFIX; with one more event, they take more than half of the counters.
nameless_events() {
	seq "$(($(cat "$pmu/caps/counters") / 2))" | sed "s/^/ + $1/" | tr -d '\n'
}

# The emulator has two events that count. Numbers with no name read 0, but take a counter each.
cat >"$work/metrics.json" <<-EOF
	[{"MetricName": "per_cycle", "MetricExpr": "inst_retired / cycles", "MetricGroup": "Mine"},
	 {"MetricName": "millions", "MetricExpr": "inst_retired / 1e6", "MetricGroup": "Mine"},
	 {"MetricName": "first", "MetricExpr": "(r08$(nameless_events rc)) / 1e6"},
	 {"MetricName": "second", "MetricExpr": "(r08$(nameless_events rd)) / 1e6"}]
EOF

# usage: metrics_of OPTION...; prints NAME=VALUE@COVERAGE for each, counted in user mode.
metrics_of() {
	as_nobody 2 ./chainpmu stat --csv --metrics-file "$work/metrics.json" "$@" 2>&1 |
		awk -F, '$3 == "metric" { printf "%s=%.2f@%d ", $2, $11, $9 } $3 == "absent" { printf "%s=absent ", $2 }' |
		xargs
}

metrics_have_the_known_values() {
	needs_known_board
	ipc=$(instructions_per_cycle)
	expect "millions=1.00@100 per_cycle=$ipc@100 ipc=$ipc@100 l1d_cache_mpki=absent" \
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
	live=$(./chainpmu why --rerun --save "$work/counts.json" ./known_program)
	expect_line "$(instructions_per_cycle) instructions per cycle" "$live"
	expect_line '^No breakdown: every stall event read 0' "$live"
	expect_line '\$ chainpmu record -e cycles -- \./known_program$' "$live"
	expect "$live" "$(./chainpmu why --from "$work/counts.json")"

	./chainpmu why --rerun --json --save "$work/counts.json" ./known_program secret >"$work/why.json"
	expect "" "$(grep secret "$work/counts.json" "$work/why.json")"
	expect_line ' -- \./known_program ARGUMENTS$' "$(./chainpmu why --from "$work/counts.json")"
}

# The first turn outlasts the program.
why_says_if_some_events_had_no_turn() {
	board_has cortex-a53 || needs cortex-a53
	screen=$(with_setting "$pmu/perf_event_mux_interval_ms" 2000 ./chainpmu why true)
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
		"$(./chainpmu record -p "$busy" --timeout 50 -o "$work/flame.svg")"
}

why_starts_from_the_clock() {
	needs_known_board
	expect_line '^Next:  It is mostly asleep: ' "$(./chainpmu why sleep 1)"
	copy='dd if=/dev/zero of=/dev/null bs=1 count=60000'
	# shellcheck disable=SC2086 # it is words
	screen=$(as_nobody 2 ./chainpmu why $copy 2>/dev/null)
	expect_line '^Next:  It mostly runs in the kernel' "$screen"
	expect_line "\$ sudo chainpmu record -e cycles -- $copy\$" "$screen"
	expect 1 "$(echo "$screen" | grep -c '^Next:')"
	# At this level Debian's kernel lets the user count nothing.
	expect_line '^Next:  It is mostly asleep: ' "$(as_nobody 3 ./chainpmu why sleep 1)"
}

why_ends_at_a_function() {
	needs_known_board
	expect "three_parts one_part" "$(as_nobody 2 ./chainpmu why --where ./two_phases instructions:u |
		awk '$1 ~ /%$/ && $3 == "two_phases" { print $2 }' | head -n 2 | xargs)"
}

# The emulator counts no stalls, so here a metric takes the instructions for some.
why_says_if_its_samples_follow_time() {
	board_has cortex-a53 || needs cortex-a53
	echo '[{"MetricName": "store_stall", "MetricExpr": "inst_retired / cycles", "ScaleUnit": "100%"}]' >"$work/stalls.json"
	screen=$(./chainpmu why --where --metrics-file "$work/stalls.json" ./noisy_loop 1000000)
	expect_line "^The functions with most of 'inst_retired'" "$screen"
	[ "$(cat "$pmu/caps/interrupt")" = 0 ] && notes=1 || notes=0
	expect "$notes" "$(echo "$screen" | tr -s '\n ' ' ' | grep -c 'follow time')"
}

why_explains_the_machine() {
	needs_known_board
	screen=$(./chainpmu why -a --where ./noisy_loop 1000000)
	expect_line '% .* noisy_loop$' "$(echo "$screen" | sed -n '/^The functions with most/{n;p;}')"
	expect "" "$(echo "$screen" | grep '% .* chainpmu$')"
	expect_line '^  running in user mode  *\(9.\|100\)\.' "$screen"
	expect_line "$(instructions_per_cycle) instructions per cycle" "$screen"
	expect_line '^Next:  The CPUs are mostly idle' "$(./chainpmu why -a --timeout 500)"
}

why_reads_what_its_line_for_perf_counts() {
	needs_known_board
	board_has perf || needs perf
	# With fewer, perf splits the groups, and a ratio is only an estimate.
	needs_counters 6
	line=$(./chainpmu why --perf-command --cpu cortex-a53 "$PWD/noisy_loop" 1000000 2>/dev/null)
	(cd "$work" && sh -c "$line")
	screen=$(./chainpmu why --from "$work/counts.txt" --cpu cortex-a53)
	expect_line '^  running in user mode  *\(9.\|100\)\.' "$screen"
	expect_line "$(instructions_per_cycle) instructions per cycle" "$screen"
}

why_keeps_types_of_core_apart() {
	board_has mixed-cores || needs mixed-cores
	mkdir -p "$work/vendors" && tar -xf tables.tar -C "$work/vendors"
	screen=$(with_every_cpu ./chainpmu why --tables "$work/vendors" taskset 2 ./noisy_loop 1000000)
	expect "Cortex-A57 (0x410fd074), CPU 1|Cortex-A53 (0x410fd034), CPU 0" \
		"$(echo "$screen" | grep -o '^Cortex[^:]*' | paste -sd'|')"
	expect_line '^  10.,...,... cycles' "$screen"
	expect_line 'has no stall events' "$screen"
	# It may start on the other type, which then gets neither advice nor a note.
	expect "1 1" "$(echo "$screen" | grep -c '^Next:') $(echo "$screen" | grep -c '^Note:')"
	expect_line '^2 runs on CPU 1 (0x410fd070)' "$(with_every_cpu ./chainpmu compare -r 2 \
		-e instructions:u 'grep -qx Cpus_allowed_list:.1 /proc/self/status' true)"
}

record_weighs_functions_by_their_events() {
	needs_known_board
	./chainpmu record -e cycles:u -F 400 -o "$work/flame.svg" --folded "$work/folded" \
		./two_phases instructions:u >"$work/hottest"
	share=$(awk '/^two_phases;.*;main;three_parts / { part += $2 } { all += $2 } END { print int(100 * part / all + 0.5) }' "$work/folded")
	[ $((share >= 73 && share <= 77)) = 1 ] || expect 75 "$share"
	expect "three_parts one_part" "$(awk '$3 == "two_phases" { print $4 }' "$work/hottest" | head -n 2 | xargs)"
	grep -q '>three_parts</text>' "$work/flame.svg"
}

# usage: record_as_nobody PARANOID OPTION...; prints the report or the error, and the exit status.
record_as_nobody() {
	level=$1
	shift
	# shellcheck disable=SC2016 # for the inner shell
	outcome as_nobody "$level" sh -c 'ulimit -l 0; exec ./chainpmu record -o /dev/null "$@"' sh "$@"
}

record_works_for_an_ordinary_user() {
	expect_line '% noisy_loop .* only user mode was sampled.* 0$' \
		"$(record_as_nobody 2 ./noisy_loop 500000)"
}

record_says_why_a_user_may_not() {
	expect_line "cannot sample cycles: run as the owner of process $$,.* 1\$" \
		"$(record_as_nobody 2 -p $$ true)"
	# Level 3 is an addition of distributions. Other kernels take it for 2.
	! as_nobody 3 ./chainpmu stat -e task-clock true >/dev/null 2>&1 || needs barred-users
	expect_line 'cannot sample cycles: kernel.perf_event_paranoid is 3.* 1$' \
		"$(record_as_nobody 3 true)"
}

# The usual buffer has 256 KiB.
record_makes_do_with_little_locked_memory() {
	lockable=/proc/sys/kernel/perf_event_mlock_kb
	expect_line '% noisy_loop .* 0$' \
		"$(with_setting "$lockable" 200 record_as_nobody 2 ./noisy_loop 500000)"
	expect_line 'KiB: stop their other profilers, or run sudo sysctl kernel.perf_event_mlock_kb=516 1$' \
		"$(with_setting "$lockable" 0 record_as_nobody 2 true)"
}

compare_finds_one_percent() {
	needs_known_board
	status=0
	./chainpmu compare -e instructions:u --fail-above instructions=0.5% \
		"./noisy_loop 10000 $work/noise" "./noisy_loop 10100 $work/noise" >"$work/compared" || status=$?
	cat "$work/compared"
	expect 1 "$status"
	expect "holds 1%" "$(awk '/^instructions:u/ && $5 + 0 > 0 && $5 + 0 < 1 && $7 + 0 > 1 { print "holds 1%" }' "$work/compared")"
}

# The noise is a fixed series, and ten runs of it cannot tell a rise of 0.8% from the limit.
compare_runs_until_it_can_decide() {
	needs_known_board
	set -- -e instructions:u --fail-above instructions=1.25% \
		"./noisy_loop 1000 $work/series" "./noisy_loop 1008 $work/series"
	expect_line 'may be above 1.25% .* raise --max-runs .* 3$' \
		"$(outcome ./chainpmu compare --max-runs 10 "$@")"
	rm "$work/series"
	expect_line ' [248]0 runs on .* 0$' "$(outcome ./chainpmu compare "$@")"
}

compare_holds_an_ordinary_user_to_a_limit() {
	for event in chainpmu/event=8/ instructions/name=mine/; do
		expect_line 'kernels part of .* was not counted.*paranoid=1 .* rose by more than 2% 1$' \
			"$(outcome as_nobody 2 ./chainpmu compare -r 2 --fail-above "$event=2%" \
				'./noisy_loop 1000' ./known_program)"
	done
	expect_line 'mine: only user mode was counted' \
		"$(outcome as_nobody 2 ./chainpmu stat -e instructions/name=mine/ true)"
}

stat_counts_a_cgroup_alone() {
	needs_known_board
	mkdir /sys/fs/cgroup/busy /sys/fs/cgroup/idle
	trap 'rmdir /sys/fs/cgroup/busy /sys/fs/cgroup/idle' EXIT
	./chainpmu stat -x, -o "$work/cgroups" -e instructions:u -G busy,idle \
		sh -c './noisy_loop 100000; echo $$ >/sys/fs/cgroup/busy/cgroup.procs; exec ./known_program'
	expect "busy=1 idle=0" "$(awk -F, '{ print $4 "=" int($1 / 1e6) }' "$work/cgroups" | xargs)"
}

stat_counts_each_process_of_a_command_by_itself() {
	needs_known_board
	as_nobody 2 ./chainpmu stat -x, --per-thread -e instructions:u \
		sh -c './known_program; ./known_program & wait' 2>"$work/threads"
	# Each child is a shell before it is the program.
	expect "sh=0 known_program=10 known_program=10" \
		"$(awk -F, '{ sub(/-.*/, "", $1); print $1 "=" int($2 / 1e5) }' "$work/threads" | xargs)"
	expect "$(counts -e instructions:u)" \
		"$(./chainpmu stat -x, --per-thread -e instructions:u ./known_program 2>&1 | cut -d, -f2)"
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
	why_starts_from_the_clock why_ends_at_a_function why_explains_the_machine \
	why_says_if_its_samples_follow_time why_reads_what_its_line_for_perf_counts \
	record_works_for_an_ordinary_user record_says_why_a_user_may_not \
	record_makes_do_with_little_locked_memory \
	record_weighs_functions_by_their_events compare_finds_one_percent \
	compare_runs_until_it_can_decide compare_holds_an_ordinary_user_to_a_limit \
	stat_counts_a_cgroup_alone stat_counts_each_process_of_a_command_by_itself \
	stat_counts_each_cpu_and_core
