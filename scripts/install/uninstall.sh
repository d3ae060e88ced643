#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Removes what install.sh has installed with this DESTDIR and PREFIX, in any version.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/install/installed.sh
source "$top/scripts/install/installed.sh"
# shellcheck source=scripts/install/dkms.sh
source "$top/scripts/install/dkms.sh"

# Removes a file, and then those of our own folders that it leaves empty.
remove() {
	local path=$destination$1 folder=${1%/*}

	as_owner_of "$path" rm -f "$path"
	while [[ ${folder#"$prefix"} == */chainpmu* && -d $destination$folder &&
		! $(ls -A "$destination$folder") ]]; do
		as_owner_of "$destination$folder" rmdir "$destination$folder"
		folder=${folder%/*}
	done
}

[[ -f $manifest ]] || die "nothing is installed there ($manifest is missing): check PREFIX and DESTDIR"
files=$(<"$manifest")

if [[ ! $destination ]]; then
	sed -n 's|^/usr/src/chainpmu-\([^/]*\)/dkms.conf$|\1|p' <<<"$files" | while read -r version; do
		remove_from_dkms "$version"
	done
fi

progress "Removing $(wc -l <<<"$files") files"
while IFS= read -r file; do
	remove "$file"
done <<<"$files"
remove "${manifest#"$destination"}"
refresh_indexes "$files"
[[ $destination || ! -d /sys/module/chainpmu ]] || progress "The module stays loaded until rmmod chainpmu"
