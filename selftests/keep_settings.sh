# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Puts back the settings that the tests change. Each does so itself, but not if it crashes or is
# killed, and the kernel lowers its highest sample rate without being asked. Source tap.sh first.

# Prints a line of "FILE:VALUE" for each that this kernel has.
current_settings() {
	set -- /proc/sys/kernel/perf_event_paranoid /proc/sys/kernel/perf_event_max_sample_rate \
		/proc/sys/kernel/perf_user_access /proc/sys/kernel/sched_rt_runtime_us \
		/proc/sys/kernel/watchdog_thresh /sys/kernel/debug/sched/fair_server/cpu*/runtime
	! may_take_cpus_offline || set -- "$@" /sys/devices/system/cpu/cpu*/online
	grep -sH . "$@"
}

# usage: restore_settings SETTINGS; from current_settings.
restore_settings() {
	printf '%s\n' "$1" | grep -vxF "$(current_settings)" | while IFS=: read -r file original; do
		[ -e "$file" ] || continue
		echo "# $file was left at $(cat "$file"), and goes back to $original"
		echo "$original" >"$file"
	done
}
