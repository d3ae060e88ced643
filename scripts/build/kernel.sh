# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# How fetch.sh builds the kernels that Debian has no binary for.

# After describe_kernel.
kernel_options() {
	grep ^CONFIG_ "$top/selftests/boards/kernel.config" | grep -v "${kernel_is[unset_options]:-^$}"
}

# usage: check_options SOURCE WANTED CONFIG; Kconfig drops an option without a word.
check_options() {
	local option symbol

	while read -r option; do
		symbol=${option#CONFIG_}
		! grep -rqE --include 'Kconfig*' "^(menu)?config ${symbol%%=*}\$" "$1" ||
			die "the kernel's configuration lacks $option"
	done < <(grep -vxFf "$3" "$2")
}

# A recipe of fetch.sh: Image, and headers/ for "make -C".
build_kernel() {
	local tree base make

	tree=$("$top/scripts/fetch.sh" source "${1%%-*}")
	make=(make -C "$tree" O="$out/headers" ARCH=arm64 CROSS_COMPILE="$cross_compile")
	if [[ $1 == *-no-pmu-driver ]]; then
		# This saves the build tools, and what does not include asm/cpucaps.h.
		base=$("$top/scripts/fetch.sh" kernel "${1%%-*}")
		cp -a "$base/headers" "$out"
	fi

	kernel_options "$1" >"$scratch/options"
	quietly "${make[@]}" KCONFIG_ALLCONFIG="$scratch/options" allnoconfig
	check_options "$tree" "$scratch/options" "$out/headers/.config"
	progress "Building Linux $1"
	quietly "${make[@]}" -j"$(nproc)" Image modules

	cp "$out/headers/arch/arm64/boot/Image" "$out"
	sed -i "s|$out|$part|" "$out/headers/Makefile"
}
