# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Types what extract.pl has found in the manual, from the files commands and shown in the folder
# $manual. The caller provides as_user SCRIPT, which runs it in the ordinary user's shell.

manual=${manual:?}

# usage: type_commands STATUS; each must end with that.
type_commands() {
	mkdir "$manual/printed"
	# Each line has a shell of its own, which leaves its folder here for the next.
	as_user 'pwd >~/.folder' </dev/null
	line_number=0 all_ended_well=true
	while IFS= read -r line; do
		line_number=$((line_number + 1)) status=0
		printf '$ %s\n' "$line"
		case $line in
		*'perf top'*) { sleep 5 && echo q; } | type_line ;;
		*) type_line </dev/null ;;
		esac >"$manual/printed/$line_number" 2>&1 || status=$?
		cat "$manual/printed/$line_number"
		if [ "$status" != "$1" ]; then
			echo "error: that ended with status $status" >&2
			all_ended_well=false
		fi
	done <"$manual/commands"
	$all_ended_well
}

type_line() {
	as_user "set -e -o pipefail; cd \"\$(cat ~/.folder)\"; $line
		status=\$?; pwd >~/.folder; exit \$status"
}

# usage: printed_by REGEX; for the first command that matches.
printed_by() {
	cat "$manual/printed/$(grep -m 1 -nE -e "$1" "$manual/commands" | cut -d: -f1)"
}

# Leaves out numbers, spacing, and the parameters that perf 6.12 prints and 6.1 does not.
shape() {
	sed -E 's/\(int\)//; s/[+-]?[0-9][0-9,.]*/N/g; s/ +/ /g; s/^ //; s/ $//' "$@"
}

the_manual_shows_what_is_printed() {
	shape "$manual"/printed/* >"$manual/all-printed"
	if shape "$manual/shown" | grep -vxFf "$manual/all-printed"; then
		echo "error: the manual shows those lines, and nothing printed them" >&2
		return 1
	fi
}
