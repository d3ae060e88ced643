#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a new Debian on the build machine: a clone is installed, run and tested, with no settings.

# shellcheck source=selftests/packages/user.sh
. /mnt/user.sh

clone
as_user 'make install'
prints '[0-9]+ +page-faults' chainpmu stat -e page-faults -- true
# Only the vendor's table has this event, and only our own metrics have that one.
prints '^config +0xc0$' as_user 'chainpmu events show --cpu 0x410fd034 ext_mem_req'
prints '^  formula ' as_user 'chainpmu events metrics --cpu 0x410fd034 load_miss_stall'

follow_the_manual

as_user 'make uninstall'
nothing_left_in /usr/local
