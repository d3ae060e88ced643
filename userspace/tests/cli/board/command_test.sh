#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# chainpmu doctor, stat and run, with the module loaded.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

# What doctor must say about the board itself, whoever asks.
board_findings() {
	driver=shared interrupt='' sampling=interrupt
	board_has in-tree || driver=module
	! board_has take-over || driver=taken-over
	! board_has mixed-cores || driver="$driver pmu.mixed"

	if board_has in-tree && board_has sampling-timer; then
		interrupt=' interrupt.dead' sampling=shared
	elif board_has in-tree; then
		interrupt=' interrupt.arrives'
	elif board_has sampling-timer; then
		sampling=unnamed
	fi
	! board_has found-interrupt || interrupt="$interrupt interrupt.found"
	echo "pmu.known driver.$driver$interrupt sampling.$sampling"
}

# What it must say of tools that name no PMU and of a lasting fix, and its exit status.
plain_findings() {
	if board_has clusters && board_has sampling-timer; then
		echo "plain.clusters lasting.blacklist 1"
	elif board_has found-interrupt; then
		echo "plain.works lasting.overlay 0"
	else
		echo "plain.works 0"
	fi
}

# usage: with_direct_reads 0|1 COMMAND...
with_direct_reads() {
	with_setting /proc/sys/kernel/perf_user_access "$@"
}

doctor_tells_root_about_the_board() {
	needs_known_board
	expect "$(board_findings) access.privileged direct.off loop.right record.works $(plain_findings)" \
		"$(with_every_cpu with_direct_reads 0 diagnosis with_paranoid 3)"
}

doctor_tells_an_ordinary_user_the_same() {
	needs_known_board
	expect "$(board_findings) access.user-mode direct.allowed loop.right record.works $(plain_findings)" \
		"$(with_every_cpu with_direct_reads 1 diagnosis as_nobody 2)"
}

doctors_bug_report_has_the_experiments_and_no_host_name() {
	needs_known_board
	report=$(with_setting /proc/sys/kernel/hostname private-name ./chainpmu doctor --report || :)
	echo "$report"
	echo "$report" | grep -q 'ownership='
	echo "$report" | grep -qE '^0 .* 1000000 +'"$BOARD_CYCLES_PER_INSTRUCTION"'000000 +(direct|read\(\))$'
	expect 0 "$(echo "$report" | grep -c private-name)"
}

doctor_says_how_many_counters_there_are() {
	needs_known_board
	counters=$(./chainpmu doctor --csv | sed -n 's/^pmu.known.* with \([0-9]*\) event counters.*/\1/p')
	board_has "$counters-counters" && ! board_has "$((counters + 1))-counters"
}

stat_counts_every_spelling_from_exec() {
	for event in instructions:u INST_RETIRED:u r08:u chainpmu/event=0x08,long/u chainpmu_instructions:u; do
		expect_counts 1000000 "$(counts -e "$event")"
	done
}

stat_tells_instructions_from_cycles() {
	needs_known_board
	expect "$((1000000 * BOARD_CYCLES_PER_INSTRUCTION)) 1000000 $(instructions_per_cycle)" \
		"$(./chainpmu stat -x, -e '{cycles,instructions}:u' ./known_program 2>&1 |
			awk -F, '{ print $1 } $7 == "insn per cycle" { printf "%.2f", $6 }' | xargs)"
}

stat_counts_every_spelling_at_once() {
	needs_counters 6
	expect_counts "1000000 1000000 1000000 1000000 1000000" "$(counts -e instructions:u,INST_RETIRED:u \
		-e '{r08,chainpmu/event=0x08,long/}:u' -e chainpmu_instructions:u)"
}

# usage: pairs_under STAT_ARGUMENT...; prints how many pairs count while stat's command runs.
pairs_under() {
	./chainpmu stat -o /dev/null "$@" cat /sys/kernel/debug/chainpmu/counters | grep -c pair-high || :
}

stat_chains_an_event_that_says_long() {
	board_has chaining || needs chaining
	expect "1 1 0" "$(pairs_under -e chainpmu/event=0x08,long/) \
$(pairs_under -e instructions/long,rdpmc/) $(pairs_under -e chainpmu/event=0x08/)"
}

stat_tells_a_mistake_from_an_event_that_the_core_lacks() {
	for event in chainpmu/evnt=0x11/ chainpmu/event=0x12345/ chainpmu/event=zz/ r10008; do
		expect 2 "$(./chainpmu stat -e "$event" true 2>/dev/null || echo $?)"
	done
	expect_counts "<not supported> 1000000" "$(counts -e chainpmu/event=0x1e/,instructions:u)"
}

