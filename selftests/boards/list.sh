#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Lists the boards and the kernels, for "make help".

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

printf '\nBoards:\n'
for board in "${boards[@]}"; do
	describe_board "$board"
	printf '  %-18s %s\n' "$board" "${board_is[about]}"
done

printf '\nKernels:\n'
for kernel in "${kernels[@]}"; do
	describe_kernel "$kernel"
	printf '  %-18s %s; with perf %s\n' "$kernel" "${kernel_is[about]}" "${kernel_is[perf]}"
done
