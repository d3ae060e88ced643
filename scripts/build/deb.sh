#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Builds the Debian packages for arm64 in build/deb, and prints their paths.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

directory=$build/deb
tree=$directory/chainpmu-$(project_version)
tables=$(pinned_tables)

options=(--build=binary --no-sign)
# The other libraries are only headers, so the build machine's own serve for arm64.
if [[ $(uname -m) != aarch64 ]]; then
	options+=(--host-arch arm64 --no-check-builddeps)
	LIBDW_ROOT=$("$top/scripts/fetch.sh" libdw)
	export LIBDW_ROOT
fi
jobs=$(jobs_of $default_compiler_size)
# The tests are not part of this build, and every package made is one that a user wants.
export DEB_BUILD_OPTIONS="nocheck noautodbgsym parallel=$jobs ${DEB_BUILD_OPTIONS-}"

umask 022
lock "$directory.lock"
rm -rf "$directory"
mkdir -p "$tree"
# A copy, so that nothing is built among the sources and nothing built is packed.
module_sources | tar -c -C "$top" -T - debian dkms.conf userspace Documentation LICENSES README.md \
	CHANGELOG.md | tar -x -C "$tree"

progress "Building the Debian packages"
(cd "$tree" && TABLES_DIR=$tables quietly dpkg-buildpackage "${options[@]}")
rm -rf "$tree"
printf '%s\n' "$directory"/*.deb
