#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: probes.sh CHECK...
# The module's probes must find the same in a kernel however its compiler is called, and must
# tell apart changes that a vendor's kernel can take separately.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$top"/{Kbuild,dkms.conf,drivers,uapi} "$work"
driver=drivers/perf/chainpmu

# usage: findings TREE MAKE_ARGUMENT...; compiles the file that relies most on them.
findings() {
	rm -f "$work/$driver"/{probed.h,kernel/unload.o}
	quietly make -C "$1" M="$work" ARCH=arm64 CROSS_COMPILE="$cross_compile" KCFLAGS=-Werror \
		"${@:2}" "$driver/kernel/unload.o" || return
	sed 1d "$work/$driver/probed.h"
}

# usage: usual_findings KERNEL
usual_findings() {
	local module

	module=$("$top/scripts/build/module.sh" "$1") || return
	sed 1d "${module%/*}/$driver/probed.h"
}

# usage: expect_findings EXPECTED TREE MAKE_ARGUMENT...
expect_findings() {
	local found

	found=$(findings "${@:2}") && diff <(echo "$1") - <<<"$found"
}

debian=$("$top/scripts/fetch.sh" kernel 6.12)/headers
usual=$(usual_findings 6.12)

# As Rockchip's does: diagnostics go to standard output, and a warning is an error.
check_wrapper() {
	install /dev/stdin "$work/wrapper" <<-'EOF'
		#!/bin/bash
		exec 3>&1
		said=$("$@" 2>&1 >&3)
		status=$?
		[[ ! $said ]] || echo "$said"
		[[ $said != *warning:* ]] && exit $status
	EOF
	expect_findings "$usual" "$debian" CC="$work/wrapper ${cross_compile}gcc"
}

# The second time, its cache answers.
check_ccache() {
	local -x CCACHE_DIR=$work/ccache

	expect_findings "$usual" "$debian" CC="ccache ${cross_compile}gcc" &&
		expect_findings "$usual" "$debian" CC="ccache ${cross_compile}gcc"
}

# Debian's headers are configured for GCC, so this prepares a tree of its own.
check_llvm() {
	local gcc tree expected

	gcc=$("$top/scripts/fetch.sh" kernel 7.3) && tree=$("$top/scripts/fetch.sh" source 7.3) &&
		expected=$(usual_findings 7.3) || return
	local -x PATH=/usr/lib/llvm-22/bin:$PATH LLVM=1
	mkdir "$work/llvm"
	cp "$gcc/headers/.config" "$work/llvm"
	quietly make -j"$(nproc)" -C "$tree" O="$work/llvm" ARCH=arm64 olddefconfig modules_prepare &&
		KDIR=$work/llvm IMAGE='' "$top/scripts/check-kernel.sh" &&
		sed 1d "$build/module-given/$driver/probed.h" | diff <(echo "$expected") -
}

# A kernel that has moved pmu_disable_count, and still has each CPU's context in place.
check_backport() {
	local header

	header=$(echo "$debian"/../../../usr/src/linux-headers-*-common/include/linux/perf_event.h)
	mkdir -p "$work/backport/linux"
	sed -E '/cpu_pmu_context;/s/\*([^*]*)\*/*\1/' "$header" >"$work/backport/linux/perf_event.h"
	grep -q CPU_CONTEXT_POINTERS <<<"$usual" &&
		expect_findings "$(grep -v CPU_CONTEXT_POINTERS <<<"$usual")" "$debian" \
			CC="${cross_compile}gcc -I$work/backport"
}

failed=()
for check; do
	progress "Probing with $check"
	"check_$check" || failed+=("$check")
done
echo "probes: $(($# - ${#failed[@]})) passed, ${#failed[@]} failed"
((${#failed[@]} == 0)) || die "these checks failed: ${failed[*]}"
