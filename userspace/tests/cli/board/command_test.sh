#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# chainpmu doctor and chainpmu stat, with the module loaded.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

# What doctor must say about the board itself, whoever asks.
board_findings() {
	case $BOARD in
	no-node) driver=module sampling=unnamed ;;
	dead-irq-owner) driver=module sampling=dead ;;
	*owner) driver=module sampling=interrupt ;;
	partial) driver=mixed sampling=shared ;;
	*) driver=shared sampling=shared ;;
	esac
	! board_has take-over || driver=taken-over
	echo "pmu.known driver.$driver$(interrupt_finding) sampling.$sampling"
}

# What it must say of tools that name no PMU, and its exit status.
plain_findings() {
	if board_has clusters; then
		echo "plain.clusters$(lasting_findings) 1"
	elif board_has in-tree && ! board_has in-tree-interrupt && ! board_has take-over; then
		echo "plain.fails$(lasting_findings) 1"
	else
		echo "plain.works$(lasting_findings) 0"
	fi
}

# usage: with_direct_reads 0|1 COMMAND...; where the kernel has that switch.
with_direct_reads() {
	if board_has direct-reads; then
		with_setting /proc/sys/kernel/perf_user_access "$@"
	else
		shift
		"$@"
	fi
}

direct_finding() {
	if board_has direct-reads; then echo "direct.$1"; else echo direct.unavailable; fi
}

doctor_tells_root_about_the_board() {
	needs_known_board
	expect "$(board_findings) access.privileged $(direct_finding off) loop.right $(plain_findings)" \
		"$(with_every_cpu with_direct_reads 0 diagnosis with_paranoid 3)"
}

doctor_tells_an_ordinary_user_the_same() {
	needs_known_board
	expect "$(board_findings) access.user-mode $(direct_finding allowed) loop.right $(plain_findings)" \
		"$(with_every_cpu with_direct_reads 1 diagnosis as_nobody 2)"
}

doctors_bug_report_has_the_experiments_and_no_host_name() {
	needs_known_board
	report=$(with_setting /proc/sys/kernel/hostname private-name ./chainpmu doctor --report || :)
	echo "$report" | grep 'ownership='
	echo "$report" | grep -E '^0 .* 1000000 +[0-9]+ +(direct|read\(\))$'
	expect 0 "$(echo "$report" | grep -c private-name)"
}

stat_counts_every_spelling_exactly_from_exec() {
	expect "1000000 1000000 1000000 1000000 1000000" "$(counts -e instructions:u,INST_RETIRED:u \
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
	expect "<not supported> 1000000" "$(counts -e chainpmu/event=0x1e/,instructions:u)"
}

stat_keeps_the_privilege_levels_of_a_group_apart() {
	# shellcheck disable=SC2046 # one word for each count
	set -- $(counts -e '{instructions:u,instructions:k,instructions:uk}')
	expect 1000000 "$1"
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

run_tests doctor_tells_root_about_the_board doctor_tells_an_ordinary_user_the_same \
	stat_counts_every_spelling_exactly_from_exec stat_keeps_the_privilege_levels_of_a_group_apart \
	stat_falls_back_to_user_mode stat_shows_the_coverage_of_events_that_take_turns \
	stat_splits_only_a_weak_group stat_chains_an_event_that_says_long \
	stat_tells_a_mistake_from_an_event_that_the_core_lacks \
	doctors_bug_report_has_the_experiments_and_no_host_name
