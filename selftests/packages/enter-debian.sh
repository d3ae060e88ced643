#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A board's job: runs ./script in the Debian system on the disk, where this folder is /mnt.

set -e
for module in modules/*; do
	insmod "$module"
done
mkdir /debian
mount -t ext4 /dev/vda /debian
for folder in dev proc sys; do
	mount -o rbind "/$folder" "/debian/$folder"
done
mkdir -p /debian/mnt /debian/usr/local/bin /debian/usr/local/share /dev/pts
mount -t devpts none /debian/dev/pts
cp -R ./* /debian/mnt
cp sudo /debian/usr/bin
chmod 4755 /debian/usr/bin/sudo
mkdir -p /debian/home/user
chown 1000:1000 /debian/home/user
echo user:x:1000:1000::/home/user:/bin/bash >>/debian/etc/passwd
ln -s /proc/self/fd /dev/fd
ln -s /proc/self/fd/0 /dev/stdin
ln -s /proc/self/fd/1 /dev/stdout
ln -s /proc/self/fd/2 /dev/stderr

exec chroot /debian /usr/bin/env -i HOME=/root DEBIAN_FRONTEND=noninteractive \
	PATH=/usr/local/bin:/usr/sbin:/usr/bin sh -c 'cd && exec sh /mnt/script'
