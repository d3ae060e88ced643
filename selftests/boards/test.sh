#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: test.sh BOARD:KERNEL...
# Runs the selftests, or just SUITES, on emulated boards: as many at once as
# there are processors. The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

logs=$build/logs

# usage: write_job CPUS
write_job() {
	local online=/sys/devices/system/cpu/cpu1/online

	echo "set -e"
	echo "export BOARD=$board BOARD_HAS='${has[*]}'"
	# The others take their samples in the same way as one of these.
	[[ $board == @(stock|no-node|dead-irq|owner|kvm|kvm-owner) ]] || echo "export WITHOUT_PROFILES=1"
	# Under -icount a CPU counts the others' instructions. Tests that need two bring it back.
	(($1 == 1)) || echo "echo 0 >$online"
	echo "./run.sh ${SUITES-}"
	(($1 == 1)) || echo "echo 1 >$online"
	cat <<-EOF
		ownership=\$(cat /sys/bus/event_source/devices/chainpmu/caps/ownership 2>/dev/null || :)
		echo "ownership: '\$ownership', and should be '$ownership'"
		[ "\$ownership" = "$ownership" ]
	EOF
}

test_board() {
	local board=$1 kernel=$2 log=$logs/$1-$2 start=$SECONDS status=0 cpus passed failed skipped

	describe_board "$board"
	has+=(perf cgroup2 cycle-counter dynamic-debug unloadable-module undisturbed-cpu preemption)
	[[ $kernel != @(6.1|6.12) ]] || has+=(uevents)
	[[ $kernel == 5.10 ]] || has+=(sigtrap inherit-thread)
	[[ $kernel == @(5.10|*-no-pmu-driver) ]] || has+=(direct-reads)
	# A guest's two CPUs would take turns on its host's one, at several times the cost.
	if $nested; then cpus=1; else cpus=2 has+=(hotplug); fi
	# Before 6.2 the in-tree driver pauses the PMU around a group on one cluster only.
	[[ $board:$kernel == clusters:@(5.10|6.1) ]] || has+=(group-pause)
	write_job "$cpus" >"$log.job"

	CPUS=$cpus "$top/selftests/boards/boot.sh" "$board" "$kernel" "$log.job" "$selftests"/* \
		"$library_tests"/* "${modules[$kernel]}" </dev/null >"$log.log" 2>&1 || status=$?
	read -r passed failed skipped < <(awk -v has="${has[*]}" \
		-f "$top/selftests/boards/judge.awk" "$log.log" 2>"$log.failures")

	if ((status || failed)); then
		((failed)) || failed=1
		grep -E '^# # .*(Expected|expected:|actual:|Test |Failure)' "$log.log" || :
		((status != 125)) || grep -v -e '^#' -e '^ok' "$log.log" | tail -n 60
		cat "$log.failures"
		echo "$board on $kernel FAILED with exit status $status: see $log.log"
	fi
	printf '%-10s %-4s  %3d passed, %d failed, %2d skipped as expected, in %d s\n' \
		"$board" "$kernel" "$passed" "$failed" "$skipped" $((SECONDS - start))
	echo "$passed $failed $skipped" >"$log.totals"
}

declare -A modules
totals=()
for target; do
	board=${target%:*} kernel=${target#*:}
	describe_board "$board"
	[[ ${modules[$kernel]-} ]] || modules[$kernel]=$("$top/scripts/build/module.sh" "$kernel")
	"$top/scripts/fetch.sh" perf "${PERF:-$kernel}" >/dev/null
	! $nested || "$top/scripts/fetch.sh" qemu >/dev/null
	totals+=("$logs/$board-$kernel.totals")
done
selftests=$("$top/scripts/build/selftests.sh")
library_tests=$("$top/scripts/build/arm64-userspace.sh")/tests
mkdir -p "$logs"
rm -f "${totals[@]}"

progress "Running the selftests on $*"
for target; do
	(($(jobs -pr | wc -l) < $(nproc))) || wait -n
	test_board "${target%:*}" "${target#*:}" &
done
wait

awk '{ passed += $1; failed += $2; skipped += $3 }
	END {
		printf "selftests: %d passed, %d failed, %d skipped\n", passed, failed, skipped
		exit failed > 0
	}' "${totals[@]}"
