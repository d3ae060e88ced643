#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make test": runs every part, even after one has failed, and ends with their results.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

# usage: run_part NAME COMMAND...
run_part() {
	# A background job would ignore Ctrl-C.
	if env --default-signal=INT "${@:2}" | tee "$results/$1"; then
		touch "$results/$1.passed"
	fi
}

# No part keeps every processor busy, so the boards take the time that the others leave.
# Their clocks count instructions, and do not mind the wait.
run_part boards nice "$top/selftests/boards/test.sh" test &
run_part lint "$top/scripts/test/lint.sh"
run_part judges "$top/selftests/boards/judges-test.sh"
run_part probes "$top/scripts/test/probes.sh" wrapper
run_part setup "$top/scripts/test/setup.sh"
run_part unit "$top/scripts/test/unit.sh"
run_part manual "$top/selftests/manual/test.sh"
run_part overlay "$top/selftests/boards/overlay-test.sh" dead-irq
run_part stress "$top/scripts/test/stress.sh" --short
wait

progress "Results, after $((SECONDS / 60)) min $((SECONDS % 60)) s"
failed=()
for part in lint judges probes setup unit manual overlay stress boards; do
	tail -n 1 "$results/$part"
	[[ -e $results/$part.passed ]] || failed+=("$part")
done
((${#failed[@]} == 0)) || die "these parts failed: ${failed[*]}"
