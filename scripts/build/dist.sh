#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Makes the archive for any arm64 Linux in build/dist, and prints its path.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

directory=$build/dist
name=chainpmu-$(project_version)-arm64
tree=$directory/$name
tables=$(pinned_tables)

options=(-DCHAINPMU_STATIC_COMMAND=ON -DCMAKE_INSTALL_PREFIX=/usr/local "-DCHAINPMU_TABLES_DIR=$tables")
[[ $(uname -m) == aarch64 ]] || add_cross_options "$cross_compile"

umask 022
lock "$directory.lock"
progress "Building the static command"
quietly cmake -S "$top/userspace" -B "$directory/objects" "${options[@]}"
cmake --build "$directory/objects" --parallel "$(jobs_of $default_compiler_size)" >&2

rm -rf "$tree"
quietly cmake --install "$directory/objects" --prefix "$tree" --strip
# The library would need this machine's C++ library.
rm -r "${tree:?}"/{include,lib*,share/man/man3}
copy_module_sources "$tree/module"
cp "$top"/scripts/{dist/Makefile,build/check-headers.sh} "$tree/module"
cp "$top/scripts/dist/README" "$tree"
mkdir -p "$tree/share/doc/chainpmu"
cp -R "$top"/{README.md,CHANGELOG.md,Documentation,LICENSES} "$tree/share/doc/chainpmu"

# Not every board has xz.
tar -czf "$tree.tar.gz.new" -C "$directory" --owner 0 --group 0 --numeric-owner --mode a+rX,go-w "$name"
mv "$tree.tar.gz.new" "$tree.tar.gz"
rm -r "$tree"
echo "$tree.tar.gz"
