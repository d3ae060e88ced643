#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Shows that layers.pl passes a small tree that keeps to layers.conf, and finds each planted fault.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
driver=drivers/perf/chainpmu

# usage: add FILE [TEXT]; TEXT follows an #include.
add() {
	mkdir -p "${1%/*}"
	echo "${2:+#include $2}" >>"$1"
}

check() {
	find drivers selftests uapi userspace -type f \
		-exec "$top/scripts/test/layers.pl" "$top/scripts/test/layers.conf" {} + 2>&1
}

plant_sound_tree() {
	rm -rf drivers selftests uapi userspace
	add uapi/linux/chainpmu.h
	add "$driver/core/hw.h" '<linux/chainpmu.h>'
	add "$driver/intree/intree.h" '"core/hw.h"'
	add "$driver/cpu.h" '"core/hw.h"'
	add "$driver/gate.h" '"cpu.h"'
	add "$driver/event.h" '"gate.h"'
	add "$driver/event.c" '"event.h"'
	add selftests/lib/events.h '<linux/chainpmu.h>'
	add selftests/stress/crew.h '"events.h"'
	add selftests/stress/main.c $'"crew.h"\nvoid fail(void)\n{ watch(); }'
	add userspace/include/chainpmu/count.hpp
	add userspace/support/text.hpp
	add userspace/lib/machine/machine.hpp '"support/text.hpp"'
	add userspace/lib/resolve/names.hpp '"machine/machine.hpp"'
	add userspace/cli/frame/command.hpp '"support/text.hpp"'
	add userspace/cli/measure/runner.hpp '"machine/machine.hpp"'
	add userspace/cli/stat/report.hpp '"measure/runner.hpp"'
	add userspace/cli/main.cpp '"stat/report.hpp"'
	add userspace/cli/main.cpp '<chainpmu/count.hpp>'
}

# usage: must_find MESSAGE FILE [TEXT]
must_find() {
	local output

	plant_sound_tree
	add "${@:2}"
	if output=$(check) || [[ $output != *"$1"* ]]; then
		die "layers.pl did not say '$1' of ${*:2}, but '$output'"
	fi
}

plant_sound_tree
quietly check
must_find "modules form a cycle: $driver/cpu $driver/event $driver/gate" "$driver/cpu.c" '"event.h"'
must_find 'folders form a cycle: selftests/lib selftests/stress' selftests/lib/ring.c '"crew.h"'
must_find "$driver is not below $driver/core" "$driver/core/pace.c" '"../cpu.h"'
must_find "$driver/intree is not below $driver/state" "$driver/state/cpu.c" '"intree/intree.h"'
must_find "$driver/core is not below selftests" selftests/wrap_test.c '"core/hw.h"'
must_find 'include is not below userspace/support' userspace/support/text.cpp '<chainpmu/count.hpp>'
must_find 'resolve is not below userspace/lib/formats' userspace/lib/formats/a.cpp '"resolve/names.hpp"'
must_find 'cli/stat is not below userspace/cli/new' userspace/cli/new/command.cpp '"stat/report.hpp"'
must_find 'cli/stat is not below userspace/cli/measure' userspace/cli/measure/a.cpp '"stat/report.hpp"'
must_find 'machine is not below userspace/cli/frame' userspace/cli/frame/a.cpp '"machine/machine.hpp"'
must_find 'names.hpp, which is private to userspace/lib' userspace/cli/stat/a.cpp '"resolve/names.hpp"'
must_find 'is in no layer' userspace/lib/stray.cpp
must_find 'watch.c calls fail() of' selftests/stress/watch.c $'"crew.h"\nvoid watch(void)\n{ fail(); }'
