#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# chainpmu doctor and chainpmu stat, before the module is loaded.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

doctor_finds_what_is_wrong_with_the_board() {
	needs_known_board
	root="access.all direct.unavailable"
	in_tree="pmu.measured pmu.unknown"

	case $BOARD in
	dead-irq | dead-irq-no-line) expected="$in_tree driver.in-tree interrupt.dead $root loop.right record.fails" ;;
	*no-node | *no-line | no-pmu) expected="pmu.unknown driver.no-node $root loop.untested" ;;
	acpi-owner) expected="pmu.unknown driver.none $root loop.untested" ;;
	*owner) expected="pmu.unknown driver.unbound $root loop.untested" ;;
	partial) expected="$in_tree driver.partial interrupt.dead $root loop.not-counted loop.right record.fails" ;;
	clusters) expected="$in_tree driver.clusters interrupt.dead $root loop.right record.fails" ;;
	*) expected="$in_tree driver.in-tree interrupt.arrives $root loop.right record.works plain.works" ;;
	esac
	status=1
	! board_has in-tree-interrupt || status=0
	case $expected in
	*driver.no-node* | *interrupt.dead*) expected="$expected lasting.search" ;;
	esac
	expect "$expected $status" "$(with_every_cpu diagnosis with_paranoid 2)"
}

# The cycle counter cannot count instructions.
doctor_finds_how_many_counters_there_are() {
	board_has in-tree-interrupt || needs in-tree-interrupt
	counters=$(./chainpmu doctor --csv | sed -n 's/^pmu.measured,ok,\([0-9]*\) .*/\1/p')
	board_has "$counters-counters" && ! board_has "$((counters + 1))-counters"
}

doctor_says_what_a_barred_user_cannot_tell() {
	needs_known_board
	# Level 3 is an addition of distributions. Other kernels take it for 2.
	! as_nobody 3 perf stat -e task-clock:u true >/dev/null 2>&1 || needs barred-users
	untested=''
	! board_has in-tree || untested='interrupt.untested '

	expect_line " ${untested}access.denied direct.unavailable loop.untested .*1$" \
		"$(diagnosis as_nobody 3)"
}

doctor_knows_why_the_module_refused_to_load() {
	board_has no-pmu || needs no-pmu
	/sbin/insmod chainpmu.ko 2>/dev/null || :
	expect_line '^pmu.absent .* 1$' "$(diagnosis)"
}

stat_counts_with_the_in_tree_driver_or_says_that_it_cannot() {
	needs_known_board
	expected="<not supported>"
	! board_has in-tree || expected=1000000

	expect "$expected $expected" "$(counts -e instructions:u,r08:u)"
	! board_has in-tree || expect 1000000 "$(counts -e 'armv8*/event=8/u')"
}

stat_warns_only_if_the_driver_may_lose_wraps() {
	needs_known_board
	expected=0
	! board_has in-tree || board_has in-tree-interrupt || expected=1

	expect "$expected 0" "$(for event in cycles task-clock; do
		./chainpmu stat -e "$event" true 2>&1 | grep -c 'short by a multiple of 2^32' || :
	done | xargs)"
}

run_tests doctor_finds_what_is_wrong_with_the_board doctor_says_what_a_barred_user_cannot_tell \
	doctor_knows_why_the_module_refused_to_load stat_warns_only_if_the_driver_may_lose_wraps \
	stat_counts_with_the_in_tree_driver_or_says_that_it_cannot doctor_finds_how_many_counters_there_are
