#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: stress.sh [--short]
# Runs the stress scenarios, one board at a time. SEED, SCENARIOS, BOARD, KERNEL
# and ICOUNT are as Documentation/development/stress.md says. The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

# In the order in which they run. Those up to "unload" need a module that has never counted a task.
full_sizes=(failed_allocations=1 failed_registrations=1 reload=200 load_offline=10 leftovers=4
	unload=2 hotplug=100 idle=30 suspend=5 hibernate=1 in_tree_sampling=50 exhaustion=24 user_access=30
	rival_module=3 long_stall=1 guest=100 random_calls=1000000 many_events=10000 many_tasks=1000
	leaks=1)

# BOARD KERNEL SCENARIO[=SIZE]...
full_plan=(
	'stock 6.12 failed_registrations reload load_offline unload hotplug suspend hibernate
		in_tree_sampling exhaustion user_access rival_module random_calls=500000 many_events
		many_tasks leftovers long_stall'
	'owner 6.12 failed_registrations reload=50 load_offline=5 hotplug=40 suspend=2 hibernate
		exhaustion=8 user_access=10 rival_module random_calls=250000'
	'stock 6.1 reload=50 load_offline=3 unload hotplug=40 suspend=2 in_tree_sampling=20
		exhaustion=8 user_access random_calls=150000 many_events'
	'partial 6.12 reload=20 load_offline=5 hotplug=40 in_tree_sampling=10 exhaustion=8
		user_access=10 random_calls=20000'
	'idle 6.12 reload=20 idle suspend=3 hotplug=20'
	'idle-owner 6.12 reload=20 idle suspend=3 hotplug=20'
	'dead-irq 6.12 reload=50 load_offline=2 unload=1 hotplug=20 random_calls=30000'
	'dead-irq-no-line 6.12 reload=20 load_offline=2 hotplug=20 suspend=1 random_calls=30000'
	'nvhe 6.12 guest'
	'vhe 6.12 guest'
	'vhe 6.1 guest=50'
	'vhe-no-node 7.3 reload=5 user_access=5 rival_module'
	'mixed 6.12 load_offline=2 hotplug=20 user_access=5 random_calls=20000'
	'kvm 7.3 reload=2 exhaustion=2 user_access=2 random_calls=1000'
	'dead-irq 7.3 reload=20 unload=1 hotplug=10 suspend=1 exhaustion=4 random_calls=10000 leaks'
	'idle-dead-irq 7.3 failed_allocations reload=10 load_offline=2 hotplug=10 idle=3 in_tree_sampling=5'
	'dead-irq-no-line 7.3 reload=10 load_offline=2 hotplug=10 suspend=1 random_calls=10000'
	'disabled-node 7.3 reload=10 load_offline=2 hotplug=10 leaks'
	'stock 7.3 failed_allocations failed_registrations reload=20 load_offline=2 unload=1 hotplug=20
		suspend=1 in_tree_sampling=10 exhaustion=8 user_access=5 random_calls=30000 leaks
		rival_module long_stall'
	'idle-owner 7.3 failed_allocations failed_registrations reload=20 load_offline=2 hotplug=20
		idle=5 suspend=1 user_access=5 random_calls=30000 leaks'
	'stock 6.12-debug reload=20 unload hotplug=20 random_calls=30000'
	'partial 5.10 reload=20 load_offline=2 unload=1 hotplug=20 in_tree_sampling=10 exhaustion=8
		user_access=5 rival_module random_calls=30000'
)

short_plan=(
	'vhe 6.12 reload=4 load_offline=1 unload=1 hotplug=5 in_tree_sampling=2 exhaustion=2
		user_access=2 rival_module=1 guest=3 random_calls=5000 leftovers=1 long_stall'
	'idle-owner 6.12 failed_registrations reload=4 unload=1 hotplug=5 idle=2 suspend=1
		rival_module=1 random_calls=5000 leftovers=1'
)

# usage: size_among NAME SCENARIO[=SIZE]...; fails if NAME is not among them, and prints any size.
size_among() {
	local entry

	for entry in "${@:2}"; do
		[[ ${entry%=*} == "$1" ]] || continue
		[[ $entry != *=* ]] || echo "${entry#*=}"
		return 0
	done
	return 1
}

# usage: can_run SCENARIO, after describe_board and describe_kernel.
can_run() {
	case $1 in
	failed_allocations) has fault-injection ;;
	hibernate) has hibernation ;;
	idle) has power-down ;;
	in_tree_sampling) has in-tree && has interrupt && has pmu-driver ;;
	leaks) has kmemleak && has unload-after-tasks ;;
	guest) has kvm && has guests && has in-tree ;;
	esac
}

