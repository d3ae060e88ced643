#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: module.sh KERNEL | host
# Builds chainpmu.ko for a kernel, and prints its path. The host's is the running one, or KDIR.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

kernel=$1
options=()
if [[ $kernel == host ]]; then
	headers=${KDIR:-/lib/modules/$(uname -r)/build}
	[[ -d $headers ]] || die "$headers is missing: install the running kernel's headers"
else
	headers=$("$top/scripts/fetch.sh" kernel "$kernel")/headers
	# Debug information takes a fifth of the time. KCFLAGS=-g brings it back.
	options=(ARCH=arm64 "CROSS_COMPILE=$cross_compile" W=1 "KCFLAGS=-Werror -g0 ${KCFLAGS-}")
fi

# Kbuild writes beside the sources, so each kernel gets its own links to them.
directory=$build/module-$kernel
lock "$directory.lock"
mkdir -p "$directory"
find "$directory" -type l -delete
module_sources | while read -r file; do
	mkdir -p "$directory/$(dirname "$file")"
	ln -s "$top/$file" "$directory/$file"
done

progress "Building chainpmu.ko for Linux $kernel"
quietly make -j"$(nproc)" -C "$headers" M="$directory" "${options[@]}" "${@:2}" modules
echo "$directory/chainpmu.ko"
