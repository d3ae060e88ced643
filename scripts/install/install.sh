#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: install.sh [userspace] [module] [dkms] [selftests]
# Builds every part before it installs any, and lists the files for uninstall.sh.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/install/installed.sh
source "$top/scripts/install/installed.sh"
# shellcheck source=scripts/install/dkms.sh
source "$top/scripts/install/dkms.sh"

umask 022
stage=$(mktemp -d)
version=$(project_version)
lacks_tables=false

clean_up() {
	rm -rf "$stage"
	# After "sudo make install" the user must still be able to build.
	[[ ! ${SUDO_UID-} || ! -d $build ]] || chown -hR --reference="$top" "$build"
}
trap clean_up EXIT

stage_userspace() {
	local directory=$build/install${CROSS_COMPILE:+-cross} options=() tables jobs

	tables=$("$top/scripts/install/tables.sh")
	[[ $tables ]] || lacks_tables=true
	[[ ! ${CROSS_COMPILE-} ]] || add_cross_options "$CROSS_COMPILE"

	jobs=$(jobs_of $default_compiler_size)
	progress "Building the library and the command, $jobs at a time"
	quietly cmake -S "$top/userspace" -B "$directory" "${options[@]}" \
		"-DCMAKE_INSTALL_PREFIX=$prefix" "-DCHAINPMU_TABLES_DIR=$tables"
	cmake --build "$directory" --parallel "$jobs" >&2
	DESTDIR=$stage quietly cmake --install "$directory"
}

stage_module() {
	local module release

	module=$(ARCH=arm64 "$top/scripts/build/module.sh" host)
	release=$(/sbin/modinfo -F vermagic "$module")
	release=${release%% *}
	! dkms_has_module "$release" || die "DKMS provides the module for Linux $release: leave KDIR out"
	install -Dm644 "$module" "$stage/lib/modules/$release/updates/chainpmu.ko"
}

stage_dkms() {
	copy_module_sources "$stage/usr/src/chainpmu-$version"
}

stage_selftests() {
	local directory=$stage$prefix/libexec/chainpmu/kselftest module harness built

	module=$(ARCH=arm64 "$top/scripts/build/module.sh" host)
	harness=${KSELFTEST_DIR:-$("$top/scripts/fetch.sh" tools)/tools/testing/selftests}
	built=$("$top/scripts/build/selftests.sh")
	quietly make -C "$top/selftests" install OUTPUT="$built" \
		KSELFTEST_DIR="$(realpath "$harness")" CROSS_COMPILE="${CROSS_COMPILE-}" \
		INSTALL_PATH="$directory" MODULE="$module"
	cp -R "$harness"/{run_kselftest.sh,kselftest} "$directory"
}

# File by file, so that folders which exist keep their owner and mode, and stay links if they are.
copy_staged() {
	local file target

	while IFS= read -r file; do
		target=$destination$file
		if [[ -L $stage$file ]]; then
			as_owner_of "$target" mkdir -p "${target%/*}"
			as_owner_of "$target" ln -sfn "$(readlink "$stage$file")" "$target"
		else
			as_owner_of "$target" install -D -m "$(stat -c %a "$stage$file")" "$stage$file" "$target"
		fi
	done <<<"$files"
}

for part; do
	[[ $(uname -m) != aarch64 ]] || break
	case $part in
	module | selftests) [[ ${CROSS_COMPILE-} && ${KDIR-} && $destination ]] ;;
	dkms) [[ $destination ]] ;;
	userspace) [[ ! ${CROSS_COMPILE-} || $destination ]] ;;
	esac || die "that is for arm64: on $(uname -m), set DESTDIR, CROSS_COMPILE and KDIR"
done

# A kernel must have one chainpmu.ko, so once DKMS has the module, it gets each new one too.
if is_among module "$@" && { is_among dkms "$@" || { [[ ! ${KDIR-} ]] && dkms_has_module; }; }; then
	progress "Leaving the module to DKMS"
	mapfile -t parts < <(printf '%s\n' "${@/#module/dkms}" | awk '!seen[$0]++')
	set -- "${parts[@]}"
fi
! is_among dkms "$@" || refuse_packaged_module

# All that can be refused comes before the long build. With DESTDIR, DKMS builds on another system.
for part; do
	[[ $part != dkms || ! $destination ]] || continue
	"$top/scripts/install/packages.sh" "$part"
	[[ $part == userspace ]] ||
		"$top/scripts/build/check-headers.sh" "${KDIR:-/lib/modules/$(uname -r)/build}"
done
for part; do
	"stage_$part"
done
files=$(find "$stage" ! -type d -printf '/%P\n')

progress "Installing $*${destination:+ in $destination}"
# The list comes first, so that an installation that fails halfway can be removed too.
{
	[[ ! -e $manifest ]] || cat "$manifest"
	echo "$files"
} | sort -u >"$stage/manifest"
as_owner_of "$manifest" install -Dm644 "$stage/manifest" "$manifest"
copy_staged
refresh_indexes "$files"

! is_among dkms "$@" || hand_to_dkms "$version"

if $lacks_tables; then
	progress "Installed without the vendors' event tables, which are part of a kernel's source"
	cat >&2 <<-EOF
		Generic events, Arm's common events, event numbers and chainpmu's own metrics all work.
		Missing are the names of each core's own events, and the metrics that use those or come
		with the tables, such as Neoverse's. To add them:
		  make install-userspace TABLES_DIR=LINUX/tools/perf/pmu-events/arch
	EOF
fi
