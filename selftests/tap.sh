# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2034
# TAP output for the tests that are shell scripts.

pmu=/sys/bus/event_source/devices/chainpmu
second_cpu=/sys/devices/system/cpu/cpu1/online

# Ends a test as skipped. The emulated boards list their features by these names.
needs() {
	echo "needs $1"
	exit 4
}

board_has() {
	case " ${BOARD_HAS-} " in
	*" $1 "*) ;;
	*) return 1 ;;
	esac
}

# Only on an emulated board is the right answer known beforehand.
needs_known_board() {
	[ -n "${BOARD_HAS-}" ] || needs known-board
}

# usage: needs_counters NUMBER; of event counters, which the cycle counter is not.
needs_counters() {
	[ "$(cat "$pmu/caps/counters")" -ge "$1" ] || needs "$1-counters"
}

counters_per_long_event() {
	echo $((1 + $(cat "$pmu/caps/chaining")))
}

# Some firmware cannot bring a CPU back, and its "online" file does not tell. So the user must ask.
may_take_cpus_offline() {
	[ "${HOTPLUG-}" = 1 ]
}

# For a test that takes the second CPU offline, if only to leave it as it was.
needs_hotplug() {
	may_take_cpus_offline || needs HOTPLUG=1
	[ -e "$second_cpu" ] || needs hotplug
}

# Where the in-tree driver has a PMU for each cluster, perf prints a row for each.
needs_plain_events() {
	set -- /sys/bus/event_source/devices/*/cpus
	[ $# = 1 ] || needs plain-events
}

# usage: expect EXPECTED ACTUAL
expect() {
	[ "$1" = "$2" ] && return
	printf 'expected: %s\nactual:   %s\n' "$1" "$2"
	exit 1
}

# usage: count_is_between LEAST MOST COUNT
# Exactly so on an emulated board, and on a host within the bound of lib/compare.h.
count_is_between() {
	./count_is_between "$@"
}

# usage: expect_counts EXPECTED ACTUAL; as expect, but numbers among the words are compared as counts.
expect_counts() (
	set -f
	expected=$1 actual=$2
	# shellcheck disable=SC2086 # a list of words
	set -- $actual
	for due in $expected; do
		[ "$due" = "${1-}" ] || count_is_between "$due" "$due" "${1-}" || expect "$expected" "$actual"
		shift
	done
	[ $# = 0 ] || expect "$expected" "$actual"
)

# usage: expect_line REGULAR_EXPRESSION TEXT
expect_line() {
	printf '%s\n' "$2" | grep -q -e "$1" || expect "a line that matches $1" "$2"
}

# Runs each function in a subshell that ends at its first error. ONLY_TEST chooses one of them.
run_tests() {
	if [ -n "${ONLY_TEST-}" ]; then
		case " $* " in
		*" $ONLY_TEST "*) set -- "$ONLY_TEST" ;;
		*) set -- ;;
		esac
	fi
	number=0 result=0
	echo "TAP version 13"
	echo "1..$#"
	for name; do
		number=$((number + 1))
		output=$(
			set -e
			"$name" 2>&1
		)
		status=$?
		[ -z "$output" ] || printf '%s\n' "$output" | sed 's/^/# /'
		case $status in
		0) echo "ok $number $name" ;;
		4) echo "ok $number $name # SKIP $(printf '%s\n' "$output" | tail -n 1)" ;;
		*) echo "not ok $number $name" && result=1 ;;
		esac
	done
	exit $result
}
