# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# What scripts can rely on in the command and in sysfs, as one fact to a line. It also runs on
# the boards, which have only busybox. $chainpmu names the command.

# usage: flags_of [SUBCOMMAND...]; a flag that takes a value ends in "=".
flags_of() (
	help=$("${chainpmu:?}" "$@" --help) || exit
	echo "command: chainpmu${1+ $*}"
	# From version 2.5, CLI11 puts short and long names in columns.
	echo "$help" | sed 's/^OPTIONS:/Options:/; s/^ \{10\}--/  --/; /^  -/s/, *--/,--/g' | awk -v command="chainpmu${1+ $*}" '
		/^[A-Z]/ { section = $1 }
		section == "Options:" && /^  -/ {
			takes_value = $0 ~ /^  [^ ]+ [A-Z][-A-Z]*( |$)/
			for (count = split($1, names, ","); count > 0; count--)
				print "flag: " command " " names[count] (takes_value ? "=" : "")
		}'
	for name in $(echo "$help" | sed -n '/^S[A-Za-z]*:/,/^$/s/^  \([a-z][-a-z]*\).*/\1/p'); do
		flags_of "$@" "$name"
	done
)

# usage: keys_of TITLE; prints the path of each key in the JSON on standard input.
keys_of() {
	awk -v title="$1" '{
		while (match($0, /"([^"\\]|\\.)*":?|[[{}]|]/)) {
			token = substr($0, RSTART, RLENGTH)
			$0 = substr($0, RSTART + RLENGTH)
			if (token == "{" || token == "[") {
				outer[++depth] = path
				path = path (token == "[" ? "[]" : "")
			} else if (token == "}" || token == "]") {
				path = outer[depth--]
			} else if (token ~ /:$/) {
				path = outer[depth] "." substr(token, 2, length(token) - 3)
				print "key: " title " " path
			}
		}
	}'
}

# usage: keys_printed_by 'SUBCOMMAND...' [ARGUMENT...]
keys_printed_by() {
	title=$1
	shift
	# shellcheck disable=SC2086 # it is words
	"$chainpmu" $title --json "$@" | keys_of "$title"
}

# usage: command_facts TABLES; those that need no PMU. Each input brings out every optional key.
command_facts() {
	flags_of
	keys_printed_by 'events list' --tables "$1" --cpu 0x410fd030
	keys_printed_by 'events show' --tables "$1" --cpu 0x410fd030 prefetch
	keys_printed_by 'events diff' --tables "$1" 0x410fd030 0x410fd090
	keys_printed_by 'events metrics' --tables "$1" --cpu 0x410fd030
	printf '%s,,%s,1,100.00\n' 9 cycles 5 re7 | keys_printed_by why --from - --cpu 0x410fd030
	keys_printed_by compare -r 2 -e page-faults true true
	recording=$(mktemp) || exit
	keys_printed_by record -e page-faults -c 1 -o /dev/null --data "$recording" true
	keys_printed_by report -o /dev/null --by line "$recording"
	keys_printed_by 'report --diff' -o /dev/null "$recording" "$recording"
	rm "$recording"
	keys_printed_by 'explain branch-filter' 0x8000000000010111
	keys_printed_by 'explain data-src' 0xffffffe3ffffffff
	echo 0x10/0x20/M/-/-/1/ | keys_printed_by branches -
	echo '10268100142 |OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A 7' |
		keys_printed_by memory -
}

# Those of a board with the module loaded. Keys that are the names of a machine's parts are left out.
counting_facts() (
	saved=$(mktemp) || exit
	trap 'rm -f "$saved"' EXIT

	keys_printed_by doctor | grep -v -e ' \.cores\.' -e ' \.in_tree\.'
	"$chainpmu" stat --json -r 2 -e instructions:u,cycles:u true 2>&1 | keys_of stat
	"$chainpmu" stat --json -M ipc true 2>&1 | keys_of 'stat -M'
	"$chainpmu" stat --json -I 10000 -e instructions:u true 2>&1 | keys_of 'stat -I'
	# 0x1e is CHAIN, which is refused.
	keys_printed_by 'events probe' --range 8,0x1e -w branches --save "$saved" 2>/dev/null
	keys_of 'saved table' <"$saved"
	keys_printed_by 'events list' --tables "$saved"
	keys_printed_by 'events show' --tables "$saved" inst_retired
)

sysfs_facts() (
	cd /sys/bus/event_source/devices/chainpmu || exit
	for file in type cpus perf_event_mux_interval_ms caps/* format/* events/* \
		/sys/module/chainpmu/parameters/* /proc/sys/kernel/perf_user_access; do
		[ ! -e "$file" ] || echo "$file"
	done | xargs stat -c 'file: %n %a'
	grep '' format/* events/* | sed 's/^/content: /'
)

# usage: compare_facts RECORDED PRESENT; more facts than were recorded are fine.
compare_facts() {
	awk 'FILENAME == ARGV[1] { present[$0]; next }
		/^#/ { next }
		{ recorded++ }
		!($0 in present) { print "released, and now missing: " $0; missing++ }
		END { exit missing || !recorded }' "$2" "$1"
}
