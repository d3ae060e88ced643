#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: profiles.sh [board | report | memory]...
# What "chainpmu record" and "chainpmu report" cost, beside perf 6.12.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

[[ -x /usr/bin/time ]] || die "this needs GNU time: install the package 'time'"
source=$top/scripts/bench/call-paths.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

bench_board() {
	local chainpmu

	chainpmu=$(optimised_arm64_command)
	"${cross_compile}gcc" -O2 -o with_frames "$source"
	"${cross_compile}gcc" -O2 -fomit-frame-pointer -o without_frames "$source"
	cp "$chainpmu" "$top/scripts/bench/profiles-on-board.sh" .
	BOARD=owner CPUS=1 ICOUNT=0 FILES='chainpmu profiles-on-board.sh with_frames without_frames' \
		CMD=./profiles-on-board.sh "$top/scripts/run.sh" </dev/null
}

# usage: seconds_and_mb COMMAND...
seconds_and_mb() {
	/usr/bin/time -f '%e %M' -o time "$@" >out 2>errors || die "$1 failed: $(<errors)"
	awk '{ print $1, $2 * 1024 / 1e6 }' time
}

bench_report() {
	local chainpmu perf ours perfs

	chainpmu=$(optimised_command)
	perf=$("$top/scripts/fetch.sh" host-perf)/perf
	cc -O2 -fno-omit-frame-pointer -o paths "$source"
	# Each sample of this program takes 168 bytes. perf ends it with a signal.
	"$perf" record -q -N -g -e cpu-clock:u -c 10000 --max-size 168000000B \
		./paths 1000000000 12 1000 >/dev/null 2>&1 || :

	perfs=$(seconds_and_mb "$perf" report --stdio)
	ours=$(seconds_and_mb "$chainpmu" report perf.data)
	grep -q '% *paths *spin$' out || die "the report lacks the busy function: $(<out)"
	awk -v samples="$(awk '/ samples of / { print $1 }' out)" '{
		printf "report on %s samples: %.2f s and %.0f MB; perf %.2f s and %.0f MB; %.1f times as fast\n",
			samples, $1, $2, $3, $4, $3 / $1
	}' <<<"$ours $perfs"
}

# Memory follows the number of samples, so a faster rate stands in for a longer run.
bench_memory() {
	local chainpmu minutes used

	chainpmu=$(optimised_command)
	cc -O2 -o paths "$source"
	for minutes in 1 10; do
		used=$(seconds_and_mb "$chainpmu" record -e cpu-clock:u -F 20000 \
			--timeout $((minutes * 3000)) ./paths 1000000000 100 1000000000)
		printf 'record, as for %d min of deep stacks that all differ: %s samples in %.0f MB\n' \
			"$minutes" "$(awk '/ samples of / { print $1 }' out)" "${used#* }"
	done
}

(($#)) || set -- board report memory
for part; do
	"bench_$part"
done
