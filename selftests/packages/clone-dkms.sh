#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: the module from a clone, through DKMS.

# shellcheck source=selftests/packages/checks.sh
. /mnt/checks.sh

clone
make install-dkms
prints '^chainpmu/.*: installed' dkms status -k "$(uname -r)"
module_loads_and_counts

modprobe -r chainpmu
make uninstall
module_is_gone
nothing_left_in /usr /var/lib/dkms
