#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Checks the page's install recipe without running it, which is left to "make test-packages":
# Debian 12 has its packages for arm64, and after them "make install" needs no others.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=scripts/build/debian.sh
source "$top/scripts/build/debian.sh"

recipe=$("$top/selftests/manual/extract.sh" sh Install)
# shellcheck disable=SC2016 # as the page has it
headers='linux-headers-$(uname -r)'
[[ $recipe == *"$headers"* ]] || die "add $headers to the page's recipe"
read -ra packages <<<"$(sed -n 's/^sudo apt install //p' <<<"${recipe/"$headers"/}" | tr '\n' ' ')"

[[ -e $apt_state/updated ]] || debian_update ''
known=$(private_apt apt-cache show "${packages[@]}")
for package in "${packages[@]}"; do
	grep -qxF "Package: $package" <<<"$known" || die "Debian has no $package: correct the page's recipe"
done

# A machine that has those packages alone, and can install no more.
# shellcheck disable=SC2317 # packages.sh calls them
(
	dpkg-query() { [[ " $INSTALLED " == *" ${*: -1} "* ]] && echo installed; }
	apt-get() { false; }
	sudo() { false; }
	export -f dpkg-query apt-get sudo
	INSTALLED=${packages[*]} KDIR=unused "$top/scripts/install/packages.sh" userspace module
) || die "'make install' needs those packages too: add them to the page's recipe"
echo "manual: the recipe's ${#packages[@]} packages exist, and cover those of 'make install'"
