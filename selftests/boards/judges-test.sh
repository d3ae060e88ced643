#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Gives made-up logs to judge.awk and passed-somewhere.awk, to show that each can fail.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

judges=$top/selftests/boards
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
passed=0 failed=0

# usage: write_log FILE SUITE RESULT...; what run.sh prints for one suite.
write_log() {
	printf '%s\n' 'TAP version 13' 1..1 "# selftests: chainpmu: $2" "# 1..$(($# - 2))" >"$1"
	printf '# %s\n' "${@:3}" >>"$1"
	echo "ok 1 selftests: chainpmu: $2" >>"$1"
}

# usage: expect WHAT EXPECTED COMMAND...
expect() {
	local actual

	actual=$("${@:3}" | paste -sd '|')
	if [[ $actual == "$2" ]]; then
		passed=$((passed + 1))
	else
		failed=$((failed + 1))
		printf 'error: %s\nexpected: %s\nactual:   %s\n' "$1" "$2" "$actual" >&2
	fi
}

# usage: one_board FEATURES LOG; prints how many tests passed, failed and skipped.
one_board() {
	awk -v has="$1" -f "$judges/judge.awk" "$2" 2>/dev/null
}

# usage: all_boards SUITES LOG...; prints the complaints, and then the verdict.
all_boards() {
	awk -v suites="$1" -f "$judges/passed-somewhere.awk" "${@:2}" && echo passes || echo fails
}

write_log passes a_test 'ok 1 f.one' 'ok 2 f.two'
write_log skips a_test 'ok 1 f.one' 'ok 2 f.two # SKIP needs kvm'
write_log fails a_test 'ok 1 f.one' 'not ok 2 f.two'
write_log single a_test:two 'ok 1 f.two'
write_log namesake b_test 'ok 1 f.two'
write_log variants a_test 'ok 1 f.plain.one' 'ok 2 f.long.one # SKIP needs chaining'
head -n 5 passes >cut-short
printf '%s\n' 1..1 'ok 1 selftests: chainpmu: b_test # SKIP needs pmu' >no-pmu

expect 'a skip for what the board lacks' '1 0 1' one_board pmu skips
expect 'a skip for what the board has' '1 1 0' one_board 'pmu kvm' skips
expect 'a failure' '1 1 0' one_board pmu fails
expect 'a log that ends early' '1 2 0' one_board pmu cut-short
expect 'nothing but skips' '0 2 1' one_board '' no-pmu

nowhere='no board passes a_test: f.two|fails'
expect 'a pass after a skip' passes all_boards a_test skips passes
expect 'a pass before a skip' passes all_boards a_test passes skips
expect 'a pass of the test by itself' passes all_boards a_test skips single
expect 'a skip everywhere' "$nowhere" all_boards a_test skips skips
expect 'a skip and a failure' "$nowhere" all_boards a_test skips fails
expect 'a pass of that name in another suite' "$nowhere" all_boards 'a_test b_test' skips namesake
expect 'a pass of another variant' 'no board passes a_test: f.long.one|fails' \
	all_boards a_test variants
expect 'a suite that is on no board' 'no board runs all of b_test|fails' \
	all_boards 'a_test b_test' passes
expect 'a suite that is skipped whole' 'no board runs all of b_test|fails' \
	all_boards 'a_test b_test' passes no-pmu
expect 'a suite of which one test runs' 'no board runs all of a_test|fails' all_boards a_test single
expect 'an empty list of suites' 'no suite was named|fails' all_boards '' passes

echo "judges: $passed passed, $failed failed"
((failed == 0))
