#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the selftests, or just SUITES, on this arm64 machine and its running kernel.
# Only with HOTPLUG=1 do they take CPUs offline.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

module=$("$top/scripts/build/module.sh" host)
selftests=$("$top/scripts/build/selftests.sh")
directory=$build/host-selftests log=$build/logs/host.log
read -ra suites <<<"${SUITES-}"

mkdir -p "$directory" "$build/logs"
cp "$selftests"/* "$module" "$directory"
if needs_library "$selftests" "${suites[@]}"; then
	library_tests=$("$top/scripts/build/arm64-userspace.sh")/tests
	cp -RL "$library_tests"/* "$directory"
fi

status=0
# sudo drops the environment.
as_root env HOTPLUG="${HOTPLUG-}" SEED="${SEED-}" "$directory/run.sh" "${suites[@]}" |
	tee "$log" || status=1

# What a real machine lacks is not known here, so only a missing PMU makes a skip a failure.
read -r passed failed skipped < <(awk -v has=pmu -f "$top/selftests/boards/judge.awk" "$log")
echo "selftests: $passed passed, $failed failed, $skipped skipped"
((status == 0 && failed == 0))
