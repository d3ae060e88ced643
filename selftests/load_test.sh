#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # run_tests calls the functions
# Loading and unloading. The tests run in order, and leave the module loaded.

# shellcheck source=selftests/tap.sh
. ./tap.sh

log_mark="chainpmu-selftest-$$"
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
no_pmu=$work/no-pmu

mark_log() {
	echo "<7>$log_mark" >/dev/kmsg
}

# The module's own lines since the last mark.
logged() {
	dmesg | awk -v mark="$log_mark" '
		index($0, mark) { lines = "" }
		/chainpmu: / && !/taint/ { lines = lines $0 "\n" }
		END { printf "%s", lines }'
}

unload() {
	[ ! -e "$no_pmu" ] || needs pmu
	[ ! -d "$pmu" ] || /sbin/rmmod chainpmu || needs unloadable-module
}

# While the module is not loaded.
has_in_tree_pmu() {
	ls /sys/bus/event_source/devices/*/cpus >/dev/null 2>&1
}

# By the version, so as not to take the module's word for it.
kernel_is_before_6_2() {
	uname -r | grep -qE '^(5\.|6\.[01]\.)'
}

# usage: rmmod_under COMMAND...
# Prints "refused" or "unloaded". The naps outlast the module's look at what still uses it.
rmmod_under() {
	said=$("$@" sh -c 'sleep 0.6; LC_ALL=C /sbin/rmmod chainpmu 2>&1; sleep 0.1')
	if [ -d "$pmu" ] && echo "$said" | grep -q 'chainpmu is in use'; then
		echo refused
	elif [ ! -d "$pmu" ] && [ -z "$said" ]; then
		echo unloaded
	else
		echo "neither: $said"
	fi
}

loads_or_refuses_with_one_line() {
	unload
	mark_log
	if message=$(LC_ALL=C /sbin/insmod chainpmu.ko 2>&1); then
		expect 1 "$(logged | grep -c "ready, ownership: $(cat "$pmu/caps/ownership")")"
	else
		touch "$no_pmu"
		expect "No such device" "${message##*: }"
		expect 1 "$(logged | grep -c "no CPU has a PMUv3")"
		test ! -e "$pmu"
	fi
	expect 1 "$(logged | wc -l)"
}

# usage: expect_if FEATURE ACTUAL; 1 if the emulated board has that feature, and otherwise 0.
expect_if() {
	if board_has "$1"; then expect 1 "$2"; else expect 0 "$2"; fi
}

takes_the_interrupt_only_if_it_arrives() {
	unload
	mark_log
	/sbin/insmod chainpmu.ko
	works=$(cat "$pmu/caps/interrupt")
	expect "$works" "$(logged | grep -c 'samples on overflow')"
	if [ -n "${BOARD_HAS-}" ]; then
		expect_if interrupt "$works"
		expect_if own-line "$(grep -c chainpmu /proc/interrupts)"
		expect_if found-interrupt "$(logged | grep -c "found the interrupt: CPU $(cat "$pmu/caps/interrupt_lines")")"
		expect_if claimed-line "$(logged | grep -c 'has another owner')"
	fi

	unload
	expect 0 "$(grep -c chainpmu /proc/interrupts)"
	/sbin/insmod chainpmu.ko
}

searches_only_if_allowed() {
	board_has found-interrupt || needs found-interrupt
	unload
	mark_log
	/sbin/insmod chainpmu.ko find_interrupt=0
	expect "0 none unknown" "$(cd "$pmu/caps" && cat interrupt interrupt_source interrupt_lines | xargs)"
	expect 1 "$(logged | grep -c 'samples by timer.*find_interrupt is off')"
	expect 0 "$(grep -c chainpmu /proc/interrupts)"
	unload
}

# The timer's line is in one register with the PMU's private one, and the console's with a shared one.
finds_the_line_beside_busy_ones() {
	board_has found-interrupt || needs found-interrupt
	unload
	/sbin/insmod chainpmu.ko
	lines=$(cat "$pmu/caps/interrupt_lines")
	while :; do
		printf '\r' >/dev/console
		usleep 20
	done >/dev/null 2>&1 &
	trap 'kill $!' EXIT
	for _ in 1 2 3; do
		unload
		/sbin/insmod chainpmu.ko
		expect "found $lines" "$(cat "$pmu/caps/interrupt_source" "$pmu/caps/interrupt_lines" | xargs)"
	done
}

# What the in-tree driver makes of a request for samples, and whether it loses wraps.
in_tree_answers() {
	./who_counts refusal
	perf stat -x, -C 0 -e cpu_cycles sleep 5 2>&1 | awk -F, '$1 ~ /^[0-9]/ { print int($1 / 1e9) }'
}

leaves_a_broken_driver_as_it_was() {
	board_has broken-in-tree || needs broken-in-tree
	unload
	before=$(in_tree_answers | xargs)
	expect_line ' 0$' "$before"
	/sbin/insmod chainpmu.ko
	expect_line ' 5$' "$(in_tree_answers | xargs)"
	unload
	expect "$before" "$(in_tree_answers | xargs)"
}

# The counter's flag has been up for a second at the load.
keeps_an_earlier_event_right() {
	board_has broken-in-tree || needs broken-in-tree
	unload
	expect 23 "$(perf stat -x, -C 0 -e cpu_cycles sh -c 'sleep 3; /sbin/insmod chainpmu.ko; sleep 20' 2>&1 |
		awk -F, '$1 ~ /^[0-9]/ { print int($1 / 1e9) }')"
}

# Many could make the kernel lower its sample rate for good.
forces_two_interrupts_on_an_idle_driver() {
	unload
	needs_known_board
	board_has in-tree-interrupt || needs in-tree-interrupt
	before=$(awk '/arm-pmu/ { print $2; exit }' /proc/interrupts)
	/sbin/insmod chainpmu.ko
	expect $((before + 2)) "$(awk '/arm-pmu/ { print $2; exit }' /proc/interrupts)"
}

# The perf core would follow a NULL pointer for an event that came earlier.
is_ready_when_it_takes_events() {
	# It skips if it has missed that moment.
	for _ in $(seq 10); do
		unload
		./first_user sysfs /sbin/insmod chainpmu.ko && return
		[ $? = 4 ]
	done
	needs preemption
}

is_ready_when_udev_hears_of_it() {
	unload
	./first_user udev /sbin/insmod chainpmu.ko
}

unloads_after_multiplexing_but_not_during() {
	command -v perf >/dev/null || needs perf
	events=$(seq 40 | sed 's/.*/-e chainpmu_cpu_cycles/')
	for _ in 1 2 3; do
		unload
		test ! -e "$pmu"
		/sbin/insmod chainpmu.ko
		# shellcheck disable=SC2086 # a list of options
		expect refused "$(rmmod_under perf stat -o /dev/null -a $events --)"
	done
	/sbin/rmmod chainpmu
}

