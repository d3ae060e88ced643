#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# Compares a noisy program with itself 100 times. It is slow, so it runs only when it is named.

# shellcheck source=userspace/tests/cli/board/command_support.sh
. ./command_support.sh

# A true 95% interval misses 5 times in 100 on average, and more than 9 times with a chance of 3%.
# The noise in user mode is a fixed series, so the result is too.
alarms_are_as_rare_as_the_confidence_says() {
	needs_known_board
	rm -f /tmp/noise
	for _ in $(seq 100); do
		./chainpmu compare -r 4 -w 0 -e instructions:u,cycles './noisy_loop 10000 /tmp/noise' \
			'./noisy_loop 10000 /tmp/noise'
	done >/tmp/compared

	for event in instructions:u cycles elapsed; do
		expect 100 "$(grep -c "^$event " /tmp/compared)"
		echo "$event: $(grep -Ec "^$event .* (more|less)$" /tmp/compared) alarms in 100"
	done
	[ "$(grep -Ec '^instructions:u .* (more|less)$' /tmp/compared)" -le 9 ]
}

run_tests alarms_are_as_rare_as_the_confidence_says
