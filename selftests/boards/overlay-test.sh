#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: overlay-test.sh BOARD...
# Has "chainpmu doctor" print its overlay on each board, and boots the board with that and without
# the module. The kernel's own driver must then count and sample on both CPUs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

kernel=${KERNEL:-6.12} logs=$build/logs failed=()
module=$("$top/scripts/build/module.sh" "$kernel")
command=$("$top/scripts/build/arm64-userspace.sh")/tests/chainpmu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$logs"

# usage: boot BOARD JOB FILE...
boot() {
	echo "$2" >"$work/job"
	CPUS=2 "$top/selftests/boards/boot.sh" "$1" "$kernel" "$work/job" "${@:3}" </dev/null
}

check_board() {
	local log=$logs/overlay-$1.log healthy

	boot "$1" '/sbin/insmod chainpmu.ko && ./chainpmu doctor' "$module" "$command" >"$log" || return
	sed -n '\|/dts-v1/;|,/\$ dtc /p' "$log" | sed '$d' >"$work/pmu.dts"
	dtc -q -o "$work/pmu.dtbo" "$work/pmu.dts" || return

	OVERLAY=$work/pmu.dtbo boot "$1" './chainpmu doctor' "$command" | tee -a "$log" >"$work/after" || return
	healthy=$(tr -s " \n" " " <"$work/after")
	[[ $healthy == *'gets its overflow interrupt on CPUs 0-1.'* && $healthy == *'not loaded'* ]]
}

for board; do
	check_board "$board" || failed+=("$board")
done
echo "overlays: $(($# - ${#failed[@]})) passed, ${#failed[@]} failed"
((${#failed[@]} == 0)) || die "the overlay does not mend ${failed[*]}: see $logs/overlay-*.log"
