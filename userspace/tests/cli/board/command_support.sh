# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# For the command's tests on the boards. They run in the selftests' folder.

# shellcheck source=selftests/tap.sh
. ./tap.sh

# usage: with_setting FILE VALUE COMMAND...
with_setting() (
	file=$1 original=$(cat "$1")
	trap 'echo "$original" >"$file"' EXIT
	echo "$2" >"$file"
	shift 2
	"$@"
)

# An emulated board keeps its second CPU offline. A host is left as it is.
with_every_cpu() {
	if board_has hotplug; then
		with_setting "$second_cpu" 1 "$@"
	else
		"$@"
	fi
}

with_paranoid() {
	with_setting /proc/sys/kernel/perf_event_paranoid "$@"
}

# usage: as_nobody PARANOID COMMAND...
as_nobody() {
	level=$1
	shift
	with_paranoid "$level" nsenter -S 65534 -G 65534 "$@"
}

# usage: outcome COMMAND...; prints its output and its exit status.
outcome() {
	{ "$@" 2>&1 && echo 0 || echo $?; } | tr -d "'" | xargs
}

# usage: diagnosis [WRAPPER...]; prints the ids of the findings, and then the exit status.
diagnosis() {
	{ "$@" ./chainpmu doctor --csv && echo 0 || echo $?; } | sed 1d | cut -d, -f1 | xargs
}

# Of an emulated board, to two decimals. A real core has no such constant.
instructions_per_cycle() {
	awk "BEGIN { printf \"%.2f\", 1 / $BOARD_CYCLES_PER_INSTRUCTION }"
}

# Prints the counts of a program of exactly a million instructions on one line.
counts() {
	./chainpmu stat -x, "$@" ./known_program 2>&1 | grep -v '^#' | cut -d, -f1 | tr -d "'" | xargs
}
