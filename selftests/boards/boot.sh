#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: boot.sh BOARD KERNEL JOB [FILE...]
# Boots a board, runs the shell script JOB in a folder that holds the FILEs, and
# exits as it did: or with 125 after a kernel warning, a crash or a time-out.
# CPUS, ICOUNT, PERF and TIMEOUT are as "make help" says. MORE_CMDLINE is for the kernel,
# and QEMU_PLUGIN for the emulator. OVERLAY is a .dtbo for a board that has an edit_tree.
# BOARD_SYSTEM names a folder with an Image to boot instead of KERNEL's, and a disk whose
# changes are thrown away.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=selftests/boards/boards.sh
source "$top/selftests/boards/boards.sh"
# shellcheck source=selftests/boards/device-tree.sh
source "$top/selftests/boards/device-tree.sh"

board=$1 kernel=$2 job=$3
files=("${@:4}")
describe_board "$board"
describe_kernel "$kernel"
cpus=${CPUS:-1} icount=${ICOUNT:-${board_is[icount]}}
perf=${PERF:-${kernel_is[perf]}} limit=${TIMEOUT:-1200}

[[ $cpus == [1-8] ]] || die "CPUS must be 1 to 8, not '$cpus'"
[[ $icount =~ ^([0-9]|off)$ ]] || die "ICOUNT must be 0 to 9 or off, not '$icount'"
[[ $limit =~ ^[0-9]+$ ]] || die "TIMEOUT must be a number of seconds, not '$limit'"
mapfile -t cpu_ids < <(seq 0 $((cpus - 1)))

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fetch() {
	"$top/scripts/fetch.sh" "$@"
}

