#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: packages.sh SET...
# Installs those Debian packages of each set that this machine lacks.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

compiler=crossbuild-essential-arm64
[[ $(uname -m) != aarch64 ]] || compiler='build-essential'

libraries="libboost-dev libcli11-dev libdw-dev libfmt-dev libiberty-dev nlohmann-json3-dev robin-map-dev"

declare -A sets=(
	[boards]="$compiler qemu-system-arm device-tree-compiler cpio xz-utils libelf1
		debian-archive-keyring build-essential cmake perl $libraries"
	[userspace]="build-essential xz-utils cmake $libraries"
	[module]="build-essential kmod"
	[selftests]="build-essential kmod xz-utils"
	[dkms]="dkms"
	[deb]="$compiler build-essential debhelper dh-dkms fakeroot xz-utils cmake $libraries"
	[dist]="$compiler build-essential xz-utils cmake libbz2-dev $libraries"
	[system]="debootstrap e2fsprogs git lintian"
	[kernels]="flex bison bc"
	[toolchains]="ccache clang-22 lld-22 llvm-22"
	[compiler]="$compiler build-essential libelf1"
	[host]="build-essential xz-utils cmake libgtest-dev libbenchmark-dev libbz2-dev $libraries"
	[unit]="$compiler g++ cmake libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev pkgconf
		abigail-tools device-tree-compiler perl python3 xz-utils debian-archive-keyring $libraries"
	[bench]="time"
	[profiles]="chromium fonts-dejavu-core"
	[lint]="perl sparse shellcheck clang-format-22 clang-tidy-22"
)

if ! command -v dpkg-query >/dev/null; then
	progress "Not a Debian system: assuming that the build tools are installed"
	exit
fi

if [[ ${KERNEL-} ]] && is_among boards "$@"; then
	describe_kernel "$KERNEL"
	[[ ${kernel_is[headers]} ]] || set -- "$@" kernels
fi

wanted=() optional=()
for name; do
	[[ $name != host || $(uname -m) == aarch64 ]] ||
		die "BOARD=host needs an arm64 machine, and this is $(uname -m)"
	if is_among "$name" host unit && ! command -v perf >/dev/null; then
		if [[ $(os_release ID) == ubuntu ]]; then
			optional+=("linux-tools-$(uname -r)")
		else
			wanted+=(linux-perf)
		fi
	fi
	# check-headers.sh says what to do on a 32-bit system, and where a vendor has no such package.
	if is_among "$name" host module dkms selftests &&
		[[ ! ${KDIR-} && ! -d /lib/modules/$(uname -r)/build && $(getconf LONG_BIT) == 64 ]]; then
		optional+=("linux-headers-$(uname -r)")
	fi
	# shellcheck disable=SC2206 # a set is a list of words
	wanted+=(${sets[$name]})
done

missing=()
for package in "${wanted[@]}"; do
	[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed* ]] ||
		is_among "$package" "${missing[@]}" || missing+=("$package")
done
((${#missing[@]} + ${#optional[@]})) || exit 0

progress "Looking for" "${missing[@]}" "${optional[@]}"
# One source that is out of date must not stop the others from serving.
as_root apt-get -q update >&2 || :
for package in "${optional[@]}"; do
	[[ $(apt-cache policy "$package") != *"$package:"* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0
as_root env DEBIAN_FRONTEND=noninteractive \
	apt-get -q install -y --no-install-recommends "${missing[@]}" >&2 ||
	die "apt could not install ${missing[*]}: its message is above"
