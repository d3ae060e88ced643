#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: the module from a clone, run in place and then installed.

# shellcheck source=selftests/packages/checks.sh
. /mnt/checks.sh

clone
perf_has_no_cycles
prints '^[1-9][0-9]{4,},,cycles' make run BOARD=host CMD='perf stat -x, -e cycles true'
rmmod chainpmu

make install-module
module_loads_and_counts

modprobe -r chainpmu
make clean
make uninstall
module_is_gone
nothing_left_in /usr
