#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the benchmark on BOARD; or on stock and kvm, and then those of the command on this machine.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

[[ ${BOARD-} != host ]] || die "the benchmark reads instructions off an emulated board's clock"
bench=$("$top/scripts/build/arm64-userspace.sh" bench)/bench

# usage: run_bench BOARD [ARGUMENT]
run_bench() {
	BOARD=$1 CPUS=1 ICOUNT=0 FILES=bench CMD="sysctl -q kernel.perf_user_access=1 && ./bench ${2-}" \
		"$top/scripts/run.sh" </dev/null
}

# The same machines, with the PMU and its interrupt left to us.
declare -A owned=([stock]=owner [kvm]=kvm-owner)

cd "$(dirname "$bench")"
for board in ${BOARD:-stock kvm}; do
	costs=$(run_bench "$board") || die "the benchmark failed: $costs"
	echo "$costs"
	[[ ! ${owned[$board]-} ]] ||
		run_bench "${owned[$board]}" "$(awk '/^sample by timer/ { print $5 }' <<<"$costs")"
done

if [[ ! ${BOARD-} ]]; then
	"$top/scripts/bench/lookup.sh"
	"$top/scripts/bench/recordings.sh"
fi
