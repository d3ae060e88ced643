#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Empties the cache, so that the next run gets Debian's current packages.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

# By name, since CACHE_DIR may hold other things too.
rm -rf "$cache"/{apt,apt-bullseye,apt-trixie-backports,lock,incomplete,scratch} \
	"$cache"/{kernel,source,perf,tables}-[0-9].*.[0-9]* \
	"$cache"/{qemu,busybox,kmod,gtest,tools,kselftest-runner,stress-ng,node-exporter,system}.[0-9]*
