#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # the questions are called by name
# Asks perf and chainpmu the same questions before and after insmod. No answer may be further from
# the truth afterwards, and each must then be near it. The truths are those of an emulated board.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT

# Each question prints a number, or nothing.

# usage: perf_stat FIELD EVENT OPTION...; adds up the rows of that event, one for each cluster.
perf_stat() {
	field=$1 event=$2
	shift 2
	perf stat -x, "$@" 2>&1 | awk -F, -v field="$field" -v event="$event" '
		$1 ~ /^[0-9]/ && $3 ~ "(^|/)" event { sum += $field; seen = 1 }
		END { if (seen) printf "%.0f\n", sum }'
}

# usage: perf_samples OPTION...; prints the program, weight, address and function of each sample.
perf_samples() {
	rm -f "$work/data"
	# perf opens each cluster's event on all of that cluster's CPUs.
	wrapper=
	! board_has clusters || wrapper='with_every_cpu taskset 1'
	$wrapper perf record -q -o "$work/data" --no-buildid --no-bpf-event "$@" >/dev/null 2>&1
	perf script -i "$work/data" --kallsyms /dev/null -F comm,period,ip,sym 2>/dev/null
}

# usage: share FIELD NAME OTHER; of the weight of samples that have either name in that field.
share() {
	awk -v field="$1" -v name="$2" -v other="$3" '
		$field == name { part += $2 }
		$field == name || $field == other { whole += $2 }
		END { if (whole) printf "%.1f\n", 100 * part / whole }'
}

ask_instructions() {
	perf_stat 1 instructions -e instructions:u ./known_program
}

ask_group_of_two_spellings() {
	perf_stat 1 inst_retired -e '{cycles:u,inst_retired:u}' ./known_program
}

ask_coverage_beside_six_others() {
	perf_stat 5 instructions -e instructions:u -e "$(seq 6 | sed 's/.*/inst_retired:u/' | paste -sd,)" \
		./shares steady
}

ask_cycles_over_five_wraps() {
	perf_stat 1 cycles -C 0 -e cycles sleep 23
}

ask_the_same_in_a_group_by_name() {
	perf_stat 1 cycles -C 0 -e '{cpu_cycles,cycles}' sleep 23
}

# The second CPU is offline at the load.
ask_cycles_of_a_late_cpu() {
	with_every_cpu perf_stat 1 cycles -C 1 -e cycles sleep 5
}

ask_share_of_bursts() {
	perf_samples -C 0 -e instructions ./shares bursts | share 1 shares swapper
}

ask_share_of_short_tasks() {
	perf_samples -e cycles:u -F 1000 ./shares tasks | share 4 tested_half plain_half
}

ask_share_of_system_calls() {
	perf_samples -e cycles:u -c 500000 ./shares calls | share 4 tested_half plain_half
}

ask_samples_in_2000_periods() {
	perf_samples -e cycles:u -c 100000 ./shares steady | grep -c plain_half
}

ask_precise_samples_in_a_fifth_of_a_second() {
	perf_samples -e cycles:upp -F 1000 ./shares steady | grep -c plain_half
}

ask_chainpmus_cycles_over_five_wraps() {
	./chainpmu stat -x, -C 0 -e cycles sleep 23 2>&1 | awk -F, '$1 ~ /^[0-9]/ { print $1 }'
}

# usage: chainpmus_share MODE OPTION...
chainpmus_share() (
	mode=$1 programs=$PWD
	shift
	cd "$work" && rm -f folded || exit
	"$programs/chainpmu" record --folded folded "$@" "$programs/shares" "$mode" >/dev/null 2>&1
	sed -n 's/.*;\([a-z]*_half\) /\1 /p' folded | share 1 tested_half plain_half
)

ask_chainpmus_share_of_short_tasks() {
	chainpmus_share tasks -e cycles:u
}

ask_chainpmus_share_of_system_calls() {
	chainpmus_share calls -e cycles:u -c 500000
}

# From counts, which the other questions show to be right once the module is loaded.
true_share_of_bursts() {
	echo "$(perf_stat 1 instructions -e instructions ./shares bursts)" \
		"$(perf_stat 1 instructions -C 0 -e instructions ./shares bursts)" | awk '{ print 100 * $1 / $2 }'
}

# NAME TRUTH NOISE BOUND. An error within NOISE counts as none, and BOUND is the most that may stay.
questions() {
	# Where the kernel's driver samples, the perf core estimates the periods, and less fairly.
	bursts='8	10' tasks='5	10'
	! board_has in-tree || board_has sampling-timer || bursts='15	15' tasks='15	15'
	cat <<-EOF
		instructions				1000000		0	0
		group_of_two_spellings			1000000		0	0
		coverage_beside_six_others		86		10	10
		cycles_over_five_wraps			23e9		0.1e9	0.1e9
		the_same_in_a_group_by_name		23e9		0.1e9	0.1e9
		cycles_of_a_late_cpu			5e9		0.1e9	0.1e9
		chainpmus_cycles_over_five_wraps	23e9		0.1e9	0.1e9
		share_of_bursts				counted		$bursts
		share_of_short_tasks			50		$tasks
		share_of_system_calls			50		5	10
		chainpmus_share_of_short_tasks		50		$tasks
		chainpmus_share_of_system_calls		50		5	10
		samples_in_2000_periods			2000		20	20
		precise_samples_in_a_fifth_of_a_second	200		20	30
	EOF
}

names=$(questions | cut -f1)

# Where perf names a cluster in each event, and no interrupt is to be had, it samples no counter.
has_no_right_answer() {
	board_has clusters && board_has sampling-timer && case $1 in
	share_of_* | *samples_in_*) ;;
	*) false ;;
	esac
}

judge() {
	needs_known_board
	[ -e "$work/loaded" ] || needs unloadable-module
	read -r _ truth noise bound <<-EOF
		$(questions | grep "^$1	")
	EOF
	[ "$truth" != counted ] || truth=$("true_$1")
	! has_no_right_answer "$1" || bound=1e99

	awk -v before="$(cat "$work/$1")" -v after="$("ask_$1" || :)" -v truth="$truth" \
		-v noise="$noise" -v bound="$bound" '
		function error(answer) {
			return answer == "" ? 1e99 : answer - truth > 0 ? answer - truth : truth - answer
		}
		BEGIN {
			printf "the truth is %s; before: %s, after: %s\n", truth, before, after
			exit error(after) > bound + 0 || (error(after) > noise + 0 && error(after) > error(before))
		}'
}

# Before Linux 6.2 the module stays once it has counted a task, so all of "before" comes first.
if [ -n "${BOARD_HAS-}" ] && { [ ! -d "$pmu" ] || /sbin/rmmod chainpmu; }; then
	for name in ${ONLY_TEST:-$names}; do
		"ask_$name" >"$work/$name" 2>/dev/null
	done
	/sbin/insmod chainpmu.ko && touch "$work/loaded"
fi

for name in $names; do
	eval "$name() { judge $name; }"
done
# shellcheck disable=SC2086 # a list of names
run_tests $names
