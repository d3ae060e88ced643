#!/bin/bash
# SPDX-License-Identifier: MIT
# usage: loading.sh LIBRARY
# Links programs to a stand-in that has the soname and the symbol versions of release 0.1.0, and
# starts them with LIBRARY. One in C must load. One in C++ has inlined a layout that is gone, and
# must be refused before it runs.

set -euo pipefail

export LD_LIBRARY_PATH=${1%/*} LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# usage: link_to_release NODE SYMBOL...; makes a program that refers to them, and only says "ran".
link_to_release() {
	echo "$1 { global: *; };" >"$work/versions"
	printf 'void %s(void) {}\n' "${@:2}" >"$work/library.c"
	cc -shared -fPIC -o "$work/release.so" "$work/library.c" \
		-Wl,-soname,libchainpmu.so.1,--version-script="$work/versions"
	cc -o "$work/program" -x c - -x none "$work/release.so" -Wl,-z,lazy <<-EOF
		#include <stdio.h>
		$(printf 'void %s(void);\n' "${@:2}")
		int main(int argc, char **argv)
		{
			if (argc > 1) { $(printf '%s(); ' "${@:2}") }
			return puts("ran") < 0;
		}
	EOF
}

link_to_release CHAINPMU_1.1 \
	chainpmu_{open,close,start,stop,reset,read,read_first,reads_directly,error} \
	chainpmu_profile_{open,close,report} chainpmu_region_{enter,leave}
LD_BIND_NOW=1 "$work/program"

# event_set::~event_set(), which every program with a counter calls.
link_to_release CHAINPMU_1 _ZN8chainpmu9event_setD1Ev
if output=$("$work/program" 2>&1) || [[ $output != *"version \`CHAINPMU_1' not found"* ]]; then
	echo "error: the loader has not refused a C++ program of release 0.1.0: $output" >&2
	exit 1
fi