unloads_with_the_multiplexing_timer_armed() {
	unload
	/sbin/insmod chainpmu.ko
	# Before Linux 6.2 the in-tree driver shares the setting, and only its file shows the default.
	default=$(sort -n /sys/bus/event_source/devices/*/perf_event_mux_interval_ms | tail -n 1)
	echo 300 >"$pmu/perf_event_mux_interval_ms"
	echo "$default" >"$pmu/perf_event_mux_interval_ms"
	/sbin/rmmod chainpmu
	# Reuses the memory, which corrupts the kernel's timers if this one is still queued.
	/sbin/insmod chainpmu.ko
	sleep 1
	test -d "$pmu"
}

# usage: expect_with_an_orphan refused|unloaded cpu|task
# The software member of a closed group may still point to the module, which must wait for it.
expect_with_an_orphan() {
	unload
	/sbin/insmod chainpmu.ko
	expect "$1" "$(rmmod_under ./with_orphan "$2")"
	[ "$1" = unloaded ] || expect unloaded "$(rmmod_under env)"
}

waits_for_a_cpu_wide_orphan() {
	unload
	# There a CPU's context points to the first core PMU, whatever its events are.
	if kernel_is_before_6_2 && has_in_tree_pmu; then
		expect_with_an_orphan unloaded cpu
	else
		expect_with_an_orphan refused cpu
	fi
}

# Prints "known" for a first field that is the known program's count, which may vary on a host.
name_the_known_count() {
	while IFS=, read -r count rest; do
		! count_is_between 1000000 1000000 "$count" 2>/dev/null || count=known
		echo "$count,$rest"
	done
}

# Names and user-mode counts, which do not change from run to run.
existing_commands() {
	# With few counters these events take turns, so the program must last for some.
	perf stat -x, ./noisy_loop $((1000000 * $(./instructions_per_ns))) 2>&1 |
		awk -F, '{ print $3, $1 ~ /^[0-9]/ }'
	for events in instructions:u,inst_retired:u r08:u '{r08,r08}:u'; do
		perf stat -x, -e "$events" ./known_program 2>&1 | cut -d, -f1,3,5 | name_the_known_count
	done
	# A broken driver has no profile to keep.
	board_has broken-in-tree ||
		perf record -q -o - ./known_program 2>/dev/null | perf evlist -i - 2>&1 || echo "no profile"
}

changes_no_existing_perf_command() {
	command -v perf >/dev/null || needs perf
	unload
	has_in_tree_pmu || needs in-tree
	# They would be ours, and pin the module too early.
	! { kernel_is_before_6_2 && board_has missing-cpus; } || needs unload-after-tasks
	before=$(existing_commands)
	/sbin/insmod chainpmu.ko
	expect "$before" "$(existing_commands)"
	# With two clusters, what these commands count depends on perf's version.
	set -- /sys/bus/event_source/devices/*/cpus
	lines=7
	! board_has broken-in-tree || lines=6
	[ $# != 1 ] || expect "$lines" "$(echo "$before" | grep -cE '^(known,|cycles)')"
}

# usage: load_on_every_cpu [PARAMETER]; prints caps/take_over and in_tree, and who gets a generic
# event that counts, and one that samples.
load_on_every_cpu() {
	may_take_cpus_offline || needs HOTPLUG=1
	offline=$(grep -lx 0 /sys/devices/system/cpu/cpu*/online || :)
	for file in $offline; do echo 1 >"$file"; done
	mark_log
	/sbin/insmod chainpmu.ko "$@"
	for file in $offline; do echo 0 >"$file"; done
	echo "$(cat "$pmu/caps/take_over") $(cat "$pmu/caps/in_tree") $(./who_counts) $(./who_counts sampling)"
}

# What the board's in-tree driver is like.
in_tree_state() {
	if board_has no-in-tree; then
		echo absent
	elif board_has missing-cpus; then
		echo missing-cpus
	elif board_has take-over; then
		echo no-interrupt
	else
		echo works
	fi
}

sampler_of_first_cpu() {
	if board_has sampling-timer; then echo chainpmu; else echo in-tree; fi
}

takes_over_only_from_a_broken_driver() {
	needs_known_board
	unload
	case $(in_tree_state) in
	absent) due="0 absent chainpmu chainpmu" reason= ;;
	works) due="0 works in-tree in-tree" reason= ;;
	missing-cpus) due="1 missing-cpus in-tree $(sampler_of_first_cpu)" reason="the in-tree driver lacks some CPUs" ;;
	*) due="1 no-interrupt in-tree chainpmu" reason="those that sample" ;;
	esac
	pmus=$(ls /sys/bus/event_source/devices)
	expect "$due" "$(load_on_every_cpu)"
	expect "$reason" "$(logged | sed -n 's/.*; takes over generic events: //p')"
	expect auto "$(cat /sys/module/chainpmu/parameters/take_over)"
	# shellcheck disable=SC2010 # the names are the kernel's
	expect "$pmus" "$(ls /sys/bus/event_source/devices | grep -vx chainpmu)"
}

