# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2004,SC2034,SC2154
# Reads boards.conf and kernels.conf. Source common.sh first.

# usage: read_table FILE NAMES TABLE
# Lists the entries in the array NAMES, and sets TABLE[ENTRY:KEY]. An indented line continues a value.
read_table() {
	local -n names=$2 table=$3
	local line entry='' key='' number=0

	while IFS= read -r line || [[ $line ]]; do
		number=$((number + 1))
		if [[ $line =~ ^\[([a-z0-9.-]+)\]$ ]]; then
			entry=${BASH_REMATCH[1]} key=''
			! is_among "$entry" "${names[@]}" || die "$1:$number: '$entry' is there twice: rename one"
			[[ $entry == default ]] || names+=("$entry")
		elif [[ $line =~ ^([a-z_]+)\ *=\ *(.*)$ ]]; then
			key=$entry:${BASH_REMATCH[1]}
			[[ $entry == default || -v table[default:${key#*:}] ]] ||
				die "$1:$number: '${key#*:}' is not a key: use one of those under [default]"
			table[$key]=${BASH_REMATCH[2]}
		elif [[ $key && $line =~ ^[[:blank:]]+([^#[:blank:]].*)$ ]]; then
			table[$key]+=" ${BASH_REMATCH[1]}"
		elif [[ ! $line =~ ^[[:blank:]]*(#|$) ]]; then
			die "$1:$number: write '[name]' or 'key = value'"
		fi
	done <"$1"
}

boards=() kernels=()
declare -A board_table kernel_table
read_table "$top/selftests/boards/boards.conf" boards board_table
read_table "$top/selftests/boards/kernels.conf" kernels kernel_table

# usage: describe TABLE ENTRY DESCRIPTION; sets DESCRIPTION[KEY] for every key.
describe() {
	local -n entries=$1 description=$3
	local key feature kept=()

	for key in "${!entries[@]}"; do
		[[ $key != default:* ]] || description[${key#*:}]=${entries[$2:${key#*:}]-${entries[$key]}}
	done
	for feature in ${entries[default:has]} ${entries[$2:has]-}; do
		[[ " ${description[lacks]} " == *" $feature "* ]] || kept+=("$feature")
	done
	description[has]=${kept[*]}
}

declare -A board_is kernel_is

# usage: imply FEATURE CAUSE...; the board has the first if it has any of the others.
imply() {
	local cause

	for cause in "${@:2}"; do
		! has "$cause" || has "$1" || board_is[has]+=" $1"
	done
}

# Sets board_is[KEY], and adds the features that follow from other keys.
describe_board() {
	local count

	is_among "$1" "${boards[@]}" || die "there is no board '$1': choose from ${boards[*]} host"
	describe board_table "$1" board_is
	case ${board_is[ownership]} in
	owner) board_is[has]+=' no-in-tree' ;;
	shared | mixed) board_is[has]+=' in-tree' ;;
	esac
	imply interrupt in-tree-interrupt found-interrupt own-interrupt
	imply own-line found-interrupt own-interrupt
	imply own-sampler sampling-timer own-interrupt
	! has in-tree || has in-tree-interrupt || board_is[has]+=' broken-in-tree'
	! has in-tree || has clusters || board_is[has]+=' one-in-tree-pmu'
	! has in-tree || ! has found-interrupt || board_is[has]+=' mended'
	! has in-tree || has refuses-samples || board_is[has]+=' in-tree-samples'
	for ((count = 1; count <= board_is[counters]; count++)); do
		board_is[has]+=" $count-counters"
	done
}

# Sets kernel_is[KEY].
describe_kernel() {
	is_among "$1" "${kernels[@]}" || die "there is no kernel '$1': choose from ${kernels[*]}"
	kernel_table[given:lacks]=${GIVEN_KERNEL_LACKS-}
	describe kernel_table "$1" kernel_is
}

# Whether the board or the kernel that were described last have a feature.
has() {
	[[ " ${board_is[has]-} ${kernel_is[has]-} " == *" $1 "* ]]
}
