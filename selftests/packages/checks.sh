# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the stages have in common. Each command is logged, and the first that fails ends the stage.

PS4='+ $(cut -d. -f1 /proc/uptime)s '
set -eux

# "! COMMAND" would not end a script.
fails() {
	if "$@"; then return 1; fi
}

# usage: prints REGEX COMMAND...; the command must succeed too.
prints() {
	pattern=$1
	shift
	# The log has the output, as the value assigned.
	output=$("$@" 2>&1)
	printf '%s\n' "$output" | grep -E -e "$pattern"
}

perf_has_no_cycles() {
	prints '^<not supported>,,cycles' perf stat -x, -e cycles true
}

perf_counts_cycles() {
	prints '^[1-9][0-9]{4,},,cycles' perf stat -x, -e cycles true
}

module_loads_and_counts() {
	perf_has_no_cycles
	modprobe chainpmu
	perf_counts_cycles
}

module_is_gone() {
	fails modprobe chainpmu
	perf_has_no_cycles
}

# usage: example_counts SOURCE; without -icount there are no instructions to count.
example_counts() {
	sed 's/"instructions"/"cycles"/' "$1" >example.cpp
	# shellcheck disable=SC2046 # one word for each flag
	c++ -std=c++20 example.cpp $(pkg-config --cflags --libs chainpmu) -o example
	prints '^cycles: [1-9][0-9]{3,}' ./example
}

command_works() {
	prints '[1-9][0-9,]{4,} +cycles' chainpmu stat -e cycles -- true
	# Only the vendor's table has this event.
	prints '^EXT_MEM_REQ ' chainpmu events list
}

# usage: nothing_left_in FOLDER...
nothing_left_in() {
	test -z "$(find "$@" -name '*chainpmu*')"
}

one_module_is_installed() {
	test "$(find /lib/modules/ -name 'chainpmu.ko*' | wc -l)" = 1
}
