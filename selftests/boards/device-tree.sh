# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What edit_tree in boards.conf can name. Each is given a device tree and the CPUs' numbers.

# usage: name_interrupts NODE DTB CPU...; gives a PMU, on each CPU, an SPI that nothing raises,
# unless first_spi is set.
name_interrupts() {
	local node=$1 tree=$2 interrupts=() affinity=() id

	for id in "${@:3}"; do
		interrupts+=(0 $((${first_spi:-200} + id)) 4)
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

# Those that route-to-spis.c has KVM raise.
name_true_spis() {
	first_spi=10 name_interrupts /pmu "$@"
}

swap_true_spis() {
	name_true_spis "$@"
	fdtput "$1" /pmu interrupts 0 11 4 0 10 4
}

# As a tree that was compiled for overlays has labels.
remove_pmu_node_and_label_cpus() {
	local id

	remove_pmu_node "$1"
	fdtput -c "$1" /__symbols__
	for id in "${@:2}"; do
		fdtput -ts "$1" /__symbols__ "cpu$id" "/cpus/cpu@$id"
	done
}

disable_pmu_node() {
	break_interrupts "$@"
	fdtput -ts "$1" /pmu status disabled
}

give_line_to_another_device() {
	fdtput -d "$1" /pmu interrupts
	fdtput -c "$1" /stranger
	fdtput "$1" /stranger interrupts 1 7 4
}

cover_first_cpu_only() {
	name_interrupts /pmu "$1" 0
}

share_one_interrupt() {
	fdtput "$1" /pmu interrupts 0 200 4
}

remove_interrupts() {
	fdtput -d "$1" /pmu interrupts
}

# Gives the in-tree driver a second PMU, as on big.LITTLE. The cores stay of one type.
split_into_clusters() {
	name_interrupts /pmu "$1" 0
	(($# > 2)) || return 0
	fdtput -c "$1" /pmu-big
	fdtput -ts "$1" /pmu-big compatible arm,cortex-a72-pmu
	name_interrupts /pmu-big "$1" "${@:3}"
}

# The in-tree driver does not know the second PMU's name.
partition_interrupt() {
	local partitions=/intc@8000000/ppi-partitions node cells id

	# A partition is a fourth cell in every interrupt.
	for node in $(fdtget -l "$1" /); do
		case $node in
		pcie* | virtio_mmio*) fdtput -r "$1" "/$node" ;;
		*)
			cells=$(fdtget -d '' "$1" "/$node" interrupts | sed -E 's/([0-9]+ ){2}[0-9]+/& 0/g')
			# shellcheck disable=SC2086 # one word for each cell
			[[ ! $cells ]] || fdtput "$1" "/$node" interrupts $cells
			;;
		esac
	done
	fdtput "$1" "${partitions%/*}" '#interrupt-cells' 4

	for id in "${@:2}"; do
		fdtput -cp "$1" "$partitions/interrupt-partition-$id"
		fdtput "$1" "$partitions/interrupt-partition-$id" phandle $((1000 + id))
		fdtput "$1" "$partitions/interrupt-partition-$id" affinity \
			"$(fdtget "$1" "/cpus/cpu@$id" phandle)"

		node=/pmu
		if ((id)); then
			node=/pmu-$id
			fdtput -c "$1" "$node"
			fdtput -ts "$1" "$node" compatible apm,potenza-pmu
		fi
		fdtput "$1" "$node" interrupts 1 7 4 $((1000 + id))
	done
}

# As old firmware describes a core that has MPIDR.MT set, and one thread.
add_lone_threads() {
	local core id

	fdtput -r "$1" /cpus/cpu-map
	for id in "${@:2}"; do
		core=/cpus/cpu-map/cluster0/core$id/thread0
		fdtput -cp "$1" "$core"
		fdtput "$1" "$core" cpu "$(fdtget "$1" "/cpus/cpu@$id" phandle)"
	done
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

power_down_with_broken_interrupts() {
	add_power_down_state "$@"
	break_interrupts "$@"
}