stat_keeps_the_privilege_levels_of_a_group_apart() {
	needs_counters 3
	# shellcheck disable=SC2046 # one word for each count
	set -- $(counts -e '{instructions:u,instructions:k,instructions:uk}')
	expect_counts 1000000 "$1"
	test "$2" -gt 0
	test "$3" -gt "$1"
}

stat_falls_back_to_user_mode() {
	needs_known_board
	expect "1000000,,instructions:u <not permitted>,,context-switches" \
		"$(as_nobody 2 ./chainpmu stat -x, -e instructions,context-switches ./known_program 2>&1 |
			grep -v '^#' | cut -d, -f1-3 | xargs)"
}

many_events() {
	seq -s, 32 | sed 's/[0-9][0-9]*/instructions/g'
}

stat_shows_the_coverage_of_events_that_take_turns() {
	./chainpmu stat -e "$(many_events)" dd if=/dev/zero of=/dev/null bs=1 count=20000 2>&1 |
		grep -m 1 '% coverage)$'
}

stat_splits_only_a_weak_group() {
	counts -e "{$(many_events)}" | grep 'cannot be on the counters all at once'
	expect 32 "$(./chainpmu stat -x, -e "{$(many_events)}:uW" ./known_program 2>&1 |
		grep -cE '^([0-9]+|<not counted>),,instructions:u,')"
}

run_lets_a_bare_reader_work_for_any_user() {
	[ "$(cat "$pmu/caps/cycle_counter")" = 1 ] || needs cycle-counter
	expect 132 "$(with_direct_reads 1 outcome ./bare_reader | awk '{ print $NF }')"
	expect "steady 0" "$(with_direct_reads 1 outcome as_nobody 2 ./chainpmu run ./bare_reader)"
	expect "steady 0" "$(with_direct_reads 1 outcome ./chainpmu run -k ./bare_reader)"
	with_direct_reads 1 outcome ./chainpmu run ./chainpmu run true | grep 'already under.* 1$'
}

run_works_beside_a_perf_that_fills_the_counters() {
	command -v perf >/dev/null || needs perf
	[ "$(cat "$pmu/caps/cycle_counter")" = 1 ] || needs cycle-counter
	expect "steady 0" "$(with_direct_reads 1 outcome perf stat -o /dev/null -a \
		-e cycles:D,cycles,cycles,cycles,cycles,cycles,cycles,cycles ./chainpmu run ./bare_reader |
		awk '{ print $(NF - 1), $NF }')"
}

# shellcheck disable=SC2016 # for the inner shell
run_passes_on_status_and_signals_or_names_the_switch() {
	[ "$(cat "$pmu/caps/cycle_counter")" = 1 ] || needs cycle-counter
	expect 7 "$(with_direct_reads 1 outcome ./chainpmu run sh -c 'exit 7')"
	expect 138 "$(with_direct_reads 1 outcome ./chainpmu run sh -c 'kill -USR1 $$' | awk '{ print $NF }')"
	with_direct_reads 1 outcome ./chainpmu run ./absent | grep ' 127$'
	with_direct_reads 0 outcome ./chainpmu run echo started | grep '^chainpmu: .* kernel.perf_user_access=1 1$'
}

# usage: on_every_counter EVENT
on_every_counter() {
	seq -s, "$(cat "$pmu/caps/counters")" | sed "s/[0-9][0-9]*/$1/g"
}

# With one event too many, a fair share is N turns of N + 1.
stat_takes_turns_with_a_perf_that_has_every_counter() {
	board_has in-tree-interrupt || needs in-tree-interrupt
	perf stat -o /dev/null -e "$(on_every_counter r08)" ./chainpmu stat -x, -e instructions:u \
		./two_phases instructions:u 2>&1 | awk -F, -v counters="$(cat "$pmu/caps/counters")" '
		NF > 1 { print; found = $5 > 100 * counters / (counters + 1) - 15 } END { exit !found }'
}

stat_leaves_a_counter_for_a_pinned_event() {
	board_has in-tree-interrupt || needs in-tree-interrupt
	expect 1000000 "$(./chainpmu stat -o /dev/null -a -e "$(on_every_counter r08)" \
		perf stat -x, -e instructions:uD ./known_program 2>&1 | cut -s -d, -f1)"
}

stat_says_why_an_event_was_not_counted() {
	needs_known_board
	pinned=$(on_every_counter chainpmu_inst_retired:D)
	perf stat -o /dev/null -a -e "$pinned" ./chainpmu stat --json -e instructions:u \
		./known_program 2>&1 | grep '"note": "it never got a counter'
}

