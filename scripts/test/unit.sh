#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Builds and runs the GoogleTest suites on this machine.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

progress "Building the unit tests"
configure_userspace -DCHAINPMU_WERROR=ON
quietly cmake --build "$build/userspace" --parallel "$(nproc)" --target host_tests

progress "Running the unit tests"
ctest --test-dir "$build/userspace" --parallel "$(nproc)" --no-tests=error --output-on-failure |
	grep -v -e '^ *Start ' -e ' Passed '
