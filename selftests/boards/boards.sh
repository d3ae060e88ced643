# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The emulated boards. Documentation/testing.md says what each one proves.

boards=(stock no-node dead-irq partial clusters owner dead-irq-owner idle idle-owner pmuv3p5
	pmuv3p5-owner no-pmu nvhe vhe kvm kvm-owner)

# usage: name_interrupts NODE DTB CPU...; gives a PMU, on each CPU, an SPI that nothing raises.
name_interrupts() {
	local node=$1 tree=$2 interrupts=() affinity=() id

	for id in "${@:3}"; do
		interrupts+=(0 $((200 + id)) 4)
		affinity+=("$(fdtget "$tree" "/cpus/cpu@$id" phandle)")
	done
	fdtput "$tree" "$node" interrupts "${interrupts[@]}"
	fdtput "$tree" "$node" interrupt-affinity "${affinity[@]}"
}

remove_pmu_node() {
	fdtput -r "$1" /pmu
}

break_interrupts() {
	name_interrupts /pmu "$@"
}

cover_first_cpu_only() {
	name_interrupts /pmu "$1" 0
}

# Gives the in-tree driver a second PMU, as on big.LITTLE. The cores stay of one type.
split_into_clusters() {
	name_interrupts /pmu "$1" 0
	(($# > 2)) || return 0
	fdtput -c "$1" /pmu-big
	fdtput -ts "$1" /pmu-big compatible arm,cortex-a72-pmu
	name_interrupts /pmu-big "$1" "${@:3}"
}

add_power_down_state() {
	local state=/cpus/idle-states/power-down phandle=1000 id

	fdtput -cp "$1" "$state"
	fdtput -ts "$1" /cpus/idle-states entry-method psci
	fdtput -ts "$1" "$state" compatible arm,idle-state
	fdtput -tx "$1" "$state" arm,psci-suspend-param 10000
	fdtput "$1" "$state" entry-latency-us 10
	fdtput "$1" "$state" exit-latency-us 10
	fdtput "$1" "$state" min-residency-us 100
	fdtput "$1" "$state" phandle "$phandle"
	for id in "${@:2}"; do
		fdtput -ts "$1" "/cpus/cpu@$id" enable-method psci
		fdtput "$1" "/cpus/cpu@$id" cpu-idle-states "$phandle"
	done
}

# Sets these for the board $1:
#   machine, cpu, cmdline   for QEMU and the kernel under test
#   edit_tree               a function that changes the device tree, given it and the CPUs' numbers
#   nested                  true if the kernel under test is a KVM guest
#   ownership               what caps/ownership must say
#   has                     what selftests may need; a skip for lack of one of these is a failure
describe_board() {
	local unbound=initcall_blacklist=armv8_pmu_driver_init
	local el2=virt,virtualization=on,gic-version=3

	machine=virt cpu=cortex-a53 cmdline='' edit_tree='' nested=false ownership=shared
	has=(pmu 32-bit-counters)

	case $1 in
	stock) has+=(in-tree-interrupt) ;;
	no-node) edit_tree=remove_pmu_node ownership=owner ;;
	dead-irq) edit_tree=break_interrupts ;;
	partial) edit_tree=cover_first_cpu_only ownership=mixed ;;
	clusters) edit_tree=split_into_clusters has+=(clusters) ;;
	owner) cmdline=$unbound ownership=owner has+=(own-interrupt) ;;
	dead-irq-owner) edit_tree=break_interrupts cmdline=$unbound ownership=owner has+=(dead-interrupt) ;;
	idle) edit_tree=add_power_down_state has+=(power-down in-tree-interrupt) ;;
	idle-owner) edit_tree=add_power_down_state cmdline=$unbound ownership=owner has+=(power-down own-interrupt) ;;
	pmuv3p5) cpu=max,pauth=off,sve=off has=(pmu in-tree-interrupt) ;;
	pmuv3p5-owner) cpu=max,pauth=off,sve=off cmdline=$unbound ownership=owner has=(pmu own-interrupt) ;;
	no-pmu) cpu=cortex-a53,pmu=off ownership='' has=(no-pmu) ;;
	nvhe) machine=$el2 has+=(kvm in-tree-interrupt) ;;
	vhe) machine=$el2 cpu=cortex-a76 has+=(kvm in-tree-interrupt) ;;
	kvm) machine=$el2 nested=true has+=(chaining in-tree-interrupt) ;;
	kvm-owner) machine=$el2 nested=true cmdline=$unbound ownership=owner has+=(chaining own-interrupt) ;;
	*) die "there is no board '$1': choose from ${boards[*]} host" ;;
	esac

	[[ ${has[*]} == *own-interrupt* || ! $ownership ]] || has+=(sampling-timer)
	case $ownership in
	owner) has+=(no-in-tree) ;;
	shared | mixed) has+=(in-tree) ;;
	esac
}
