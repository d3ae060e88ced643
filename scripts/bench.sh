#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the benchmark on BOARD, or on stock and kvm.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ ${BOARD-} != host ]] || die "the benchmark reads instructions off an emulated board's clock"
bench=$("$top/scripts/build-arm64-userspace.sh" bench)/bench

cd "$(dirname "$bench")"
for board in ${BOARD:-stock kvm}; do
	BOARD=$board CPUS=1 ICOUNT=0 FILES=bench CMD='sysctl -q kernel.perf_user_access=1 && ./bench' \
		"$top/scripts/run.sh" </dev/null
done