takes_over_always_or_never_if_told() {
	needs_known_board
	board_has in-tree || needs in-tree
	state=$(in_tree_state)
	unload
	expect "1 $state chainpmu $(sampler_of_first_cpu)" "$(load_on_every_cpu take_over=always)"
	[ "$state" = missing-cpus ] || expect 1 "$(logged | grep -c 'takes over generic events: take_over=always')"

	unload
	expect "0 $state in-tree in-tree" "$(load_on_every_cpu take_over=never)"
}

refuses_another_word_for_take_over() {
	unload
	mark_log
	message=$(LC_ALL=C /sbin/insmod chainpmu.ko take_over=yes 2>&1) || :
	expect "Invalid parameters" "${message##*: }"
	expect 1 "$(logged | grep -c 'must be auto, always or never')"
	test ! -e "$pmu"
}

# Its pinned event finds a counter however many of ours are waiting for one.
keeps_counters_free_if_told() {
	command -v perf >/dev/null || needs perf
	unload
	board_has in-tree-interrupt || needs in-tree-interrupt
	/sbin/insmod chainpmu.ko
	needs_counters 3
	all=$(cat "$pmu/caps/counters")
	unload
	/sbin/insmod chainpmu.ko keep_free=2
	expect $((all - 2)) "$(cat "$pmu/caps/counters")"

	events=$(seq "$((all - 2))" | sed 's/.*/-e chainpmu_inst_retired:D/')
	# shellcheck disable=SC2086 # a list of options
	expect_counts "1000000 1000000" "$(perf stat -o /dev/null -a $events -e chainpmu_inst_retired -- \
		perf stat -x, -e r08:uD,r08:uD ./known_program 2>&1 | cut -s -d, -f1 | xargs)"
	unload
	/sbin/insmod chainpmu.ko keep_free=1000
	expect 0 "$(cat "$pmu/caps/counters")"
	unload
}

