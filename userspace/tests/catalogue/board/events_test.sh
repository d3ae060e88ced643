#!/bin/sh
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2317 # run_tests calls the functions
# "chainpmu events" on a real kernel, and its encodings beside those of the real perf.

# shellcheck source=selftests/tap.sh
. ./tap.sh

work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
tar -xf tables.tar -C "$work" || exit
export CHAINPMU_TABLES="$work"

# Of CSV with a header, prints some columns on one line. perf's spelling may be quoted.
columns() {
	sed '1d; s/"[^"]*"//' | cut -d, -f"$1" | xargs
}

encodings_agree_with_perf() {
	command -v perf >/dev/null || needs perf
	midr=$(cat /sys/devices/system/cpu/cpu0/regs/identification/midr_el1)
	grep -q "^$(printf 0x%016x $((midr & ~0xf0000f)))," "$work/arm64/mapfile.csv" ||
		needs vendor-table

	./chainpmu events list --csv | sed 's/"[^"]*"//' |
		awk -F, '$5 == "table" { print tolower($1), $3 }' | sort >"$work/ours"
	test -s "$work/ours"

	perf list --details pmu 2>/dev/null | awk '
		/^  [a-z]/ { name = $1 }
		match($0, /\/event=[0-9a-fx]+/) {
			code = substr($0, RSTART + 7, RLENGTH - 7)
			sub(/^(0x)?0*/, "", code)
			print name, "0x" (code == "" ? 0 : code)
		}' | sort -u >"$work/perfs"
	expect "" "$(grep -vxFf "$work/perfs" "$work/ours")"
	echo "$(wc -l <"$work/ours") events agree with $(perf --version)"
}

perfs_spelling_selects_the_event() {
	command -v perf >/dev/null || needs perf
	spelling=$(./chainpmu events show inst_retired | awk '$1 == "perf" { print $2; exit }')
	expect_counts 1000000 "$(perf stat -x, -e "${spelling}u" ./known_program 2>&1 | cut -s -d, -f1)"
}

# 0x1e is CHAIN, and user space cannot raise SW_INCR.
probe_tells_counting_silent_and_refused_apart() {
	expect "SW_INCR,silent INST_RETIRED,counting CPU_CYCLES,counting r1e,refused" \
		"$(./chainpmu events probe --range 0,8,0x11,0x1e --csv | columns 1,9 | cut -d' ' -f1-4)"
}

probe_counts_a_command_whole_in_every_batch() {
	./chainpmu events probe --range 0-0x11 --csv -- ./known_program >"$work/counts"
	expect_counts 1000000 "$(sed -n 's/^INST_RETIRED,.*,counting,//p' "$work/counts")"
	grep '^CPU_CYCLES,.*,counting,[1-9]' "$work/counts"
	[ -z "${BOARD_HAS-}" ] ||
		grep "^CPU_CYCLES,.*,counting,$((1000000 * BOARD_CYCLES_PER_INSTRUCTION))\$" "$work/counts"
}

a_saved_table_loads_and_its_names_count() {
	./chainpmu events probe inst_retired,sw_incr -w loads --save "$work/saved" >/dev/null
	sed -i 's/"INST_RETIRED"/"MY_NAME"/' "$work/saved"

	for event in my_name:counting sw_incr:silent; do
		expect "${event#*:}" \
			"$(./chainpmu events show "${event%:*}" --tables "$work/saved" --csv | columns 9)"
	done
	expect_counts 1000000 "$(./chainpmu stat --tables "$work/saved" -x, -e my_name:u ./known_program 2>&1 |
		grep -i my_name | cut -d, -f1)"
}

run_tests encodings_agree_with_perf perfs_spelling_selects_the_event \
	probe_tells_counting_silent_and_refused_apart probe_counts_a_command_whole_in_every_batch \
	a_saved_table_loads_and_its_names_count
