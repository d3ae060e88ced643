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

# The same machines, where the module takes the interrupt, finds it for in-tree, or has none.
declare -A variants=([stock]='owner dead-irq dead-irq-no-line' [kvm]=kvm-owner)

cd "$(dirname "$bench")"
for board in ${BOARD:-stock kvm}; do
	costs=$(run_bench "$board") || die "the benchmark failed: $costs"
	echo "$costs"
	for variant in ${variants[$board]-}; do
		run_bench "$variant" "$(awk '/^sample through in-tree/ { print $7, $8, $9 }' <<<"$costs")"
	done
done

if [[ ! ${BOARD-} ]]; then
	"$top/scripts/bench/lookup.sh"
	"$top/scripts/bench/recordings.sh"
	"$top/scripts/bench/profiles.sh"
fi
