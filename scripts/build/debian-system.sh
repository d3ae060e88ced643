# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The recipe of fetch.sh for an arm64 Debian 12 system on a disk. It is put together without
# running arm64 code, since installing a compiler under emulation would take many minutes.

# usage: register_package ROOT DEB; unpacks it, and tells dpkg. Its scripts are not run.
register_package() {
	local database=$1/var/lib/dpkg name

	# shellcheck disable=SC2016 # dpkg-deb expands it
	name=$(dpkg-deb --show --showformat '${Package}:${Multi-Arch}' "$2")
	if [[ $name == *:same ]]; then name=${name%:*}:arm64; else name=${name%:*}; fi

	dpkg-deb --fsys-tarfile "$2" |
		tar -xv -C "$1" --keep-directory-symlink --anchored \
			--exclude './usr/share/doc/*' --exclude './usr/share/locale/*' |
		sed 's|^\./$|./.|; s|^\.||; s|/$||' >"$database/info/$name.list"
	printf '%s\nStatus: install ok installed\n\n' "$(dpkg-deb --field "$2")" >>"$database/status"
}

# usage: configure_system ROOT; does what matters of the packages' scripts.
configure_system() {
	local name

	for name in passwd group; do
		cp "$1/usr/share/base-passwd/$name.master" "$1/etc/$name"
	done
	for name in awk:mawk cc:gcc c++:g++ which:which.debianutils; do
		ln -s "${name#*:}" "$1/usr/bin/${name%:*}"
	done
	echo 'deb [trusted=yes] file:/srv/mirror ./' >"$1/etc/apt/sources.list"
}

# Makes disk, with its kernel in Image and modules/. The system has a compiler and the
# kernel's headers. The smaller packages that a user of ours needs are in a mirror on the disk.
fetch_system() {
	local root=$scratch/root mirror=$scratch/root/srv/mirror
	local offered=(dkms pkgconf libgtest-dev libboost-dev libbz2-dev libcli11-dev libdw-dev libfmt-dev
		libbenchmark-dev libiberty-dev nlohmann-json3-dev robin-map-dev)
	local installed headers release modules name number=0

	headers=$(debian_dependency linux-headers-6.12-arm64 '^linux-headers-')
	release=${headers#linux-headers-} modules=$root/lib/modules/$release
	installed=('?essential?architecture(arm64)' usr-is-merged mawk apt
		"$headers" "linux-image-$release-unsigned" build-essential cmake git kmod linux-perf openssl)

	mkdir -p "$root"/{usr/{bin,sbin,lib},var/lib/dpkg/{info,updates}} "$mirror" "$out/modules"
	ln -s usr/{bin,sbin,lib} "$root"
	echo 1 >"$root/var/lib/dpkg/info/format"

	debian_closure "${installed[@]}" | sort >"$scratch/installed"
	debian_closure "${installed[@]}" "${offered[@]}" | sort | comm -13 "$scratch/installed" - >"$scratch/offered"
	debian_download "$scratch" <"$scratch/installed"
	debian_download "$mirror" <"$scratch/offered"
	(cd "$mirror" && dpkg-scanpackages . >Packages)
	for name in "$scratch"/*.deb; do
		register_package "$root" "$name"
	done
	configure_system "$root"

	cp "$root/boot/vmlinuz-$release" "$out/Image"
	# Enough to mount the disk, in the order of loading.
	for name in virtio_mmio virtio_blk crc16 crc32c_generic mbcache jbd2 ext4; do
		find "$modules" -name "$name.ko.xz" -exec xz -dc {} + >"$out/modules/$number-$name.ko"
		number=$((number + 1))
	done
	# Those are built in.
	find "$out/modules" -empty -delete
	# depmod would decompress them all, at each installation.
	rm -r "$modules/kernel"

	quietly fakeroot /sbin/mke2fs -t ext4 -O ^has_journal -d "$root" "$out/disk" 4G
}
