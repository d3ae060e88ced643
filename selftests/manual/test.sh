#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Types the commands of the README and the users' pages on emulated boards, with KERNEL or with the
# hardest: 6.12 refuses users its own call chains. The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

here=$top/selftests/manual
kernel=${KERNEL:-6.12}
declare -A cpus=([stock]=1 [dead-irq]=2 [mixed]=2)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# What compiles or installs is left to the stages of "make test-packages".
check_places() {
	local places place

	places=$("$here/extract.pl" places)
	while read -r place; do
		[[ -v cpus[$place] || $place == 'never, since '* ]] ||
			grep -qx "[[:blank:]]*take_commands $place" "$top/selftests/packages/test.sh" ||
			die "no test types the manual's blocks for '$place': name a board or a stage that does"
	done <<<"$places"
}

# The boards have no compiler, so the lines that call one run here, with these in place.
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

# The programs and files that the manual takes for the reader's own.
fill_home() {
	local selftests

	selftests=$("$top/scripts/build/selftests.sh")
	cp -R "$here/home" "$work"
	cp "$selftests"/{noisy_loop,two_phases} "$work/home"
	cp "$selftests/bare_reader" "$work/home/bench"
	cp "$selftests/known_program" "$work/home/a"
	cp "$selftests/known_program" "$work/home/b"
	# Each program opens with the name of its file.
	"$here/extract.pl" programs |
		(cd "$work/home" && awk '/^\/\/ [a-z]+\.cpp$/ { file = $2 } { print >file }')
	compile "$("$here/extract.pl" commands stock | grep '^c++ ')"
	sed 's/round < 10/round < 20/' "$work/home/regions.cpp" >"$work/home/twice.cpp"
	# shellcheck disable=SC2016 # for compile
	compile 'c++ -std=c++20 -O2 twice.cpp -o twice $(pkg-config --cflags --libs chainpmu)'
	cp "$work/home/primes" "$work/home/program"
}

check_places
"$here/recipe.sh"
userspace=$("$top/scripts/build/arm64-userspace.sh" chainpmu_command)
module=$("$top/scripts/build/module.sh" "$kernel")
tables=$(pinned_tables)
fill_home
"${cross_compile}gcc" -Wall -Werror -static -o "$work/sudo" "$here/sudo.c"
mkdir -p "$work/arch/x86" "$build/logs"
cp -R "$tables/arm64" "$work/arch"
cp -R "$tables"/x86/{amd*,mapfile.csv} "$work/arch/x86"

passed=0
for board in "${!cpus[@]}"; do
	log=$build/logs/manual-$board-$kernel.log
	echo "$board" >"$work/place"
	"$here/extract.pl" commands "$board" | grep -v '^c++ ' >"$work/commands"
	"$here/extract.pl" shown "$board" >"$work/shown"
	if ! CPUS=${cpus[$board]} ICOUNT=0 "$top/selftests/boards/boot.sh" "$board" "$kernel" \
		"$here/follow.sh" "$work"/* "$module" "$userspace/tests/chainpmu" "$here/typing.sh" \
		"$top/selftests/tap.sh" </dev/null >"$log" 2>&1; then
		cat "$log"
		die "the manual does not hold on $board with Linux $kernel: see $log"
	fi
	passed=$((passed + $(grep -c '^ok ' "$log")))
done
echo "manual: $passed passed, 0 failed"
