#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: a clone is run in place, tested and then installed, with everything compiled there.

# shellcheck source=selftests/packages/user.sh
. /mnt/user.sh

clone
# The board has no network to get the harness and the tables from. Optimising would take an hour.
user_settings='KSELFTEST_DIR=/mnt/selftests TABLES_DIR=/mnt/arch CMAKE_TOOLCHAIN_FILE=/mnt/quick-build.cmake'
as_user 'mkdir -p ~/linux/tools/testing && ln -s /mnt/selftests ~/linux/tools/testing'
as_user 'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -outform DER -out certificate.der'

perf_has_no_cycles
prints '^[1-9][0-9]{4,},,cycles' as_user "make run BOARD=host CMD='perf stat -x, -e cycles true'"
rmmod chainpmu

prints '^selftests: [1-9][0-9]+ passed, 0 failed' as_user "make test BOARD=host \
	SUITES='load_test.sh perf_test.sh count_test direct_test sample_test wrap_test'"
rmmod chainpmu

follow_the_manual
printed_by run_kselftest | grep '^ok 1 selftests: chainpmu: run.sh$'
test -s /usr/local/share/man/man1/chainpmu.1
rmmod chainpmu

module_loads_and_counts
command_works
example_counts userspace/examples/measure.cpp

modprobe -r chainpmu
as_user 'make clean uninstall'
module_is_gone
nothing_left_in /usr
