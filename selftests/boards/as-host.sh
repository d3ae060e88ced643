# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# usage: as-host.sh SUITE...
# The job of a board with two CPUs that stands for a user's machine. The tests are told nothing
# about it, and must take no CPU offline until HOTPLUG=1 asks for that.

set -e
cpus=/sys/devices/system/cpu

# usage: expect_departures OPERATOR NUMBER; of the times that firmware has turned a CPU off.
expect_departures() {
	departures=$(dmesg | grep -c 'psci: CPU[0-9]* killed' || :)
	echo "A CPU has gone offline $departures times, and that should be $*"
	test "$departures" "$@"
}

# A CPU that the user has taken offline is not borrowed.
echo 0 >$cpus/cpu1/online
./run.sh "$@"
expect_departures -eq 1

# Under -icount each CPU now counts the other's instructions, so the results are not judged.
echo 1 >$cpus/cpu1/online
./run.sh "$@" power_test >/tmp/results || :
expect_departures -eq 1
test "$(grep -cE '^(not )?ok' /tmp/results)" = $(($# + 1))
grep -q 'SKIP needs HOTPLUG=1$' /tmp/results
grep -q 'To run them: .*HOTPLUG=1' /tmp/results

HOTPLUG=1 ./run.sh power_test
expect_departures -gt 1
test "$(cat $cpus/online)" = 0-1
