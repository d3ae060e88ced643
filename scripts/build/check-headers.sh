#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: check-headers.sh KDIR
# Says why this machine cannot build the module against those headers, where make would only say
# "No such file or directory" or "Exec format error". It needs no other file of ours.

headers=$1

refuse() {
	echo "error: $*" >&2
	exit 1
}

if [ -z "${CROSS_COMPILE-}" ] && [ "$(getconf LONG_BIT)" = 32 ]; then
	refuse "a 32-bit system cannot build a module for an arm64 kernel: install the 64-bit system," \
		"or build on another machine with CROSS_COMPILE and KDIR."
fi

if [ ! -f "$headers/Makefile" ] || [ ! -f "$headers/include/config/auto.conf" ]; then
	package=linux-headers-$(uname -r)
	! command -v dnf >/dev/null || package=kernel-devel-$(uname -r)
	refuse "the kernel's headers are not in $headers: install $package or your vendor's package" \
		"of them, or set KDIR to a kernel tree that has had 'make modules_prepare'."
fi

grep -qx CONFIG_ARM64=y "$headers/include/config/auto.conf" ||
	refuse "the headers in $headers are not an arm64 kernel's: build on the board, or set KDIR" \
		"and CROSS_COMPILE for it."

# A vendor that cross-compiles its kernel often packs the build machine's tools with the headers.
"$headers/scripts/basic/fixdep" 2>&1 | grep -q 'Usage: fixdep' ||
	refuse "the headers' tool scripts/basic/fixdep does not run on this machine: rebuild their tools with" \
		"'sudo make -C $headers scripts && sudo make -C $headers M=scripts/mod'."
