#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
# usage: trap-guest-reads.pl <Image >Image-for-a-KVM-host
#
# While a guest runs, KVM sets every bit of PMUSERENR_EL0 and relies on
# MDCR_EL2.TPM to trap the guest's user-mode reads. With ER or CR set, QEMU
# skips that trap, and the guest reads the host's counters. This makes KVM set
# EN alone, which on hardware means the same.

use strict;
use warnings;

binmode STDIN;
binmode STDOUT;
my $image = do { local $/ = undef; <STDIN> };
my $patched = 0;

# MSR PMUSERENR_EL0, Xn, shortly after MOV Xn, #0xf.
while ($image =~ /([\x00-\x1e])\x9e\x1b\xd5/g) {
	my ($register, $end) = (ord $1, pos $image);

	next if $end % 4;
	for my $at (map { $end - 4 * $_ } 2 .. 6) {
		next if unpack('V', substr $image, $at, 4) != (0xd28001e0 | $register);
		substr $image, $at, 4, pack 'V', 0xd2800020 | $register;
		$patched++;
	}
	pos $image = $end;
}

die "error: found KVM's write of PMUSERENR_EL0 $patched times, not twice\n" if $patched != 2;
print $image;