stat_counts_a_cpu_again_when_it_comes_back() {
	needs_hotplug
	report=$(with_every_cpu ./chainpmu stat -x, -C 1 -e '{instructions,instructions}:u' sh -c \
		"echo 0 >$second_cpu; echo 1 >$second_cpu; sleep 0.1; taskset 2 ./two_phases instructions:u" 2>&1)
	echo "$report"
	expect_line '^# CPU 1 went offline' "$report"
	# Without the kernel's notices it can only say what it has missed.
	echo "$report" | awk -F, -v is_told="$([ ! -e /proc/net/netlink ] || echo 1)" '
		NF == 1 && /^[0-9]/ { due = $1 }
		/^[0-9]+,,instr/ { right += is_told ? $1 >= due && $1 < 1.1 * due : $5 < 100 }
		END { exit right != 2 }'
}

# The second type runs the program twice.
stat_divides_a_program_among_the_types_of_core() {
	board_has mixed-cores || needs mixed-cores
	program='taskset 1 ./two_phases instructions:u; for _ in 1 2; do taskset 2 ./two_phases instructions:u; done'
	with_every_cpu ./chainpmu stat --per-core-type -x, -e instructions:u,cycles:u \
		sh -c "$program" 2>&1 | awk -F, '{ print }
		/instructions/ { count[$1] = $2; right += $6 == 100 && $8 == "insn per cycle" }
		END { ratio = count["0x410fd070"] / count["0x410fd030"]
			exit !(right == 2 && ratio > 1.9 && ratio < 2.1) }'
}

# The second CPU runs twice as much, so a ratio across the two would be 2 or a half.
stat_divides_only_what_the_same_cores_counted() {
	if board_has clusters; then
		# shellcheck disable=SC2046 # one word for each PMU
		set -- $(cd "$pmu/.." && printf '%s/%%s/u ' armv8*)
	else
		board_has mixed-cores || needs mixed-cores
		set -- chainpmu/%s,core_type=0x41d03/u chainpmu/%s,core_type=0x41d07/u
	fi
	# shellcheck disable=SC2059 # they are formats
	events=$(printf "$1,$2,$1,$2," cpu_cycles cpu_cycles inst_retired inst_retired)instructions:u
	expect "- - 1.0 1.0 -" "$(with_every_cpu ./chainpmu stat -x';' -e "$events" sh -c \
		'taskset 1 ./noisy_loop 500000; taskset 2 ./noisy_loop 1000000' 2>&1 |
		awk -F';' 'NF > 6 { print $6 == "" ? "-" : sprintf("%.1f", $6) }' | xargs)"
}

stat_ties_an_event_that_one_type_has() {
	board_has mixed-cores || needs mixed-cores
	tables=$(mktemp -d)
	tar -xf tables.tar -C "$tables"
	with_every_cpu ./chainpmu stat --tables "$tables" -x, -e prefetch_linefill,rc2 true 2>&1 |
		tee "$tables/report"
	grep -q '^0,,prefetch_linefill' "$tables/report"
	grep -q "prefetch_linefill.*not counted on CPU 1" "$tables/report"
	grep -q "rc2.*core_type=0x41d03 or core_type=0x41d07" "$tables/report"
	rm -r "$tables"
}

run_tests doctor_tells_root_about_the_board doctor_tells_an_ordinary_user_the_same \
	doctor_says_how_many_counters_there_are stat_counts_every_spelling_from_exec \
	stat_tells_instructions_from_cycles \
	stat_counts_every_spelling_at_once stat_keeps_the_privilege_levels_of_a_group_apart \
	stat_falls_back_to_user_mode stat_shows_the_coverage_of_events_that_take_turns \
	stat_splits_only_a_weak_group stat_chains_an_event_that_says_long \
	stat_tells_a_mistake_from_an_event_that_the_core_lacks \
	doctors_bug_report_has_the_experiments_and_no_host_name \
	run_lets_a_bare_reader_work_for_any_user run_works_beside_a_perf_that_fills_the_counters \
	run_passes_on_status_and_signals_or_names_the_switch \
	stat_takes_turns_with_a_perf_that_has_every_counter stat_leaves_a_counter_for_a_pinned_event \
	stat_says_why_an_event_was_not_counted stat_counts_a_cpu_again_when_it_comes_back \
	stat_divides_a_program_among_the_types_of_core stat_ties_an_event_that_one_type_has \
	stat_divides_only_what_the_same_cores_counted
