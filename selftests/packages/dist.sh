#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian with no C++ compiler: the archive, where it is unpacked and then installed.

# shellcheck source=selftests/packages/user.sh
. /mnt/user.sh

rm /usr/bin/*++* /usr/lib/gcc/*/*/cc1plus
apt-get -q update
apt-get -q install dkms
cp /mnt/chainpmu-*.tar.gz /home/user
perf_has_no_cycles

follow_the_manual
prints '^chainpmu/.*: installed' dkms status -k "$(uname -r)"
one_module_is_installed
rmmod chainpmu
module_loads_and_counts
command_works

# The command alone, with no tables anywhere.
mv /usr/local/bin/chainpmu /home/user
rm -r /usr/local/share/chainpmu
sysctl kernel.perf_event_paranoid=2
prints '^  formula ' as_user './chainpmu events metrics load_miss_stall'
# It has found the metrics for stalls, which the emulator does not count.
prints '^No breakdown: every stall event read 0' as_user './chainpmu why --rerun sha256sum /bin/sh'
