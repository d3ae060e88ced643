#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: lookup.sh [COMMAND]
# Time and peak memory of "chainpmu events" on this machine, with Linux 6.12's
# tables, beside "perf list" for the same event if there is an x86 perf.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

runs=11 target_ms=50 target_mb=20

[[ -x /usr/bin/time ]] || die "the benchmark needs GNU time: install the package 'time'"
tables=$("$top/scripts/fetch.sh" tables 6.12)/arch
chainpmu=${1:-$(optimised_command)}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Of a column of the times, in milliseconds.
median() {
	tr -d ., <"$work/times" | awk "{ print $1 }" | sort -n | sed -n "$((runs / 2 + 1))p"
}

# usage: measure STATUS PHRASE COMMAND...
# Sets elapsed and cpu, the medians, and kilobytes, the peak. A wrong answer is not worth timing.
# shellcheck disable=SC2016 # the columns are awk's
measure() {
	local run status TIMEFORMAT='%3R %3U %3S'

	kilobytes=0
	for ((run = 0; run < runs; run++)); do
		status=0
		{ time /usr/bin/time -q -f %M -o "$work/peak" "${@:3}" &>"$work/output"; } 2>&3 || status=$?
		if ((status != $1)) || ! grep -qF -- "$2" "$work/output"; then
			die "expected '$2' and status $1 from: ${*:3}"
		fi
		(($(<"$work/peak") <= kilobytes)) || kilobytes=$(<"$work/peak")
	done 3>"$work/times"
	elapsed=$(median '$1 + 0') cpu=$(median '$2 + $3')
}

report() {
	printf '%-42s %7d %7d %5d.%d  %s\n' "$1" "$elapsed" "$cpu" \
		$((kilobytes * 1024 / 1000000)) $((kilobytes * 1024 / 100000 % 10)) "$2"
}

# usage: lookup NAME STATUS PHRASE ARGUMENT...
lookup() {
	local verdict=met

	measure "$2" "$3" "$chainpmu" events "${@:4}" --tables "$tables"
	((elapsed < target_ms && kilobytes * 1024 < target_mb * 1000000)) || verdict=MISSED
	report "$1" "$verdict"
}

# perf lists a model's events only if there is a PMU for them, so it gets a sysfs with one.
peer() {
	local pmu=$work/sys/bus/event_source/devices/cpu ours=("$cpu" "$kilobytes")

	if [[ $(uname -m) != x86_64 ]] || ! command -v perf >/dev/null; then
		echo "  (no x86 perf here to compare with)"
		return
	fi
	mkdir -p "$pmu/format"
	echo 4 >"$pmu/type"
	echo config:0-7,32-35 >"$pmu/format/event"
	echo config:8-15 >"$pmu/format/umask"
	SYSFS_PATH=$work/sys PERF_CPUID=$zen2-0 measure 0 "$2" perf list --details "$1"
	report "  the same by $(perf --version)" "$(awk -v time="${ours[0]}" -v memory="${ours[1]}" \
		-v ms="$cpu" -v kb="$kilobytes" \
		'BEGIN { printf "chainpmu takes %.2f of its CPU, %.2f of its memory", time / ms, memory / kb }')"
}

a53=0x410fd030 n2=0x410fd490 zen2=AuthenticAMD-23-31 zen4=AuthenticAMD-25-11 zen5=AuthenticAMD-26-2

printf '%-42s %7s %7s %7s  %s\n' "lookup, median of $runs" ms 'CPU ms' MB \
	"under $target_ms ms and $target_mb MB"
lookup "show, Zen 2" 0 event=0x4b,umask=0x4 show --cpu $zen2 ls_pref_instr_disp.prefetch_nta
peer ls_pref_instr_disp.prefetch_nta event=0x4b,umask=0x4
lookup "show, Neoverse N2" 0 event=0x3, show --cpu $n2 l1d_cache_refill
lookup "show, from a sibling's list" 0 sibling show --cpu $n2 prefetch_linefill
lookup "show, in no list" 1 unknown show --cpu $a53 no_such_event
lookup "list, Zen 5, as JSON" 0 config list --cpu $zen5 --json
lookup "list, Cortex-A53 and every sibling" 0 sibling list --cpu $a53 --siblings
lookup "list, Zen 5 and every sibling, as JSON" 0 sibling list --cpu $zen5 --siblings --json
lookup "diff, Zen 4 and Zen 5" 0 renumbered diff $zen4 $zen5
