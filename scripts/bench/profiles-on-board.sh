#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The part of profiles.sh that runs on a board, whose clock counts instructions.
set -e

# Three seconds, twelve calls deep.
work='300000 12 1000'
event=chainpmu_cpu_cycles:u

# usage: took COMMAND...; prints what call-paths says of its run.
took() {
	# shellcheck disable=SC2086 # it is words
	"$@" ./with_frames $work >out 2>&1 || cat out >&2
	sed -n 's/^took //p' out | grep .
}

# usage: compare_loss TITLE OURS PERFS
compare_loss() {
	echo "$bare $2 $3" | awk -v title="$1" '{
		for (i = 1; i <= 2; i++)
			printf "%-52s %9.3f%% %9.3f%% %6.2f\n", title (i == 1 ? ", elapsed" : ", its own time"),
				100 * ($(i + 2) / $i - 1), 100 * ($(i + 4) / $i - 1), ($(i + 2) - $i) / ($(i + 4) - $i)
	}'
}

now() {
	cut -d' ' -f1 /proc/uptime
}

# The kernel is still busy with booting.
sleep 20
printf '%-52s %10s %10s %6s\n' '' chainpmu perf ratio
bare=$(took env)
ours=$(took ./chainpmu record -e $event)
perfs=$(took perf record -N -B -g -e $event)
compare_loss 'lost, each at its default rate' "$ours" "$perfs"
perfs=$(took perf record -N -B -g -e $event -F 1000)
compare_loss 'lost, both at 1000 Hz' "$ours" "$perfs"

work='100000 12 1000'
start=$(now)
# shellcheck disable=SC2086
./chainpmu record -e $event ./without_frames $work >/dev/null
./chainpmu report --folded stacks >/dev/null
middle=$(now)
# shellcheck disable=SC2086
perf record -q --call-graph dwarf -e $event -F 1000 ./without_frames $work >/dev/null
perf report --stdio >table 2>/dev/null
end=$(now)
grep -q ';main;a;.*;spin ' stacks
grep -q ' main$' table

echo "$start $middle $end $(stat -c %s chainpmu.data perf.data | xargs)" | awk '{
	row = "%-52s %10.2f %10.2f %6.2f\n"
	printf row, "no frame pointers: record and report a 1 s run, s", $2 - $1, $3 - $2, ($2 - $1) / ($3 - $2)
	printf row, "no frame pointers: the file, MB", $4 / 1e6, $5 / 1e6, $4 / $5
}'
