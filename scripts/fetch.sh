#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: fetch.sh kernel KERNEL | source VERSION | perf VERSION | tables VERSION
#        fetch.sh qemu | busybox | kmod | gtest | benchmark | libdw | papi | uefi | tools | keyring
#        fetch.sh stress-ng | node-exporter | setpriv | system | host-perf | profiled
# Prints the cached folder that holds the part, after downloading or building it if need be.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=scripts/build/debian.sh
source "$top/scripts/build/debian.sh"
# shellcheck source=scripts/build/debian-system.sh
source "$top/scripts/build/debian-system.sh"
# shellcheck source=scripts/build/kernel.sh
source "$top/scripts/build/kernel.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"

# Each recipe fills $out, and may use $scratch.

# Image, and headers/ for "make -C".
fetch_kernel() {
	local headers common kbuild image

	headers=$(debian_dependency "${kernel_is[headers]}" '^linux-headers-')
	common=$(debian_dependency "$headers" '^linux-headers-.*-common$')
	kbuild=$(debian_dependency "$headers" '^linux-kbuild-')
	image=${headers/headers/image}-unsigned

	debian_unpack "$out" "$headers" "$common" "$kbuild:$build_arch"
	debian_unpack "$scratch" "$image"
	mv "$scratch"/boot/vmlinuz-* "$out/Image"
	ln -s "usr/src/$headers" "$out/headers"
	sed -i "s|/usr/src/|$part/usr/src/|" "$out/headers/Makefile"
	# They ask for Debian 12's version of gcc, which other systems lack.
	sed -i 's/gcc-[0-9]*$/gcc/' "$out/headers/.kernelvariables"
	# With vmlinux present, Kbuild wants pahole to add BTF to the module.
	rm -f "$out/headers/vmlinux"
}

# Copies an arm64 program and the libraries that it needs from $scratch to $root.
copy_program() {
	local library

	install -D "$1" "$root/$2"
	for library in $("${cross_compile}readelf" -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)]/\1/p'); do
		[[ -e $root/lib/$library ]] ||
			copy_program "$(find "$scratch" -path '*/lib/aarch64-linux-gnu/*' \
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
	# Debian 12 has it only as a backport, and those leave the mirrors long before their release.
	[[ $1 != 6.12 ]] || debian_update trixie
	pack_program linux-perf usr/bin/perf
}

# perf 6.12 for this machine, with its own libraries.
fetch_host-perf() {
	local libraries

	debian_update trixie
	debian_unpack_with_dependencies "$out" "linux-perf:$build_arch"
	libraries=$part/usr/lib/$(uname -m)-linux-gnu
	printf '#!/bin/sh\nexec "%s"/ld-linux-*.so.? --library-path "%s" "%s" "$@"\n' \
		"$libraries" "$libraries" "$part/usr/bin/perf" >"$out/perf"
	chmod +x "$out/perf"
}

# Programs to profile, and objdump for "perf annotate", in debian/. They have perf 6.12's C library.
fetch_profiled() {
	local root=$out/debian program

	debian_update trixie
	debian_unpack_with_dependencies "$scratch" jq sqlite3 zstd binutils
	for program in jq sqlite3 zstd objdump; do
		copy_program "$scratch/usr/bin/$program" "bin/$program"
	done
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

fetch_setpriv() {
	pack_program util-linux usr/bin/setpriv
}

fetch_node-exporter() {
	pack_program prometheus-node-exporter usr/bin/prometheus-node-exporter
}

# What no smaller package has: checkpatch, libperf, kselftest's harness and runner, and the
# vendors' event tables. They come together since each pass over the archive takes 15 seconds.
fetch_excerpts() {
	debian_unpack "$scratch" "linux-source-$1"
	tar -xf "$scratch/usr/src/linux-source-$1.tar.xz" -C "$out" --strip-components 1 \
		"linux-source-$1"/scripts/{checkpatch.pl,spelling.txt,const_structs.checkpatch} \
		"linux-source-$1"/tools/{arch/arm64,build,include,lib,scripts,perf/pmu-events/arch} \
		"linux-source-$1"/tools/testing/selftests/{kselftest{,.h,_harness.h},run_kselftest.sh}
}

# For arm64.
fetch_gtest() {
	debian_unpack "$out" libgtest-dev
}

# Google Benchmark, for arm64.
fetch_benchmark() {
	debian_unpack "$out" libbenchmark-dev "$(debian_dependency libbenchmark-dev '^libbenchmark')"
}

# With what its static archive needs, the shared libraries for the Debian packages, and libiberty.
fetch_libdw() {
	debian_unpack "$out" lib{dw,elf}{1,-dev} zlib1g{,-dev} liblzma{5,-dev} libbz2-{1.0,dev} libiberty-dev
}

fetch_papi() {
	debian_unpack "$out" libpapi-dev libpfm4-dev
}

fetch_keyring() {
	debian_unpack "$out" debian-archive-keyring
}

fetch_uefi() {
	debian_unpack "$scratch" qemu-efi-aarch64
	mv "$scratch/usr/share/qemu-efi-aarch64/QEMU_EFI.fd" "$out"
}

# A whole kernel tree, less what no arm64 build of ours reads.
fetch_source() {
	debian_update "${kernel_is[debian_suite]}"
	debian_unpack "$scratch" "linux-source-$1"
	tar -xf "$scratch/usr/src/linux-source-$1.tar.xz" -C "$out" --strip-components 1 \
		--exclude 'drivers/gpu/drm/amd/include' --exclude 'arch/*/boot/dts/*/*.dts*'
}

name=${1-} version=${2-} folder=''
case $name in
kernel | source) describe_kernel "$version" ;;
perf | tables) is_among "$version" 6.1 6.12 || die "there is no $name '$version': choose from 6.1 6.12" ;;
*) [[ ! $version ]] || die "$name has no versions: leave '$version' out" ;;
esac
if [[ $name:$version == kernel:given ]]; then
	[[ ${GIVEN_KERNEL-} ]] || die "the kernel 'given' is for 'make check-kernel'"
	echo "$GIVEN_KERNEL"
	exit
fi
case $name in
tools) name=excerpts version=6.12 ;;
tables) name=excerpts folder=/tools/perf/pmu-events ;;
esac
recipe=fetch_$name
declare -F "$recipe" >/dev/null || die "nothing to fetch by the name '$name'"

# A changed recipe gets a new folder.
if [[ $name == kernel && ! ${kernel_is[headers]} ]]; then
	recipe=build_kernel
	text=$(declare -f build_kernel && kernel_options)
elif [[ $name == system ]]; then
	text=$(declare -f fetch_system register_package configure_system)
else
	text=$(declare -f "$recipe" copy_program pack_program)${kernel_is[headers]-}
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
echo "$part$folder"
