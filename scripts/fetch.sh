#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: fetch.sh kernel VERSION | perf VERSION | tables VERSION | qemu | busybox | kmod | gtest | tools
# Prints the cached folder that holds the part, after downloading it if need be.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/debian.sh
source "$top/scripts/debian.sh"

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

# checkpatch, the kselftest harness and libperf, which no smaller package has.
fetch_tools() {
	debian_unpack "$scratch" linux-source-6.12
	tar -xf "$scratch/usr/src/linux-source-6.12.tar.xz" -C "$out" --strip-components 1 \
		linux-source-6.12/scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch} \
		linux-source-6.12/tools/{arch/arm64,build,include,lib,scripts} \
		linux-source-6.12/tools/testing/selftests/kselftest{,_harness}.h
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

recipe=fetch_${1-}
declare -F "$recipe" >/dev/null || die "nothing to fetch by the name '${1-}'"
case $1:${2-} in
kernel:6.1 | kernel:6.12 | perf:6.1 | perf:6.12 | tables:6.1 | tables:6.12) ;;
qemu: | busybox: | kmod: | gtest: | tools:) ;;
*) die "there is no $1 '${2-}': choose 6.1 or 6.12" ;;
esac

# A changed recipe gets a new folder.
part=$cache/$1${2:+-$2}.$(declare -f "$recipe" copy_program pack_program | cksum | cut -d' ' -f1)

if [[ ! -d $part ]]; then
	lock "$cache/lock"
	if [[ ! -d $part ]]; then
		out=$cache/incomplete scratch=$cache/scratch
		rm -rf "$out" "$scratch"
		mkdir "$out" "$scratch"
		debian_update
		progress "Fetching $*"
		"$recipe" "${@:2}"
		mv "$out" "$part"
		rm -rf "$scratch"
	fi
fi
echo "$part"
