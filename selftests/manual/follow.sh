#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# A board's job: types the lines of ./commands as an ordinary user, and judges what they print.

# shellcheck source=selftests/tap.sh
. ./tap.sh

as_user() {
	(cd /home/user && HOME=$PWD PATH=/usr/bin:/bin nsenter -S 1000 -G 1000 sh -c "$1" </dev/null 2>&1)
}

# What "make install" would have left.
install_files() {
	mkdir -p "/lib/modules/$(uname -r)/updates" /home
	mv chainpmu.ko "/lib/modules/$(uname -r)/updates"
	depmod
	mv chainpmu /usr/bin
	mv home /home/user
	chown -R 1000:1000 /home/user
}

type_line() {
	case $1 in
	'sudo '*) sh -c "${1#sudo }" </dev/null 2>&1 ;;
	*) as_user "$1" ;;
	esac
}

# usage: printed_by REGEX; one line of the page must match.
printed_by() {
	cat "printed/$(grep -nE -e "$1" commands | cut -d: -f1)"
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

# Leaves out numbers, spacing, and the parameters that perf 6.12 prints and 6.1 does not.
shape() {
	sed -E 's/\(int\)//; s/[0-9][0-9,.]*/N/g; s/ +/ /g; s/^ //; s/ $//' "$@"
}

a_user_starts_with_no_access() {
	expect 3 "$(cat /proc/sys/kernel/perf_event_paranoid)"
	if as_user 'perf stat -e task-clock true' >/dev/null; then false; fi
}

every_command_succeeds() {
	mkdir printed
	line_number=0
	while read -r line; do
		line_number=$((line_number + 1))
		echo "\$ $line"
		type_line "$line" >"printed/$line_number" || { cat "printed/$line_number" && false; }
		cat "printed/$line_number"
	done <commands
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

the_regions_add_up_to_the_program() {
	regions=$(printed_by '^\./regions' |
		awk '$2 == "instructions" && $4 == 10 { rows++; sum += $4 * $6 } END { if (rows == 2) print sum }')
	counted=$(as_user 'perf stat -e instructions ./regions >/dev/null' | count_of instructions)
	# The rest is starting up and reporting.
	within 10 "$counted" "$regions"
}

the_page_shows_what_is_printed() {
	shape printed/* >all-printed
	expect '' "$(grep -vx '\.\.\.' shown | shape | grep -vxFf all-printed)"
}

install_files
run_tests a_user_starts_with_no_access every_command_succeeds doctor_counts_its_loop \
	both_tools_print_instructions_per_cycle the_three_counts_agree \
	the_profile_names_the_busy_function the_regions_add_up_to_the_program \
	the_page_shows_what_is_printed
