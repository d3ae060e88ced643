#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: enter-folder.sh SUITE MIRROR SECURITY_MIRROR FOLDER
# Makes a new Debian with debootstrap, and runs FOLDER/script in it, where that folder is /mnt.
# It needs root, and a namespace of its own for the mounts.

set -euo pipefail

# Not in /tmp, which may be in memory, or forbid devices.
root=$(mktemp -d -p /var/tmp)
trap 'umount -lR "$root"; rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
mount --bind "$root" "$root"

debootstrap --variant=minbase --include=git,make,sudo "$1" "$root" "$2"
printf 'deb %s %s main\n' "$2" "$1" "$2" "$1-updates" "$3" "$1-security" >"$root/etc/apt/sources.list"
cp /etc/hosts "$root/etc"
echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
# Packages must not start their services on this machine.
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
cp -R "$4"/* "$root/mnt"
chmod -R a+rX "$root/mnt"

mount -t proc none "$root/proc"
mount --rbind /sys "$root/sys"
mount --rbind /dev "$root/dev"
chroot "$root" useradd --uid 1000 --create-home user
chroot "$root" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin sh /mnt/script