# Prints the path of the module that is a bad neighbour.
build_squatter() {
	local directory=$build/stress/squatter-$1 kernel

	kernel=$("$top/scripts/fetch.sh" kernel "$1")
	mkdir -p "$directory"
	ln -sf "$top"/selftests/stress/squatter/{Kbuild,squatter.c} "$directory"
	quietly make -C "$kernel/headers" M="$directory" ARCH=arm64 CROSS_COMPILE="$cross_compile" \
		W=1 KCFLAGS=-Werror modules
	echo "$directory/squatter.ko"
}

# usage: boot BOARD KERNEL CPUS ICOUNT SCENARIO=SIZE...
boot() {
	local log=$build/logs/stress-$1-$2-cpus-$3-icount-$4 files=("$build/stress/stress")
	local jumpy='' cmdline=''

	(($# > 4)) || return 0
	files+=("$("$top/scripts/build/module.sh" "$2")")
	[[ ! ${*:5} =~ failed_registrations|leftovers|rival_module|long_stall|leaks ]] || files+=("$(build_squatter "$2")")
	[[ ${*:5} != *leaks* ]] || cmdline=kmemleak=on
	[[ $4 != off ]] || jumpy=--jumpy
	echo "./stress $jumpy $seed ${*:5}" >"$log.job"

	boots=$((boots + 1))
	CPUS=$3 ICOUNT=$4 TIMEOUT=${TIMEOUT:-7200} MORE_CMDLINE=$cmdline \
		"$top/selftests/boards/boot.sh" "$1" "$2" "$log.job" "${files[@]}" </dev/null | tee "$log.log" ||
		failures+=("make stress SEED=$seed BOARD=$1 KERNEL=$2 ICOUNT=$4 SCENARIOS='${*:5}'")
}

# Only without -icount do CPUs really race, and only with it can QEMU's counters be trusted.
# usage: run_row BOARD KERNEL SCENARIO[=SIZE]...
run_row() {
	local racing=() counting=() measuring=() entry name size planned chosen='' cpus=4

	describe_board "$1"
	describe_kernel "$2"
	for entry in "${full_sizes[@]}"; do
		name=${entry%=*}
		planned=$(size_among "$name" "${@:3}") || continue
		((${#wanted[@]} == 0)) || chosen=$(size_among "$name" "${wanted[@]}") || continue
		can_run "$name" || continue

		size=${chosen:-${planned:-${entry#*=}}}
		case $name in
		many_* | long_stall) measuring+=("$name=$size") ;;
		failed_* | *load* | leftovers | hibernate | leaks) racing+=("$name=$size") ;;
		*) racing+=("$name=$size") counting+=("$name=$(((size + 4) / 5))") ;;
		esac
	done
	# A guest's CPUs cost several times as much.
	! ${board_is[nested]} || cpus=2
	boot "$1" "$2" "$cpus" "${ICOUNT:-off}" "${racing[@]}"
	[[ ${ICOUNT-} ]] || boot "$1" "$2" "$cpus" 0 "${counting[@]}"
	[[ ${ICOUNT-} == off ]] || boot "$1" "$2" 1 0 "${measuring[@]}"
}

case $* in
'') plan=("${full_plan[@]}") seed=${SEED:-$RANDOM} ;;
--short) plan=("${short_plan[@]}") seed=${SEED:-1} ;;
*) die "usage: stress.sh [--short]" ;;
esac
[[ $seed =~ ^[0-9]{1,9}$ ]] || die "SEED must be a number of up to 9 digits, not '$seed'"
is_among "${ICOUNT:-0}" 0 off || die "ICOUNT must be 0 or off, not '$ICOUNT'"

read -rd '' -a wanted <<<"${SCENARIOS-}" || :
for entry in "${wanted[@]}"; do
	is_among "${entry%=*}" "${full_sizes[@]%=*}" ||
		die "there is no scenario '${entry%=*}': choose from ${full_sizes[*]%=*}"
	[[ $entry != *=* || ${entry#*=} =~ ^[1-9][0-9]{0,8}$ ]] ||
		die "the size in '$entry' must be a positive number of up to 9 digits"
done

if [[ ${BOARD-}${KERNEL-} && $# == 0 ]]; then
	[[ ${BOARD-} != host ]] || die "the scenarios take CPUs offline and suspend, so they need an emulated board"
	describe_board "${BOARD:-stock}"
	has pmu || die "the scenarios need a board with a PMU"
	plan=("${BOARD:-stock} ${KERNEL:-6.12} ${full_sizes[*]}")
fi

lock "$build/stress.lock"
mkdir -p "$build/logs"
quietly make -j"$(nproc)" -C "$top/selftests/stress" OUTPUT="$build/stress" \
	CROSS_COMPILE="$cross_compile"

boots=0 failures=()
for row in "${plan[@]}"; do
	read -rd '' -a words <<<"$row" || :
	run_row "${words[@]}"
done

((boots)) || die "none of these scenarios can run on that board and kernel"
echo "stress: $((boots - ${#failures[@]})) of $boots boots passed with SEED=$seed"
((${#failures[@]} == 0)) || die "to repeat the failures:$(printf '\n  %s' "${failures[@]}")"