# The in-tree driver has every counter, multiplexes, and samples fast if it can.
judges_a_busy_driver_rightly() {
	command -v perf >/dev/null || needs perf
	needs_known_board
	board_has in-tree || needs in-tree
	unload
	events=$(seq 8 | sed 's/.*/-e instructions/')
	load="record -q --no-buildid --no-bpf-event -c 200000" due="1 1 1"
	! board_has broken-in-tree || load=stat
	board_has interrupt || due="0 0 0"
	# shellcheck disable=SC2016,SC2086 # for the inner shell; lists of options
	verdicts=$(perf $load -a -o /dev/null -e cycles $events -- sh -c 'for _ in 1 2 3; do
			/sbin/insmod chainpmu.ko && cat "$0/caps/interrupt" && /sbin/rmmod chainpmu
		done' "$pmu" | xargs)
	expect "$due" "$verdicts"
}

# The emulator's CPUs take turns, and its clock counts instructions, so a turn given away shows.
keeps_its_turn_while_it_waits_for_an_interrupt() {
	needs_known_board
	needs_hotplug
	unload
	echo 1 >"$second_cpu"
	trap 'echo 0 >$second_cpu' EXIT
	# Busy only during the module's init: the kernel's loader gives thousands of turns away.
	taskset 2 sh -c "until [ -e /sys/module/chainpmu/initstate ]; do usleep 100; done
		while [ -d /sys/module/chainpmu ] && [ ! -d $pmu ]; do :; done" >/dev/null 2>&1 &
	start=$(cut -d. -f1 /proc/uptime)
	taskset 1 /sbin/insmod chainpmu.ko
	seconds=$(($(cut -d. -f1 /proc/uptime) - start))
	wait
	[ "$seconds" -le 5 ] || expect "at most 5 emulated seconds" "$seconds"
}

# rmmod sleeps while the kernel still offers it other people's events.
fails_no_generic_open_while_it_unloads() {
	needs_known_board
	board_has in-tree || needs in-tree
	unload
	/sbin/insmod chainpmu.ko take_over=always
	while [ -d /sys/module/chainpmu ]; do
		./who_counts open-only
	done &
	until /sbin/rmmod chainpmu 2>/dev/null; do usleep 300; done
	wait $!
}

lists_a_cache_event_only_if_every_core_has_it() {
	board_has mixed-cores || needs mixed-cores
	unload
	/sbin/insmod chainpmu.ko
	expect event=0x00c2 "$(cat "$pmu/events/chainpmu_l1_dcache_prefetch_misses")"
	unload
	load_on_every_cpu
	test ! -e "$pmu/events/chainpmu_l1_dcache_prefetch_misses"
}

# The number needs a type of core once there are two, but what is open must still be inherited.
forks_after_a_new_type_of_core_has_come() {
	board_has mixed-cores || needs mixed-cores
	needs_hotplug
	! kernel_is_before_6_2 || needs unload-after-tasks
	unload
	/sbin/insmod chainpmu.ko
	trap 'echo 0 >$second_cpu' EXIT
	expect "<not supported>" "$(perf stat -o /dev/null -e chainpmu/event=0xc2/ sh -c \
		"echo 1 >$second_cpu; perf stat -x, -e chainpmu/event=0xc2/ true 2>&1 | cut -d, -f1")"
}

# usage: profiler_runs_on cycles|cpu-clock
profiler_runs_on() {
	said=$(./bpf_profiler) || { [ $? = 4 ] && needs bpf; }
	echo "$said% of the runs"
	expect "$1" "${said% *}"
	test "${said#* }" -ge 80 -a "${said#* }" -le 120
}

bpf_profiler_works_before_and_after() {
	unload
	if ! has_in_tree_pmu; then
		profiler_runs_on cpu-clock
	elif board_has in-tree-interrupt; then
		profiler_runs_on cycles
	fi
	/sbin/insmod chainpmu.ko
	profiler_runs_on cycles
}

# Before Linux 6.2 a task that was counted would crash the kernel when it exits after rmmod.
unloads_under_a_counted_task_or_says_why_not() {
	command -v perf >/dev/null || needs perf
	unload
	/sbin/insmod chainpmu.ko
	mark_log
	sleep 60 >/dev/null 2>&1 &
	perf stat -o /dev/null -e chainpmu_cpu_cycles -p $! -- true
	outcome=$(rmmod_under env)
	kill $!
	wait
	if kernel_is_before_6_2; then
		expect refused "$outcome"
		expect 1 "$(logged | grep -c "stays loaded")"
		return
	fi
	expect unloaded "$outcome"
	expect "" "$(logged)"
	expect_with_an_orphan refused task
	/sbin/insmod chainpmu.ko
}

run_tests loads_or_refuses_with_one_line takes_the_interrupt_only_if_it_arrives \
	searches_only_if_allowed finds_the_line_beside_busy_ones leaves_a_broken_driver_as_it_was \
	keeps_an_earlier_event_right \
	forces_two_interrupts_on_an_idle_driver is_ready_when_it_takes_events is_ready_when_udev_hears_of_it \
	unloads_after_multiplexing_but_not_during \
	unloads_with_the_multiplexing_timer_armed waits_for_a_cpu_wide_orphan \
	takes_over_only_from_a_broken_driver takes_over_always_or_never_if_told \
	refuses_another_word_for_take_over keeps_counters_free_if_told judges_a_busy_driver_rightly \
	keeps_its_turn_while_it_waits_for_an_interrupt fails_no_generic_open_while_it_unloads \
	lists_a_cache_event_only_if_every_core_has_it forks_after_a_new_type_of_core_has_come \
	changes_no_existing_perf_command bpf_profiler_works_before_and_after \
	unloads_under_a_counted_task_or_says_why_not
