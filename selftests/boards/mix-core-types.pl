#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
# usage: mix-core-types.pl <Image >Image-with-two-core-types
#
# QEMU's board has one type of core. But EL1 reads its MIDR from VPIDR_EL2, which the kernel
# fills in as it leaves EL2. This makes it put bit 0 of the CPU's number into the part number,
# so that even CPUs stay a Cortex-A53 (0xd03) and odd ones become a Cortex-A57 (0xd07).

use strict;
use warnings;

binmode STDIN;
binmode STDOUT;
my $image = do { local $/ = undef; <STDIN> };

# MRS X0, MIDR_EL1; MRS X1, MPIDR_EL1
my $reads = pack 'V*', 0xd5380000, 0xd53800a1;
# MSR VPIDR_EL2, X0; MSR VMPIDR_EL2, X1
my $writes = pack 'V*', 0xd51c0000, 0xd51c00a1;
# BFI X0, X1, #6, #1; MSR VPIDR_EL2, X0. QEMU has reset VMPIDR_EL2 to the right value.
my $mixing = pack 'V*', 0xb37a0020, 0xd51c0000;

$image =~ s/\Q$reads$writes\E/$reads$mixing/g
	or die "error: this kernel does not set VPIDR_EL2 as Debian's do\n";
print $image;
