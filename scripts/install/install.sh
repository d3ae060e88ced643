#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: install.sh [userspace] [module] [dkms] [selftests]
# Builds every part before it installs any, and lists the files for uninstall.sh.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/install/installed.sh
source "$top/scripts/install/installed.sh"

umask 022
stage=$(mktemp -d)
version=$(project_version)

clean_up() {
	rm -rf "$stage"
	# After "sudo make install" the user must still be able to build.
	[[ ! ${SUDO_UID-} || ! -d $build ]] || chown -hR --reference="$top" "$build"
}
trap clean_up EXIT

stage_userspace() {
	local directory=$build/install${CROSS_COMPILE:+-cross} options=() tables

	tables=$(tables_to_install)
	[[ ! ${CROSS_COMPILE-} ]] || options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
		"-DCMAKE_C_COMPILER=${CROSS_COMPILE}gcc" "-DCMAKE_CXX_COMPILER=${CROSS_COMPILE}g++"
		"-DCHAINPMU_LIBDW_ROOT=${LIBDW_ROOT:-$("$top/scripts/fetch.sh" libdw)}")

	progress "Building the library and the command"
	quietly cmake -S "$top/userspace" -B "$directory" "${options[@]}" \
		"-DCMAKE_INSTALL_PREFIX=$prefix" "-DCHAINPMU_TABLES_DIR=$tables"
	quietly cmake --build "$directory" --parallel "$(nproc)"
	DESTDIR=$stage quietly cmake --install "$directory"
}

stage_module() {
	local module release

	module=$(ARCH=arm64 "$top/scripts/build/module.sh" host)
	release=$(/sbin/modinfo -F vermagic "$module")
	install -Dm644 "$module" "$stage/lib/modules/${release%% *}/updates/chainpmu.ko"
}

stage_dkms() {
	mkdir -p "$stage/usr/src/chainpmu-$version"
	module_sources | tar -c -C "$top" dkms.conf -T - --mode a+rX,go-w |
		tar -x -C "$stage/usr/src/chainpmu-$version"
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

for part; do
	# With DESTDIR, DKMS builds on some other system.
	[[ $part == dkms && $destination ]] || "$top/scripts/install/packages.sh" "$part"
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

if is_among dkms "$@" && [[ ! $destination ]]; then
	# What was built from earlier sources of this version would be used again.
	[[ ! -d /var/lib/dkms/chainpmu/$version ]] || as_root dkms remove "chainpmu/$version" --all
	as_root dkms install "chainpmu/$version"
fi
