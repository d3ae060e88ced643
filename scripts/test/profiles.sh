#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: profiles.sh [picture | fuzz | perf]...
# The checks of record and report that are too slow for "make test".

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

inputs=$top/userspace/tests/cli/profiles
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Clicks and searches in a picture, in Chromium.
check_picture() {
	local chainpmu

	chainpmu=$(optimised_command)
	cc -O2 -pthread -o program "$inputs/subject.c"
	objcopy --redefine-sym 'caller_b=]]></script><script>top.hacked=1</script>"&' program
	"$chainpmu" record -e faults:u -c 1 -o picture.svg ./program >/dev/null
	cp "$inputs/picture.html" .
	# Its sandbox refuses root. It shows only our own files, and can reach no host.
	chromium --headless --no-sandbox --disable-gpu --user-data-dir="$work/browser" \
		--host-resolver-rules='MAP * ~NOTFOUND' --allow-file-access-from-files \
		--dump-dom "file://$work/picture.html" 2>/dev/null | grep -E '^(not ok|ok|all done)' | tee results
	grep -q '^all done' results && ! grep -q '^not ok' results
}

# The unit test that mutates recordings, for longer and under the sanitizers.
check_fuzz() {
	local chainpmu user=$top/userspace

	chainpmu=$(optimised_command)
	printf '#include "%s"\n' "$user"/support/*.cpp "$user"/cli/frame/{command,destination,json,output,table}.cpp \
		"$user"/cli/{perf_data,profiles,stacks,symbols}/*.cpp "$inputs"/{../run_command,report_test}.cpp >all.cpp
	c++ -std=c++20 -Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
		-I "$user" -I "$user/cli" -I "$inputs/.." -isystem /usr/include/libiberty \
		"-DCHAINPMU_COMMAND_PATH=\"$chainpmu\"" "-DPROFILE_INPUTS=\"$inputs\"" all.cpp -o fuzz \
		-lgtest_main -lgtest -ldw -lelf -liberty -lfmt
	MUTATIONS=${MUTATIONS:-10000} ./fuzz --gtest_brief=1
}

# Debian's own programs on a board, beside perf's DWARF profile; and their recordings on this machine.
check_perf() {
	local chainpmu programs perf symbol=jv_copy

	chainpmu=$(optimised_arm64_command)
	programs=$("$top/scripts/fetch.sh" profiled)
	cp -R "$chainpmu" "$programs/debian" "$inputs/beside_perf.sh" .
	BOARD=owner FILES='chainpmu debian beside_perf.sh' CMD=./beside_perf.sh \
		"$top/scripts/run.sh" </dev/null >console || die "the board failed: $(tail console)"
	python3 "$inputs/beside_perf.py" "${cross_compile}readelf" debian <console

	sed -n 's/^recording //p' console | base64 -d | gunzip >board.data
	mkdir root && ln -s "$work" root/chainpmu
	"$(optimised_command)" report board.data --json -n 99 >report.json
	grep -q "\"$symbol\"" report.json
	for perf in perf "$("$top/scripts/fetch.sh" host-perf)/perf"; do
		"$perf" report -i board.data --symfs root --stdio -g none >out
		grep -q " $symbol *\$" out
		"$perf" script -i board.data --symfs root >out
		grep -q " $symbol+" out
		"$perf" annotate -i board.data --symfs root --objdump "${cross_compile}objdump" --stdio -s "$symbol" >out
		grep -qE '^ +[0-9]+\.[0-9]+ +: .* ret' out
		echo "$("$perf" --version) reads the board's recording here: report, script and annotate"
	done
}

(($#)) || set -- picture fuzz perf
for check; do
	progress "Checking profiles: $check"
	"check_$check"
done
