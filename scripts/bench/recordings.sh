#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: recordings.sh [CHAINPMU]
# How fast "chainpmu branches" and "chainpmu memory" read perf's text on this machine, and in how
# much memory, beside an awk program that only counts. Rates are for a second of processor time.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

chainpmu=${1:-$(optimised_command)}
[[ -x /usr/bin/time ]] || die "this needs GNU time: install the package 'time'"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# usage: write_branches DISTINCT; a million entries, 32 to a line.
write_branches() {
	awk -v distinct="$1" 'BEGIN {
		for (i = 0; i < 1e6; i++) {
			from = i * 7919 % distinct * 4
			printf " 0x55d0%08x/0x55d0%08x/%s/-/-/%d/COND/- %s", from, from + 64,
				i % 20 ? "P" : "M", i % 50, i % 32 == 31 ? "\n" : ""
		}
	}'
}

write_accesses() {
	awk 'BEGIN {
		split("10268100142 11868100242 10468100442 10650100842 3a50100042", words)
		for (i = 0; i < 1e6; i++)
			printf "%16s |OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A%16d\n",
				words[i % 5 + 1], 4 + i % 400
	}'
}

# usage: measure FILE MILLIONS COMMAND...; prints seconds and KiB, once the total has proved right.
measure() {
	local copy

	for ((copy = 0; copy < $2; copy++)); do cat "$1"; done |
		/usr/bin/time -f '%U %S %M' -o "$work/time" "${@:3}" >"$work/out"
	grep -q "^total,[a-z]*,*${2}000000," "$work/out" || die "$3 miscounted"
	awk '{ print $1 + $2, $3 }' "$work/time"
}

# usage: compare TITLE FILE MILLIONS COMMAND AWK_PROGRAM
compare() {
	local ours peer

	ours=$(measure "$2" "$3" "$chainpmu" "$4" --csv -)
	peer=$(measure "$2" "$3" awk "$5")
	awk -v title="$1" -v millions="$3" '{
		printf "%-28s %8d %12.2f %8.1f %12.2f %8.1f %10.1f\n", title, millions,
			millions / $1, $2 / 1024, millions / $3, $4 / 1024, $3 / $1
	}' <<<"$ours $peer"
}

# shellcheck disable=SC2016 # awk's fields
count_branches='{
	for (i = 1; i <= NF; i++) {
		split($i, part, "/")
		taken[part[1], part[2]]++
		missed += part[3] == "M"
	}
	total += NF
}
END { printf "total,%d,%d\n", total, missed }'
# shellcheck disable=SC2016
count_accesses='{ seen[$1]++; latency[$1] += $NF } END { printf "total,%d,\n", NR }'

write_branches 10000 >"$work/few"
write_branches 1000000 >"$work/many"
write_accesses >"$work/accesses"

printf '%-28s %8s %12s %8s %12s %8s %10s\n' '' millions 'millions/s' MiB 'awk: mill./s' MiB 'times awk'
for millions in 1 10; do
	compare 'branches, 10,000 distinct' "$work/few" "$millions" branches "$count_branches"
done
compare 'branches, all distinct' "$work/many" 1 branches "$count_branches"
for millions in 1 10; do
	compare memory "$work/accesses" "$millions" memory "$count_accesses"
done
