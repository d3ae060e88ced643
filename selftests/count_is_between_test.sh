#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# The comparison of counts that the other tests rest on: see lib/compare.h.

# shellcheck source=selftests/tap.sh
. ./tap.sh

wrap=$((1 << 32))

# usage: verdicts LEAST MOST COUNT...
verdicts() {
	least=$1 most=$2
	shift 2
	for count; do
		count_is_between "$least" "$most" "$count" 2>/dev/null && echo yes || echo no
	done | xargs
}

is_exact_on_an_emulated_board() {
	export BOARD_HAS=pmu
	expect "no yes no" "$(verdicts 1000000 1000000 999999 1000000 1000001)"
	expect "no yes yes no" "$(verdicts 500 999 499 500 999 1000)"
}

allows_a_host_one_percent_and_a_hundred() {
	unset BOARD_HAS
	expect "no yes yes no" "$(verdicts 1000000 1000000 989899 989900 1010100 1010101)"
	expect "no yes yes no" "$(verdicts 1000 2000 889 890 2120 2121)"
	expect "yes yes no" "$(verdicts 0 0 0 100 101)"
}

allows_no_host_a_lost_or_an_invented_wrap() {
	unset BOARD_HAS
	for due in $wrap $((3 * wrap)) $((1000 * wrap)); do
		expect "no yes no" "$(verdicts "$due" "$due" $((due - wrap)) "$due" $((due + wrap)))"
	done
	expect "yes no" "$(verdicts "$due" "$due" $((due - wrap / 4)) $((due - wrap / 4 - 1)))"
}

takes_no_other_word_for_a_count() {
	unset BOARD_HAS
	expect "no no no no" "$(verdicts 0 0 '' '<not counted>' -1 0.5)"
}

compares_lists_word_by_word() {
	unset BOARD_HAS
	expect_counts "1000 <not supported>" "1001 <not supported>"
	for wrong in "" "1000" "1000 2000 3000" "2000 1000" "1000 none" "1000 *"; do
		(expect_counts "1000 2000" "$wrong" >/dev/null 2>&1) || continue
		expect "a failure" "none for '$wrong'"
	done
}

run_tests is_exact_on_an_emulated_board allows_a_host_one_percent_and_a_hundred \
	allows_no_host_a_lost_or_an_invented_wrap takes_no_other_word_for_a_count \
	compares_lists_word_by_word
