#!/bin/bash
# SPDX-License-Identifier: MIT
# usage: layout_faults.sh COMPILER PERF_EVENT_HEADER GENERATED_DIR
# Plants faults in copies of the headers, each of which must stop the build for its own reason.

set -euo pipefail

compiler=$1 kernel_header=$2 generated=$3
userspace=$(cd "$(dirname "$0")/../.." && pwd)
own_header=$userspace/../uapi/linux/chainpmu.h
checks=$userspace/lib/formats/layout_checks.cpp
released=$userspace/tests/release/uapi.cpp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/linux"

# usage: must_fail SOURCE HEADER SED_SCRIPT DIAGNOSTIC
must_fail() {
	local output

	rm -f "$work"/linux/*
	sed -E "$3" "$2" >"$work/linux/${2##*/}"
	if output=$("$compiler" -std=c++20 -O2 -c -o "$work/out.o" -I"$work" -I"$generated" \
		-I"$userspace"/{.,lib,include,../uapi} "$1" 2>&1) || ! grep -q "error.*$4" <<<"$output"; then
		printf '%s\n' "$output" "error: '$3' was not caught with '$4'" >&2
		exit 1
	fi
	echo "caught: $3"
}

must_fail "$checks" "$kernel_header" 's/(PERF_MEM_TLB_SHIFT\s+)26/\125/' 'static.assert'
must_fail "$checks" "$kernel_header" 's/(mem_remote\s*:\s*)1/\12/; s/(mem_snoopx\s*:\s*)2/\11/' \
	"kernel's bit-field"
must_fail "$checks" "$kernel_header" 's/\bin_tx(\s*:)/ABORT\1/; s/\babort(\s*:)/in_tx\1/' \
	"kernel's bit-field"
must_fail "$checks" "$own_header" 's/(CHAINPMU_RDPMC_PAIRS_SHIFT\s+)20/\119/' overlap
must_fail "$released" "$own_header" 's/(CHAINPMU_RDPMC_SHIFT\s+)1/\12/' 'released value'
must_fail "$released" "$own_header" 's/(CHAINPMU_LONG_WORD\s+)config1/\1config2/' 'released value'

# Every constant of the header has its line, so that the next release is held to it too.
sed -nE 's/^#define (CHAINPMU_\w+)\s.*/\1/p' "$own_header" | sed -E 's/_(WORD|SHIFT|WIDTH)$//' |
	while read -r name; do
		grep -qw "$name" "$released" || {
			echo "error: add $name to $released" >&2
			exit 1
		}
	done
