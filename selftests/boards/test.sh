#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: test.sh test | test_kernels | BOARD:KERNEL...
# Runs the selftests, or just SUITES, on emulated boards: as many at once as there are processors.
# The first two forms take the pairs from that key in boards.conf, and only KERNEL's if it is set.
# Without KERNEL and SUITES, they also fail if some test passes on none of the boards.
# The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

logs=$build/logs

# usage: plan KEY; prints BOARD:KERNEL pairs.
plan() {
	local board kernel

	for board in "${boards[@]}"; do
		describe_board "$board"
		for kernel in ${board_is[$1]}; do
			[[ $kernel != "${KERNEL:-$kernel}" ]] || echo "$board:$kernel"
		done
	done
}

# usage: describe_target BOARD:KERNEL; sets board, kernel, patterns and omitted.
describe_target() {
	local key=quick

	board=${1%:*} kernel=${1#*:} omitted=()
	describe_board "$board"
	describe_kernel "$kernel"
	[[ $kernel == "${board_is[test]%% *}" ]] || key=quick_older
	read -ra patterns <<<"${SUITES:-${is_quick:+${board_is[$key]}}}"
	if ((${#patterns[@]} == 0)); then
		read -ra patterns <<<"${board_is[suites]}"
		read -ra omitted <<<"${board_is[omit]}"
	fi
	# Before 6.2 the in-tree driver pauses the PMU around a group on one cluster only.
	! has clusters || has pauses-every-cluster || board_is[has]=${board_is[has]/ group-pause/}
}

all_suites() {
	printf '%s\n' "${files[@]##*/}" | grep -E '(_test(\.sh)?|without_module)$' | xargs
}

# Prints the names of the files that match a pattern.
matching() {
	local name found=false

	for name in "${files[@]##*/}"; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $name == $1 ]] || continue
		echo "$name"
		found=true
	done
	$found || die "there is no suite '$1': choose from $(all_suites)"
}

# After describe_target.
chosen_suites() {
	local pattern names name chosen=()

	for pattern in "${patterns[@]}"; do
		names=$(matching "${pattern%%:*}")
		for name in $names; do
			[[ $pattern != *:* ]] || name+=:${pattern#*:}
			is_among "$name" "${chosen[@]}" "${omitted[@]}" || chosen+=("$name")
		done
	done
	((${#chosen[@]})) || die "$board has no suite left to run: check suites and omit in boards.conf"
	echo "${chosen[*]}"
}

# usage: write_job CPUS FEATURES
write_job() {
	local online=/sys/devices/system/cpu/cpu1/online ownership=${board_is[ownership]}

	echo "set -e"
	echo "export BOARD=$board BOARD_HAS='$2' HOTPLUG=1 SEED=${SEED-}"
	echo "export BOARD_CYCLES_PER_INSTRUCTION=$((1 << board_is[icount]))"
	# There the first CPU's driver works, so only the second shows a reason to take over.
	! has own-partition || echo "/sbin/insmod chainpmu.ko"
	# Under -icount a CPU counts the others' instructions. Tests that need two bring it back.
	(($1 == 1)) || echo "echo 0 >$online"
	echo "./run.sh ${suites[$board:$kernel]}"
	(($1 == 1)) || echo "echo 1 >$online"
	# Only such a suite may leave the module unloaded. After any other, that must fail the check.
	if has pmu && [[ ${suites[$board:$kernel]##* } == *without_module* ]]; then
		echo "[ -d /sys/module/chainpmu ] || /sbin/insmod chainpmu.ko"
	fi
	cat <<-EOF
		ownership=\$(cat /sys/bus/event_source/devices/chainpmu/caps/ownership 2>/dev/null || :)
		echo "ownership: '\$ownership', and should be '$ownership'"
		[ "\$ownership" = "$ownership" ]
	EOF
}

# After describe_target.
test_board() {
	local log=$logs/$board-$kernel features="${board_is[has]} ${kernel_is[has]}"
	local start=$SECONDS status=0 cpus=1 passed failed skipped

	! has hotplug || cpus=2
	if ${board_is[as_host]}; then
		echo "set -- ${suites[$board:$kernel]}" | cat - "$top/selftests/boards/as-host.sh" >"$log.job"
		# Of what the board has, this is what all tests can find out by themselves.
		features="pmu in-tree"
	else
		write_job "$cpus" "$features" >"$log.job"
		features+=" HOTPLUG=1"
	fi

	CPUS=$cpus "$top/selftests/boards/boot.sh" "$board" "$kernel" "$log.job" "${files[@]}" \
		"${modules[$kernel]}" </dev/null >"$log.log" 2>&1 || status=$?
	read -r passed failed skipped < <(awk -v has="$features" \
		-f "$top/selftests/boards/judge.awk" "$log.log" 2>"$log.failures")

	if ((status || failed)); then
		((failed)) || failed=1
		((status != 125)) || grep -v -e '^#' -e '^ok' "$log.log" | tail -n 60
		cat "$log.failures"
		echo "$board on $kernel FAILED with exit status $status: see $log.log"
	fi
	printf '%-14s %-4s  %3d passed, %d failed, %2d skipped as expected, in %d s\n' \
		"$board" "$kernel" "$passed" "$failed" "$skipped" $((SECONDS - start))
	echo "$passed $failed $skipped" >"$log.totals"
}

[[ ${SEED-} =~ ^[0-9]{0,9}$ ]] || die "SEED must be a number of up to 9 digits, not '$SEED'"

is_quick='' is_whole_plan=false
if is_among "$*" test test_kernels; then
	[[ $1 != test ]] || is_quick=yes
	[[ ${KERNEL-}${SUITES-} ]] || is_whole_plan=true
	mapfile -t targets < <(plan "$1")
	((${#targets[@]})) ||
		die "this target has no board with that KERNEL: name one with 'make test BOARD=...'"
	set -- "${targets[@]}"
fi

declare -A modules suites
totals=() with_library=false
selftests=$("$top/scripts/build/selftests.sh")
for target; do
	describe_target "$target"
	[[ $kernel != given ]] || modules[given]=${GIVEN_MODULE:?is for "make check-kernel" to set}
	[[ ${modules[$kernel]-} ]] || modules[$kernel]=$("$top/scripts/build/module.sh" "$kernel")
	"$top/scripts/fetch.sh" perf "${PERF:-${kernel_is[perf]}}" >/dev/null
	! ${board_is[nested]} || "$top/scripts/fetch.sh" qemu >/dev/null
	! needs_library "$selftests" "${patterns[@]}" || with_library=true
	totals+=("$logs/$board-$kernel.totals")
done

files=("$selftests"/*)
if $with_library; then
	library_tests=$("$top/scripts/build/arm64-userspace.sh")/tests
	files+=("$library_tests"/*)
fi
for target; do
	describe_target "$target"
	suites[$target]=$(chosen_suites)
done
mkdir -p "$logs"
rm -f "${totals[@]}"

progress "Running the selftests on $*"
for target; do
	(($(jobs -pr | wc -l) < $(nproc))) || wait -n
	describe_target "$target"
	test_board &
done
wait

gaps=0
if $is_whole_plan && ! awk -v suites="$(all_suites)" \
	-f "$top/selftests/boards/passed-somewhere.awk" "${totals[@]/%.totals/.log}"; then
	echo "Every test must pass somewhere. If those only skip, add them to a board in boards.conf."
	gaps=1
fi

awk -v gaps=$gaps '{ passed += $1; failed += $2; skipped += $3 }
	END {
		printf "selftests: %d passed, %d failed, %d skipped%s\n", passed, failed, skipped,
			gaps ? ", and some pass on no board" : ""
		exit failed > 0 || gaps
	}' "${totals[@]}"
