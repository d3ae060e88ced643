#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: fetch.sh kernel KERNEL | source VERSION | perf VERSION | tables VERSION
#        fetch.sh qemu | busybox | kmod | gtest | tools | kselftest-runner
#        fetch.sh stress-ng | node-exporter | system
# Prints the cached folder that holds the part, after downloading or building it if need be.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/build/debian.sh
source "$top/scripts/build/debian.sh"
# shellcheck source=scripts/build/debian-system.sh
source "$top/scripts/build/debian-system.sh"
# shellcheck source=scripts/build/kernel.sh
source "$top/scripts/build/kernel.sh"

# Each recipe fills $out, and may use $scratch.

# Image, and headers/ for "make -C".
fetch_kernel() {
	local -A meta=([6.1]=linux-headers-arm64 [6.12]=linux-headers-6.12-arm64)
	local headers common kbuild image

	headers=$(debian_dependency "${meta[$1]}" '^linux-headers-')
	common=$(debian_dependency "$headers" '^linux-headers-.*-common$')
	kbuild=$(debian_dependency "$headers" '^linux-kbuild-')
	image=${headers/headers/image}-unsigned

	debian_unpack "$out" "$headers" "$common" "$kbuild:$build_arch"
	debian_unpack "$scratch" "$image"
	mv "$scratch"/boot/vmlinuz-* "$out/Image"
	ln -s "usr/src/$headers" "$out/headers"
	sed -i "s|/usr/src/|$part/usr/src/|" "$out/headers/Makefile"
	# With vmlinux present, Kbuild wants pahole to add BTF to the module.
	rm -f "$out/headers/vmlinux"
}

# Copies an arm64 program and the libraries that it needs from $scratch to $root.
copy_program() {
	local library

	install -D "$1" "$root/$2"
	for library in $("${cross_compile}readelf" -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)]/\1/p'); do
		[[ -e $root/lib/$library ]] ||
			copy_program "$(find "$scratch"/{,usr/}lib/aarch64-linux-gnu \
				-name "$library" -print -quit)" "lib/$library"
	done
}

# usage: pack_program PACKAGE PATH; makes root.cpio, a piece of an initramfs.
pack_program() {
	local root=$scratch/packed

	debian_unpack_with_dependencies "$scratch" "$1"
	copy_program "$scratch/$2" "bin/${2##*/}"
	pack_cpio "$root" >"$out/root.cpio"
}

fetch_perf() {
	local -A package=([6.1]=linux-perf [6.12]=linux-perf/bookworm-backports)

	pack_program "${package[$1]}" usr/bin/perf
}

fetch_qemu() {
	pack_program qemu-system-arm usr/bin/qemu-system-aarch64
}

fetch_busybox() {
	pack_program busybox-static bin/busybox
}

# Busybox's insmod tries a second time after any failure.
fetch_kmod() {
	pack_program kmod bin/kmod
}

fetch_stress-ng() {
	pack_program stress-ng usr/bin/stress-ng
}

fetch_node-exporter() {
	pack_program prometheus-node-exporter usr/bin/prometheus-node-exporter
}

# checkpatch, the kselftest harness and libperf, which no smaller package has.
fetch_tools() {
	debian_unpack "$scratch" linux-source-6.12
	tar -xf "$scratch/usr/src/linux-source-6.12.tar.xz" -C "$out" --strip-components 1 \
		linux-source-6.12/scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch} \
		linux-source-6.12/tools/{arch/arm64,build,include,lib,scripts} \
		linux-source-6.12/tools/testing/selftests/kselftest{,_harness}.h
}

# What runs an installation of kselftests.
fetch_kselftest-runner() {
	debian_unpack "$scratch" linux-source-6.12
	tar -xf "$scratch/usr/src/linux-source-6.12.tar.xz" -C "$out" --strip-components 4 \
		linux-source-6.12/tools/testing/selftests/{run_kselftest.sh,kselftest}
}

# arch/, with the vendors' event tables.
fetch_tables() {
	debian_unpack "$scratch" "linux-source-$1"
	tar -xf "$scratch/usr/src/linux-source-$1.tar.xz" -C "$out" --strip-components 4 \
		"linux-source-$1/tools/perf/pmu-events/arch"
}

# For arm64.
fetch_gtest() {
	debian_unpack "$out" libgtest-dev
}

# A whole kernel tree, less what no arm64 build of ours reads.
fetch_source() {
	local -A suite=([5.10]=bullseye [7.3]=trixie-backports)

	debian_update "${suite[$1]-}"
	debian_unpack "$scratch" "linux-source-$1"
	tar -xf "$scratch/usr/src/linux-source-$1.tar.xz" -C "$out" --strip-components 1 \
		--exclude 'drivers/gpu/drm/amd/include' --exclude 'arch/*/boot/dts/*/*.dts*'
}

name=${1-} version=${2-}
recipe=fetch_$name
declare -F "$recipe" >/dev/null || die "nothing to fetch by the name '$name'"
case $name in
kernel) choices=("${stock_kernels[@]}" "${built_kernels[@]}") ;;
source) choices=(5.10 6.12 7.3) ;;
perf | tables) choices=(6.1 6.12) ;;
*) choices=('') ;;
esac
[[ $name != perf ]] || version=$(nearest_perf "$version")
is_among "$version" "${choices[@]}" ||
	die "there is no $name '$version'${choices[0]:+: choose from ${choices[*]}}"

# A changed recipe gets a new folder.
if [[ $name == kernel ]] && is_among "$version" "${built_kernels[@]}"; then
	recipe=build_kernel
	text=$(declare -f build_kernel && kernel_options "$version")
elif [[ $name == system ]]; then
	text=$(declare -f fetch_system register_package configure_system)
else
	text=$(declare -f "$recipe" copy_program pack_program)
fi
part=$cache/$name${version:+-$version}.$(cksum <<<"$text" | cut -d' ' -f1)

if [[ ! -d $part ]]; then
	lock "$part.lock"
	if [[ ! -d $part ]]; then
		out=$part.incomplete scratch=$part.scratch
		rm -rf "$out" "$scratch"
		mkdir "$out" "$scratch"
		debian_update
		progress "Fetching $name${version:+ $version}"
		"$recipe" "$version"
		mv "$out" "$part"
		rm -rf "$scratch"
	fi
fi
echo "$part"
