#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Evaluates every metric of Linux 7.3. The unit tests do those of 6.12, which need no whole source.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

chainpmu=$(optimised_command)
"$top/userspace/tests/catalogue/kernel_metrics.pl" "$chainpmu" 7.3 502
