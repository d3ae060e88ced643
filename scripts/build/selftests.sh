#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Builds the selftests, and prints the folder that holds them.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

harness=${KSELFTEST_DIR:-$("$top/scripts/fetch.sh" tools)/tools/testing/selftests}
[[ -f $harness/kselftest_harness.h ]] || die "KSELFTEST_DIR: $harness has no kselftest_harness.h"
[[ $(uname -m) != aarch64 ]] || cross_compile=
# Whoever brings the harness may have no Debian to get PAPI from.
papi=
[[ ${KSELFTEST_DIR-} ]] || papi=$("$top/scripts/fetch.sh" papi)

lock "$build/selftests.lock"
progress "Building the selftests"
quietly make -j"$(nproc)" -C "$top/selftests" OUTPUT="$build/selftests" \
	KSELFTEST_DIR="$(realpath "$harness")" CROSS_COMPILE="$cross_compile" PAPI_DIR="$papi"
echo "$build/selftests"
