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
	"$top/scripts/build/check-headers.sh" "$headers"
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
make=(make -j"$(jobs_of 200)" -C "$headers" M="$directory" "${options[@]}" "${@:2}" modules)
# On a board it takes minutes, so each file is shown.
if [[ $kernel == host ]]; then "${make[@]}" >&2; else quietly "${make[@]}"; fi
echo "$directory/chainpmu.ko"
