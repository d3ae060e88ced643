#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In Debian: the packages, from their installation to their removal.

# shellcheck source=selftests/packages/user.sh
. /mnt/user.sh

cp /mnt/*.deb /home/user
apt-get -q update
apt-get -q install pkgconf
follow_the_manual || { cat /var/lib/dkms/chainpmu/*/build/make.log; exit 1; }
prints '^chainpmu/.*: installed' dkms status -k "$(uname -r)"
prints 'DKMS module signing key' modinfo -F signer chainpmu
test -s /usr/share/man/man1/chainpmu.1.gz

module_loads_and_counts
command_works
example_counts /usr/share/doc/libchainpmu-dev/examples/measure.cpp

modprobe -r chainpmu
apt-get -q purge chainpmu chainpmu-data chainpmu-dkms libchainpmu1 libchainpmu-dev
module_is_gone
nothing_left_in /usr /etc /var/lib/dkms
