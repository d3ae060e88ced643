#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make check-kernel": builds the module against KDIR with warnings as errors, and says what it can
# do there. With IMAGE it also runs the selftests, on BOARD or on four boards.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

tree=$(realpath -m -- "$KDIR")
config=$tree/include/config/auto.conf
[[ -f $config ]] || die "KDIR: '$KDIR' is not a prepared kernel tree: run 'make modules_prepare' in it"
[[ ! ${IMAGE-} || -f $IMAGE ]] || die "IMAGE: there is no file '$IMAGE': name the tree's arch/arm64/boot/Image"

is_set() {
	grep -qx "CONFIG_$1=y" "$config"
}

for option in ARM64 MODULES PERF_EVENTS; do
	is_set "$option" || die "this kernel lacks CONFIG_$option: turn it on, and prepare the tree again"
done

export GIVEN_KERNEL=$build/given-kernel
lock "$GIVEN_KERNEL.lock"
rm -rf "$GIVEN_KERNEL" "$build/module-given"
mkdir -p "$GIVEN_KERNEL"
ln -s "$tree" "$GIVEN_KERNEL/headers"

# A tree that is only prepared does not know what the kernel exports.
[[ -s $tree/Module.symvers ]] || export KBUILD_MODPOST_WARN=1
# W=1 also runs the tree's kernel-doc, which in Rockchip's is broken.
module=$("$top/scripts/build/module.sh" given cmd_checkdoc=:)

probed() {
	grep -qx "#define HAVE_$1" "${module%/*}/drivers/perf/chainpmu/probed.h"
}

lacking=()

# usage: holds CONDITION...; each is a function above and its argument, perhaps after a "!".
holds() {
	while (($#)); do
		if [[ $1 == '!' ]]; then
			! "$2" "$3" || return
			shift
		else
			"$1" "$2" || return
		fi
		shift 2
	done
}

# usage: report DESCRIPTION 'FEATURE...' CONDITION...; with the features' names in kernels.conf.
report() {
	if holds "${@:3}"; then
		echo "yes  $1"
	else
		echo "no   $1"
		lacking+=("$2")
	fi
}

driver=HW_PERF_EVENTS
! probed ARM_PMUV3_H || driver=ARM_PMUV3

echo "chainpmu builds without a warning for Linux $(<"$tree/include/config/kernel.release")"
[[ ! ${KBUILD_MODPOST_WARN-} ]] || echo "The tree has no Module.symvers, so no symbol was checked"
report "the kernel has a PMU driver of its own" pmu-driver is_set "$driver"
report "it loads beside that driver on PMUv3p9" '' ! probed PMUACR
report "direct reads by libperf and PAPI, and not just by libchainpmu" standard-reads \
	probed USER_READ_CNT is_set "$driver"
report "rmmod" unloadable-module is_set MODULE_UNLOAD
report "rmmod after counting a task" unload-after-tasks is_set MODULE_UNLOAD probed PMU_CONTEXT
report "short first turns for multiplexed events" 'own-rotation pauses-every-cluster' probed PMU_CONTEXT
report "BPF programs" bpf is_set BPF_EVENTS
report "sigtrap" 'sigtrap inherit-thread' probed ATTR_SIGTRAP is_set EVENT_TRACING
report "exclude_guest and exclude_host" guests is_set KVM is_set TRACEPOINTS
report "the cause of a refusal, by dynamic debug" dynamic-debug is_set DYNAMIC_DEBUG
echo "The module is $module"

[[ ${IMAGE-} ]] || exit 0
is_set PREEMPTION || lacking+=(preemption)
is_set SECURITY_PERF_EVENTS_RESTRICT || lacking+=(barred-users)
cp -- "$IMAGE" "$GIVEN_KERNEL/Image"
read -ra chosen <<<"${BOARD:-stock no-node dead-irq owner}"
GIVEN_MODULE=$module GIVEN_KERNEL_LACKS=${lacking[*]} \
	"$top/selftests/boards/test.sh" "${chosen[@]/%/:given}"
