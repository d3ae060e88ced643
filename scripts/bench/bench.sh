#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the benchmark on BOARD; or on stock and kvm, and then those of the command on this machine.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

[[ ${BOARD-} != host ]] || die "the benchmark reads instructions off an emulated board's clock"
bench=$("$top/scripts/build/arm64-userspace.sh" bench)/bench
export QEMU_PLUGIN=$build/tally-plugin.so
cc -O2 -Wall -Werror -shared -fPIC -o "$QEMU_PLUGIN" "$top/scripts/bench/tally-plugin.c"

# PAPI refuses even root at Debian's default level.
settings='kernel.perf_user_access=1 kernel.perf_event_paranoid=2'

# usage: run_bench BOARD [ARGUMENTS]
run_bench() {
	BOARD=$1 CPUS=1 ICOUNT=0 FILES=bench CMD="sysctl -q $settings && ./bench ${2-}" \
		"$top/scripts/run.sh" </dev/null
}

# The same machines, with the PMU and its interrupt left to us.
declare -A owned=([stock]=owner [kvm]=kvm-owner)

cd "$(dirname "$bench")"
for board in ${BOARD:-stock kvm}; do
	costs=$(run_bench "$board") || die "the benchmark failed: $costs"
	echo "$costs"
	[[ ! ${owned[$board]-} ]] ||
		run_bench "${owned[$board]}" "$(awk '/^sample by timer/ { print $7, $8, $9 }' <<<"$costs")"
done

if [[ ! ${BOARD-} ]]; then
	"$top/scripts/bench/lookup.sh"
	"$top/scripts/bench/recordings.sh"
fi
