#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Empties the cache, so that the next run gets Debian's current packages.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

for kernel in "${kernels[@]}"; do
	describe_kernel "$kernel"
	[[ ! ${kernel_is[debian_suite]} ]] || rm -rf "$cache/apt-${kernel_is[debian_suite]}"
done
# By name, since CACHE_DIR may hold other things too.
rm -rf "$cache"/{apt,apt-trixie,own-tables,lock,incomplete,scratch} \
	"$cache"/{kernel,source,perf,excerpts,tables}-[0-9].*.[0-9]* \
	"$cache"/{qemu,busybox,kmod,gtest,libdw,papi,uefi,keyring,stress-ng,node-exporter,setpriv,system}.[0-9]* \
	"$cache"/{host-perf,profiled}.[0-9]*