# usage: make_initramfs OUTPUT JOB PART FILE...
make_initramfs() {
	local root=$work/root busybox kmod

	busybox=$(fetch busybox)
	kmod=$(fetch kmod)
	rm -rf "$root"
	install -D "$top/selftests/boards/init" "$root/init"
	grep '^[^#]' "$top/selftests/boards/harmless-warnings" >"$root/harmless-warnings"
	install "$2" "$root/job"
	mkdir "$root/chainpmu"
	(($# == 3)) || cp -RL -- "${@:4}" "$root/chainpmu"
	pack_cpio "$root" | cat {"$busybox","$kmod","$3"}/root.cpio - >"$1"
}

# A warning stops the board at once, and shows its backtrace.
base_cmdline='console=ttyAMA0 loglevel=1 panic=-1 panic_on_warn=1 oops=panic'
# These save emulation time. KASLR brings KPTI, and with it a TLB flush at each system call.
base_cmdline+=' nokaslr init_on_alloc=0 cryptomgr.notests'
base_options=(-nographic -monitor none -nic none -no-reboot)

image=${BOARD_SYSTEM:-$(fetch kernel "$kernel")}/Image
perf_part=$(fetch perf "$perf")
make_initramfs "$work/initramfs" "$job" "$perf_part" "${files[@]}"
cmdline="$base_cmdline ${board_is[cmdline]} ${MORE_CMDLINE-}"
memory=${kernel_is[memory]} reports=1

# usage: edit_tree QEMU_OPTION...; makes $work/dtb for that machine.
edit_tree() {
	quietly qemu-system-aarch64 "$@" -M "dumpdtb=$work/dtb"
	"${board_is[edit_tree]}" "$work/dtb" "${cpu_ids[@]}"
	[[ ! ${OVERLAY-} ]] || fdtoverlay -i "$work/dtb" -o "$work/dtb" "$OVERLAY"
}

# usage: preload_into_qemu NAME GCC_OPTION...; NAME.c stands between a guest's QEMU and KVM.
preload_into_qemu() {
	[[ ! $preload ]] || die "$board cannot have both $preload and $1: each replaces ioctl()"
	"${cross_compile}gcc" -Wall -Werror -shared -fPIC "${@:2}" -o "$work/$1.so" \
		"$top/selftests/boards/$1.c"
	preload=./$1.so guest_files+=("$work/$1.so")
}

if [[ ${board_is[edit_image]} ]]; then
	"$top/selftests/boards/${board_is[edit_image]}" <"$image" >"$work/Image"
	image=$work/Image
fi

if ${board_is[nested]}; then
	guest=(-M 'virt,gic-version=3' -m 512 -smp "$cpus" "${base_options[@]}")
	guest_files=("$image" "$work/initramfs") preload=''
	if [[ ${board_is[edit_tree]} ]]; then
		edit_tree "${guest[@]}" -cpu "${board_is[cpu]}"
		guest+=(-dtb dtb) guest_files+=("$work/dtb") board_is[edit_tree]=''
	fi
	! has spi || preload_into_qemu route-to-spis
	has 6-counters || preload_into_qemu limit-counters "-DCOUNTERS=${board_is[counters]}"
	echo "LD_PRELOAD=$preload qemu-system-aarch64 ${guest[*]} -accel kvm -cpu host" \
		"-kernel Image -initrd initramfs -append '$cmdline'" >"$work/host-job"
	qemu_part=$(fetch qemu)
	make_initramfs "$work/host-initramfs" "$work/host-job" "$qemu_part" "${guest_files[@]}"
	mv "$work/host-initramfs" "$work/initramfs"
	host_kernel=$(fetch kernel 6.12)
	"$top/selftests/boards/trap-guest-reads.pl" <"$host_kernel/Image" >"$work/host-image"
	image=$work/host-image cmdline=$base_cmdline memory=1536 reports=2
	# Under -icount each emulated CPU would count the others' instructions.
	[[ $icount == off ]] || cpus=1
fi

# For the C++ compiler.
[[ ! ${BOARD_SYSTEM-} ]] || memory=4096

options=("${base_options[@]}" -M "${board_is[machine]}" -cpu "${board_is[cpu]}" -smp "$cpus" -m "$memory")
[[ $icount == off ]] || options+=(-icount "shift=$icount,sleep=off")
[[ ! ${QEMU_PLUGIN-} ]] || options+=(-plugin "${QEMU_PLUGIN//,/,,}")
if [[ ${BOARD_SYSTEM-} ]]; then
	options+=(-drive "if=none,id=disk,format=raw,snapshot=on,file=${BOARD_SYSTEM//,/,,}/disk"
		-device 'virtio-blk-device,drive=disk')
fi

if [[ ${board_is[edit_tree]} ]]; then
	edit_tree "${options[@]}"
	options+=(-dtb "$work/dtb")
fi
if ${board_is[uefi]}; then
	uefi=$(fetch uefi)
	options+=(-bios "$uefi/QEMU_EFI.fd" -boot 'menu=on,splash-time=0')
fi

# The console is copied as it comes, so that a prompt shows; only init's report is held back.
copy_console() {
	perl -e '
		$| = 1;
		while (sysread STDIN, $held, 4096, length $held) {
			$held =~ tr/\r//d;
			push @statuses, $1 while $held =~ s/\@board-exit (\d+)\n//;
			print $1 if $held =~ s/\A(.*?)(?=(\@[a-z-]{0,10}( \d*)?)?\z)//s;
		}
		print $held;
		exit 255 if @statuses != $ARGV[0];
		open my $file, ">", $ARGV[1] or die;
		print $file (grep { $_ } @statuses)[-1] // 0;
	' "$reports" "$work/status"
}

progress "Booting $board with Linux $kernel"
input=/dev/null
[[ ! -t 0 ]] || input=/dev/tty
if ! timeout --foreground "$limit" qemu-system-aarch64 "${options[@]}" -kernel "$image" \
	-initrd "$work/initramfs" -append "$cmdline" <"$input" | copy_console; then
	echo "error: the board crashed, or was still running after TIMEOUT=$limit seconds" >&2
	exit 125
fi
exit "$(<"$work/status")"
