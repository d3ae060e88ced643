#!/usr/bin/perl
# SPDX-License-Identifier: MIT
# usage: kernel_tables.pl COMMAND VERSION
# Every arm64 and AMD table of that Linux must load, and give exactly the names
# and encodings that this script works out for itself.

use strict;
use warnings;
no warnings 'portable'; # AMD's wide codes need 64 bits
use FindBin;
use JSON::PP;

my ($command, $version) = @ARGV;

sub output_of {
	open(my $pipe, '-|', @_) or die "$_[0]: $!\n";
	my @lines = <$pipe>;
	close($pipe) or die "failed: @_\n";
	chomp(@lines);
	return @lines;
}

sub text_of {
	open(my $file, '<', $_[0]) or die "$_[0]: $!\n";
	local $/;
	return scalar(<$file>);
}

sub entries_in {
	return map { @{ decode_json(text_of($_)) } } glob("'$_[0]'/*.json");
}

my $arch = (output_of("$FindBin::Bin/../../../scripts/fetch.sh", 'tables', $version))[0] . '/arch';
my %standard = map { lc($_->{EventName} // $_->{MetricName}) => $_ } entries_in("$arch/arm64");
my $failures = 0;

sub fail {
	print "Linux $version: @_\n";
	$failures++;
}

# Name and config of each event that the command lists with this origin.
sub listed {
	my ($origin, @options) = @_;
	return map { lc($_->[0]) => hex($_->[2]) } grep { $_->[4] eq $origin }
		map { [split(/,/, s/"[^"]*"//r)] } output_of($command, qw(events list --csv), @options);
}

sub expected {
	my ($folder) = @_;
	my %configs;

	for my $entry (entries_in("$arch/$folder")) {
		my %event = (%{ $standard{ lc($entry->{ArchStdEvent} // '') } // {} }, %$entry);
		next if $event{Unit} || $event{MetricName};

		my ($code, $mask) = map { hex($_ // 0) } @event{qw(EventCode UMask)};
		$configs{ lc($event{EventName}) } =
			$folder =~ /^arm64/ ? $code : ($code >> 8) << 32 | $mask << 8 | $code & 0xff;
	}
	return %configs;
}

my %folders = map { /^(0x\w+),\w+,([^,]+),core/ ? ($1 => "arm64/$2") : () }
	split(/\n/, text_of("$arch/arm64/mapfile.csv"));
my %zen = ('23-11' => 1, '23-31' => 2, '23-71' => 2, '25-21' => 3);
%zen = (%zen, '25-11' => 4, '26-2' => 5) if $version ne '6.1';
$folders{"AuthenticAMD-$_"} = "x86/amdzen$zen{$_}" for keys(%zen);

for my $folder (map { s|^\Q$arch\E/||r } glob("'$arch'/x86/amd*")) {
	grep { $_ eq $folder } values(%folders) or fail("no model here stands for $folder");
}

my %expected;
for my $cpu (sort(keys(%folders))) {
	my %want = %{ $expected{ $folders{$cpu} } //= { expected($folders{$cpu}) } };
	my %got = listed('table', '--tables', $arch, '--cpu', $cpu);
	my %names = (%want, %got);

	keys(%want) > 20 or fail("$cpu has only " . keys(%want) . ' events');
	for my $name (sort(keys(%names))) {
		my ($want, $got) = map { $_ // 'absent' } $want{$name}, $got{$name};
		$want eq $got or fail("$cpu: $name should be $want, and is $got");
	}
}

# A core that no table covers has the built-in events, which must be the kernel's too.
my %built_in = listed('architected', '--tables', $arch, '--cpu', '0x990f1230');
for my $name (grep { $standard{$_}{EventCode} && $_ ne 'chain' } sort(keys(%standard))) {
	($built_in{$name} // -1) == hex($standard{$name}{EventCode}) or fail("built in wrongly: $name");
}

keys(%folders) > 25 or fail('the mapfile has only ' . keys(%folders) . ' models');
printf("%d models, %d tables, %d failures\n", scalar(keys(%folders)), scalar(keys(%expected)),
	$failures);
exit($failures > 0);
