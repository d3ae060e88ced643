#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: test.sh [BOARD:KERNEL...]
# Follows Documentation/getting-started.md on emulated boards. The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

here=$top/selftests/manual
after_installing='Load|Count|Profile|Count a region of code'
# The hardest case: the kernel has a driver, and refuses users its own call chains.
(($#)) || set -- stock:6.12

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The boards have no compiler, so the page's lines that call one run here, with these in place.
# shellcheck disable=SC2317
compile() (
	c++() { "${cross_compile}g++" -static "$@"; }
	pkg-config() {
		[[ $* == '--cflags --libs chainpmu' ]] || die "the test knows no 'pkg-config $*': add it"
		echo "-I$top/userspace/include -I$top/uapi $userspace/../lib/libchainpmu.a"
	}
	cd "$work/home"
	eval "$1"
)

"$here/recipe.sh"
userspace=$("$top/scripts/build/arm64-userspace.sh" chainpmu_command)

mkdir -p "$work/home" "$build/logs"
"$here/extract.sh" output "$after_installing" >"$work/shown"
"$here/extract.sh" sh "$after_installing" >"$work/commands"
# Each program opens with the name of its file.
"$here/extract.sh" cpp "$after_installing" |
	(cd "$work/home" && awk '/^\/\/ [a-z]+\.cpp$/ { file = $2 } { print >file }')
compile "$(grep '^c++ ' "$work/commands")"
sed -i '/^c++ /d' "$work/commands"

passed=0
for target; do
	board=${target%:*} kernel=${target#*:} log=$build/logs/manual-${target/:/-}.log
	module=$("$top/scripts/build/module.sh" "$kernel")
	if ! CPUS=1 ICOUNT=0 "$top/selftests/boards/boot.sh" "$board" "$kernel" "$here/follow.sh" "$work"/* \
		"$module" "$userspace/tests/chainpmu" "$top/selftests/tap.sh" </dev/null >"$log" 2>&1; then
		cat "$log"
		die "getting-started.md does not hold on $board with Linux $kernel: see $log"
	fi
	passed=$((passed + $(grep -c '^ok ' "$log")))
done
echo "manual: $passed passed, on $*"
