#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Prints the folder of event tables for "make install": TABLES_DIR, or those in this machine's own
# kernel source. Prints nothing if there are none, and fails only for a wrong TABLES_DIR.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"

tables=tools/perf/pmu-events/arch

# usage: unpack_tables NAME COMMAND...; the command prints the path of a kernel's source archive.
unpack_tables() (
	local kept=$cache/own-tables/$1 archive scratch

	if [[ ! -d $kept ]]; then
		progress "Taking the event tables from $1"
		# Not in /tmp, which on a board is often in memory.
		mkdir -p "${kept%/*}" && scratch=$(mktemp -d "$kept.XXXXXX") && cd "$scratch" || return
		trap 'rm -rf "$scratch"' EXIT
		archive=$("${@:2}") &&
			tar -xf "$archive" --strip-components 4 --wildcards "linux-source-*/$tables" &&
			[[ -f arch/arm64/mapfile.csv ]] && mv -T arch "$kept" || return
	fi
	echo "$kept"
)

# usage: download PACKAGE; into the present folder.
download() {
	apt-get -q download "$1" >&2 && dpkg-deb -x "$1"_*.deb . &&
		find usr/src -type f -name 'linux-source-*.tar.*' | grep -m 1 .
}

from_kernel_tree() {
	local headers=${KDIR:-/lib/modules/$(uname -r)/build} tree

	for tree in "$headers" "$headers/source"; do
		[[ -f $tree/$tables/arm64/mapfile.csv ]] && realpath -- "$tree/$tables" && return
	done
}

from_installed_package() {
	local archive

	archive=$(compgen -G '/usr/src/linux-source-*.tar.*' | sort -V | tail -n 1) &&
		unpack_tables "${archive##*/}" echo "$archive"
}

from_apt() {
	local package

	package=$(apt-cache search --names-only '^linux-source-[0-9.]+$' 2>/dev/null |
		cut -d' ' -f1 | sort -V | tail -n 1 | grep .) &&
		unpack_tables "$package" download "$package"
}

case ${TABLES_DIR-} in
none) ;;
'') from_kernel_tree || from_installed_package || from_apt || : ;;
*) given_tables ;;
esac
