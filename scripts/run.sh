#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make run": loads the module on BOARD and runs CMD, or shows what loading changes.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

board=${BOARD:-no-node} kernel=${KERNEL:-6.12}
read -ra files <<<"${FILES-}"
for file in "${files[@]}"; do
	[[ -e $file ]] || die "FILES: '$file' does not exist"
done

if [[ $board == host ]]; then
	module=$("$top/scripts/build/module.sh" host)
else
	describe_board "$board"
	module=$("$top/scripts/build/module.sh" "$kernel")
fi

job=$(mktemp)
trap 'rm -f "$job"' EXIT

# usage: write_job MODULE
write_job() {
	local stat='perf stat sha256sum /bin/sh' load

	printf -v load '/sbin/insmod %q' "$1"
	# A board with no PMU refuses the module. Say why, and run the command all the same.
	load="[ -d /sys/module/chainpmu ] || $load || dmesg | grep chainpmu: | tail -n 1 >&2"

	if [[ ${CMD-} ]]; then
		printf '%s\n' "$load" "$CMD"
	else
		printf '%s\n' "echo '# $stat'" "$stat" "echo '# insmod chainpmu.ko'" "$load" \
			"echo '# $stat'" "$stat"
	fi
}

if [[ $board == host ]]; then
	[[ ! -d /sys/module/chainpmu ]] || progress "chainpmu is loaded already: rmmod it to use this build"
	write_job "$module" >"$job"
	as_root bash "$job"
else
	write_job chainpmu.ko >"$job"
	"$top/selftests/boards/boot.sh" "$board" "$kernel" "$job" "$module" "${files[@]}"
fi
