#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make test-packages": installs and uses the project as a new user would, in all the stages
# or in STAGES. The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

here=$top/selftests/packages
all_stages=(clients staged debs clone clone-dkms)
# Counting instructions would slow the compilers down, and cycles are enough here.
export ICOUNT=off CPUS=${CPUS:-2} TIMEOUT=${TIMEOUT:-14400} PERF=6.12

fetch() {
	"$top/scripts/fetch.sh" "$@"
}

# usage: on_board JOB FILE...
on_board() {
	"$top/selftests/boards/boot.sh" no-node 6.12 "$@" "$here/checks.sh"
}

# usage: in_debian SCRIPT FILE...
in_debian() {
	local system

	system=$(fetch system)
	cp "$here/$1" "$work/script"
	BOARD_SYSTEM=$system on_board "$here/enter-debian.sh" "$system/modules" "$work/script" "${@:2}"
}

# usage: in_clone SCRIPT FILE...; the clone has what is committed.
in_clone() {
	git -C "$top" bundle create --quiet "$work/chainpmu.bundle" HEAD
	in_debian "$@" "$work/chainpmu.bundle"
}

stage_clients() {
	local client part module

	for client in stress-ng node-exporter; do
		part=$(fetch "$client")
		cp "$part/root.cpio" "$work/$client.cpio"
	done
	module=$("$top/scripts/build/module.sh" 6.12)
	CPUS=1 ICOUNT=0 on_board "$here/clients.sh" "$work"/*.cpio "$module"
}

stage_staged() {
	"$here/staged.sh" "$work"
}

stage_debs() {
	"$top/scripts/build/deb.sh"
	lintian --fail-on error,warning "$build"/deb/*.deb
	in_debian debs.sh "$build"/deb/*.deb
}

stage_clone() {
	local tables harness

	tables=$(fetch tables 6.12)/arch
	harness=$(fetch tools)/tools/testing/selftests
	# The selftests need exact counts.
	CPUS=1 ICOUNT=0 in_clone clone.sh "$tables" "$harness" "$here/quick-build.cmake"
}

stage_clone-dkms() {
	in_clone clone-dkms.sh
}

read -ra stages <<<"${STAGES:-${all_stages[*]}}"
for stage in "${stages[@]}"; do
	is_among "$stage" "${all_stages[@]}" || die "there is no stage '$stage': choose from ${all_stages[*]}"
done

mkdir -p "$build/logs"
failed=()
for stage in "${stages[@]}"; do
	log=$build/logs/packages-$stage.log start=$SECONDS
	progress "Stage $stage: see $log"
	# Not under "if", where errors would not end the stage.
	set +e
	(
		set -e
		work=$(mktemp -d)
		trap 'rm -rf "$work"' EXIT
		"stage_$stage"
	) </dev/null >"$log" 2>&1
	status=$?
	set -e
	if ((status == 0)); then
		echo "$stage passed in $((SECONDS - start)) s"
	else
		tail -n 40 "$log"
		failed+=("$stage")
	fi
done
((${#failed[@]} == 0)) || die "these stages failed: ${failed[*]}"
