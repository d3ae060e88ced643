#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: a clone is run in place, tested and then installed, with everything compiled there.

# shellcheck source=selftests/packages/checks.sh
. /mnt/checks.sh

clone
perf_has_no_cycles
prints '^[1-9][0-9]{4,},,cycles' make run BOARD=host CMD='perf stat -x, -e cycles true'
rmmod chainpmu

# The board has no network to get the harness and the tables from.
prints '^selftests: [1-9][0-9]+ passed, 0 failed' make test BOARD=host KSELFTEST_DIR=/mnt/selftests \
	SUITES='load_test.sh perf_test.sh count_test direct_test sample_test wrap_test'
rmmod chainpmu

# The manual's recipe, on a system that has no sudo and nobody to answer apt.
recipe=$(selftests/manual/extract.sh sh Install)
echo 'APT::Get::Assume-Yes "true";' >/etc/apt/apt.conf.d/90yes
# Optimising, or reading the headers again for each file, would take hours under emulation.
CMAKE_TOOLCHAIN_FILE=/mnt/quick-build.cmake TABLES_DIR=/mnt/arch \
	sh -exc "$(echo "$recipe" | sed 's/^sudo //')"
test -s /usr/local/share/man/man1/chainpmu.1

module_loads_and_counts
command_works
example_counts userspace/examples/measure.cpp

modprobe -r chainpmu
make clean
make uninstall
module_is_gone
nothing_left_in /usr
