#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: "make install" from a clone, with everything compiled there.

# shellcheck source=selftests/packages/checks.sh
. /mnt/checks.sh

clone
apt-get -q update
apt-get -q install -y pkgconf
# The board has no network to get the tables from, and optimising would triple the time.
CMAKE_BUILD_TYPE=None make install TABLES_DIR=/mnt/arch
test -s /usr/local/share/man/man1/chainpmu.1

module_loads_and_counts
command_works
example_counts userspace/examples/measure.cpp

modprobe -r chainpmu
make uninstall
module_is_gone
nothing_left_in /usr
