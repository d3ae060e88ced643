#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: the module from a clone, installed plainly and then given to DKMS.

# shellcheck source=selftests/packages/user.sh
. /mnt/user.sh

clone
as_user 'make install-module'
one_module_is_installed

follow_the_manual
prints '^chainpmu/.*: installed' dkms status -k "$(uname -r)"
one_module_is_installed
prints 'Leaving the module to DKMS' as_user 'make install-module'
one_module_is_installed
module_loads_and_counts

modprobe -r chainpmu
as_user 'make uninstall'
module_is_gone
nothing_left_in /usr /var/lib/dkms
