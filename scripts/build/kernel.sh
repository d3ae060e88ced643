# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
# The kernels that boards can run, and how fetch.sh builds those that Debian has no binary for.

stock_kernels=(6.1 6.12)
# All with KASAN and lockdep. The name starts with the version of the source.
built_kernels=(5.10 6.12-debug 7.3 7.3-no-pmu-driver)

# Prints the version of perf that goes with a kernel.
nearest_perf() {
	case $1 in
	5.10) echo 6.1 ;;
	6.12-* | 7.3 | 7.3-*) echo 6.12 ;;
	*) echo "$1" ;;
	esac
}

kernel_options() {
	local omit='^$'

	case $1 in
	# Its KVM would bring in the whole network stack.
	5.10) omit=^CONFIG_KVM= ;;
	*-no-pmu-driver) omit=^CONFIG_ARM_PMU ;;
	esac
	grep ^CONFIG_ "$top/selftests/boards/kernel.config" | grep -v "$omit"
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
