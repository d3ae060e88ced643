# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What install.sh and uninstall.sh share. Source common.sh first.

prefix=${PREFIX:-/usr/local}
[[ $prefix == /* ]] || die "PREFIX must start with /, and '$prefix' does not"
prefix=$(realpath -ms "$prefix")
destination=${DESTDIR:+$(realpath -ms -- "$DESTDIR")}
# Other projects' Makefiles read these too, and libperf's breaks on a space in them.
unset PREFIX DESTDIR

# One path to a line, without DESTDIR. It is kept with the files, since it must outlive "make clean".
manifest=$destination$prefix/share/chainpmu/installed-files

# usage: as_owner_of PATH COMMAND...; uses sudo only if PATH cannot be made or removed without.
as_owner_of() {
	local folder

	folder=$(dirname "$1")
	while [[ ! -e $folder ]]; do
		folder=$(dirname "$folder")
	done
	if [[ -w $folder ]]; then "${@:2}"; else as_root "${@:2}"; fi
}

# usage: refresh_indexes FILES; tells the running system that the paths listed have come or gone.
refresh_indexes() {
	local release

	[[ ! $destination ]] || return 0
	sed -n 's|^/lib/modules/\([^/]*\)/.*|\1|p' <<<"$1" | while read -r release; do
		# KDIR may name a kernel that is not installed here.
		if [[ $release == "$(uname -r)" || -e /lib/modules/$release/modules.dep ]]; then
			as_root /sbin/depmod "$release"
		fi
	done
	# A prefix of the user's own is not in the loader's cache.
	if [[ $1 == */libchainpmu.so* ]] && [[ $EUID == 0 || ! -w $prefix ]]; then
		as_root /sbin/ldconfig
	fi
}
