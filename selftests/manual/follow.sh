#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# A board's job: types the manual's commands for ./place as an ordinary user, and judges what they print.

manual=$PWD
# shellcheck source=selftests/tap.sh
. ./tap.sh
# shellcheck source=selftests/manual/typing.sh
. ./typing.sh

as_user() {
	(cd /home/user && HOME=$PWD PATH=/usr/bin:/bin nsenter -S 1000 -G 1000 sh -c "$1" 2>&1)
}

# What Debian and "make install" would have left.
install_files() {
	mkdir -p "/lib/modules/$(uname -r)/updates" /home /usr/share/chainpmu /etc/modules-load.d /etc/sysctl.d
	mv chainpmu.ko "/lib/modules/$(uname -r)/updates"
	depmod
	mv chainpmu sudo /usr/bin
	chmod 4755 /usr/bin/sudo
	chmod 1777 /tmp
	mv arch /usr/share/chainpmu
	mv home /home/user
	chown -R 1000:1000 /home/user
}

# usage: count_of EVENT <OUTPUT
count_of() {
	awk -v event="$1" '$2 ~ "^" event "(:u)?$" { gsub(",", ""); print $1 }'
}

# usage: within PERCENT EXPECTED ACTUAL
within() {
	echo "$3, for $2"
	[ "$2" -gt 0 ] && [ $((($3 > $2 ? $3 - $2 : $2 - $3) * 100)) -le $(($1 * $2)) ]
}

a_user_starts_with_no_access() {
	expect 3 "$(cat /proc/sys/kernel/perf_event_paranoid)"
	if as_user 'perf stat -e task-clock true' >/dev/null; then false; fi
}

every_command_succeeds() {
	type_commands 0
}

doctor_finds_the_problem() {
	type_commands 1
}

doctor_counts_its_loop() {
	printed_by '^chainpmu doctor' | grep 'a loop of 1000000 instructions counted 1000000'
}

# An emulated instruction takes one cycle.
both_tools_print_instructions_per_cycle() {
	printed_by '^chainpmu stat' | grep -E '# +1\.000 insn per cycle'
	printed_by '^perf stat -e cycles' | grep -E '# +1\.00 +insn per cycle'
}

the_three_counts_agree() {
	counted=$(printed_by '^perf stat -e cycles' | count_of instructions)
	# The program tries 7,167,462 divisors, at a few instructions each.
	within 50 $((7167462 * 7)) "$counted"
	within 1 "$counted" "$(printed_by '^chainpmu stat' | count_of instructions)"
	within 1 "$counted" "$(printed_by '^perf stat -e chainpmu' | count_of chainpmu_instructions)"
}

the_profile_names_the_busy_function() {
	printed_by '^perf report' | grep -E '^ +(9[0-9]|100)\.[0-9]+% .*\[\.\] is_prime'
	printed_by '^perf report' | grep -A 1 -e ---is_prime | grep -E '^ +main$'
}

record_names_it_too() {
	printed_by '^chainpmu record \./primes' | grep -E '^ *(9[0-9]|100)[.0-9]*% .* is_prime'
}

the_regions_add_up_to_the_program() {
	regions=$(printed_by '^\./regions' |
		awk '$2 == "instructions" && $4 == 10 { rows++; sum += $4 * $6 } END { if (rows == 2) print sum }')
	once=$(as_user 'perf stat -e instructions ./regions >/dev/null' | count_of instructions)
	# With twice the rounds, starting up and reporting cost the same.
	twice=$(as_user 'perf stat -e instructions ./twice >/dev/null' | count_of instructions)
	within 2 $((twice - once)) "$regions"
}

install_files
case $(cat place) in
stock)
	run_tests a_user_starts_with_no_access every_command_succeeds doctor_counts_its_loop \
		both_tools_print_instructions_per_cycle the_three_counts_agree \
		the_profile_names_the_busy_function record_names_it_too \
		the_regions_add_up_to_the_program the_manual_shows_what_is_printed
	;;
dead-irq)
	run_tests doctor_finds_the_problem the_manual_shows_what_is_printed
	;;
mixed)
	modprobe chainpmu && sysctl -q kernel.perf_event_paranoid=2
	run_tests every_command_succeeds the_manual_shows_what_is_printed
	;;
esac
