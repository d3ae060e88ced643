#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a new Debian on the build machine: what the manual builds there for a board.

# shellcheck source=selftests/packages/user.sh
. /mnt/user.sh

clone
# The manual's ~/linux is a kernel's tree with its image, and /mnt/board the board's root.
as_user 'scripts/install/packages.sh boards'
kernel=$(as_user 'scripts/fetch.sh kernel 6.12')
as_user "cp -R $kernel/headers/ ~/linux && install -D $kernel/Image ~/linux/arch/arm64/boot/Image"
ln -sfn "$(realpath "$kernel/headers/scripts")" /home/user/linux/scripts
ln -sfn "$(realpath "$kernel/headers/tools")" /home/user/linux/tools
mkdir /mnt/board
# check-kernel would otherwise repeat much of "make test-kernels".
user_settings=SUITES=count_test

follow_the_manual
ls build/dist/*.tar.gz build/deb/chainpmu_*_arm64.deb /mnt/board/usr/bin/chainpmu
grep chainpmu.ko /mnt/board/lib/modules/*/modules.dep
prints '^chainpmu [0-9]' as_user 'chainpmu --version'
