#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make test-packages": installs and uses the project as a new user would, in all the stages
# or in STAGES. The logs go to build/logs.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=scripts/build/debian.sh
source "$top/scripts/build/debian.sh"

here=$top/selftests/packages
all_stages=(clients staged debian-12 debian-13 building dist debs clone clone-dkms)
manual=$top/selftests/manual

fetch() {
	"$top/scripts/fetch.sh" "$@"
}

# usage: take_commands PLACE; puts the manual's blocks for that place where the script will type them.
take_commands() {
	"$manual/extract.pl" commands "$1" >"$work/commands"
	"$manual/extract.pl" shown "$1" >"$work/shown"
	cp "$manual/typing.sh" "$work"
}

# A clone has what is committed.
take_bundle() {
	git -C "$top" bundle create --quiet "$work/chainpmu.bundle" HEAD
}

# usage: on_board JOB FILE...
# Counting instructions would slow the compilers down, and cycles are enough for most stages.
on_board() {
	ICOUNT=${ICOUNT:-off} CPUS=${CPUS:-2} TIMEOUT=${TIMEOUT:-14400} \
		"$top/selftests/boards/boot.sh" no-node 6.12 "$@" "$here/checks.sh"
}

# usage: in_debian SCRIPT FILE...; on an emulated board, with those files and $work in /mnt.
in_debian() {
	local system

	system=$(fetch system)
	cp "$here/$1" "$work/script"
	"${cross_compile}gcc" -Wall -Werror -static -o "$work/sudo" "$manual/sudo.c"
	BOARD_SYSTEM=$system on_board "$here/enter-debian.sh" "$system/modules" "$here/user.sh" "$work"/* "${@:2}"
}

# usage: in_folder SUITE SCRIPT; in a new Debian for this machine's processor, with $work in /mnt.
in_folder() {
	local mirror

	mirror=$(main_mirror)
	take_bundle
	cp "$here/$2" "$work/script"
	cp "$here"/{checks,user}.sh "$work"
	as_root unshare --mount --pid --fork --kill-child "$here/enter-folder.sh" "$1" "$mirror" \
		"$(security_mirror "$mirror")" "$work"
}

stage_clients() {
	local client part module

	for client in stress-ng node-exporter setpriv; do
		part=$(fetch "$client")
		cp "$part/root.cpio" "$work/$client.cpio"
	done
	module=$("$top/scripts/build/module.sh" 6.12)
	# They bring Debian 12's C library, which perf 6.1 has too.
	CPUS=1 ICOUNT=0 PERF=6.1 on_board "$here/clients.sh" "$work"/*.cpio "$module"
}

stage_staged() {
	"$here/staged.sh" "$work"
}

stage_debian-12() {
	take_commands pc
	in_folder bookworm pc.sh
}

stage_debian-13() {
	take_commands pc
	in_folder trixie pc.sh
}

stage_building() {
	take_commands building
	in_folder trixie building.sh
}

stage_dist() {
	local archive

	archive=$("$top/scripts/build/dist.sh")
	take_commands dist
	in_debian dist.sh "$archive"
}

stage_debs() {
	"$top/scripts/build/deb.sh"
	lintian --fail-on error,warning "$build"/deb/*.deb
	take_commands debs
	in_debian debs.sh "$build"/deb/*.deb
}

stage_clone() {
	local tables harness

	tables=$(fetch tables 6.12)/arch
	harness=$(fetch tools)/tools/testing/selftests
	take_bundle
	take_commands clone
	# The selftests count instructions.
	CPUS=1 ICOUNT=0 in_debian clone.sh "$tables" "$harness" "$here/quick-build.cmake"
}

stage_clone-dkms() {
	take_bundle
	take_commands clone-dkms
	in_debian clone-dkms.sh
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
