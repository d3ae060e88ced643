#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Checks the packages that installing.md lists for Debian: Debian 12 has them for arm64, and after
# them "make install" needs no others.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=scripts/build/debian.sh
source "$top/scripts/build/debian.sh"

# shellcheck disable=SC2016 # Markdown's backquotes
read -ra packages < <(sed -n 's/^| Debian[^|]*| `\([^`]*\)`.*/\1/p' "$top/Documentation/installing.md")

debian_update ''
known=$(private_apt apt-cache show "${packages[@]}")
for package in "${packages[@]}"; do
	grep -qxF "Package: $package" <<<"$known" || die "Debian has no $package: correct installing.md"
done

# A machine that has those packages alone, and can install no more.
# shellcheck disable=SC2317 # packages.sh calls them
(
	dpkg-query() { [[ " $INSTALLED " == *" ${*: -1} "* ]] && echo installed; }
	apt-get() { false; }
	sudo() { false; }
	export -f dpkg-query apt-get sudo
	INSTALLED=${packages[*]} KDIR=unused "$top/scripts/install/packages.sh" userspace module
) || die "'make install' needs those packages too: add them to installing.md"
echo "manual: the ${#packages[@]} packages for Debian exist, and cover those of 'make install'"
