#!/usr/bin/perl
# SPDX-License-Identifier: MIT
# usage: kernel_metrics.pl CHAINPMU VERSION COUNT
# Has the command evaluate all COUNT metrics of that kernel's arm64 cores on made-up counts, and
# compares with what Perl makes of each formula. Then it tries the published counts of an N2.

use strict;
use warnings;
use File::Basename qw(dirname);
use File::Temp qw(tempfile);
use JSON::PP qw(decode_json);

my ($chainpmu, $version, $count) = @ARGV;
my $fetch = dirname(__FILE__) . '/../../../scripts/fetch.sh';

sub output_of {
	open my $pipe, '-|', @_ or die "error: $_[0]: $!\n";
	my $output = do { local $/ = undef; <$pipe> };
	close $pipe or die "error: @_ failed\n";
	chomp $output;
	return $output;
}

sub content_of {
	open my $file, '<', $_[0] or die "error: $_[0]: $!\n";
	return do { local $/ = undef; <$file> };
}

my $tables = $version =~ /^6\./ ? output_of($fetch, 'tables', $version) . '/arch'
	: output_of($fetch, 'source', $version) . '/tools/perf/pmu-events/arch';

# Each of GROUPS is [EVENT => COUNT, ...]. Returns what the command says of the core.
sub explained {
	my ($cpu, $slots, @groups) = @_;
	my ($file, $path) = tempfile(UNLINK => 1);

	while (my ($time, $group) = each @groups) {
		my @rest = @$group;
		while (my ($event, $value) = splice @rest, 0, 2) {
			print $file "$value,,$event,$time,50.00,,\n";
		}
	}
	close $file;
	my $report = output_of($chainpmu, 'why', '--json', '--tables', $tables, '--from', $path,
		'--cpu', $cpu, $slots ? ('--slots', $slots) : ());
	return decode_json($report)->{cores}[0];
}

# Its metrics by name.
sub evaluated {
	return map { lc $_->{metric} => $_ } @{explained(@_)->{metrics}};
}

my %standard = map { lc $_->{MetricName} => $_ } @{decode_json(content_of("$tables/arm64/sbsa.json"))};

sub metrics_in {
	my @entries = map { @{decode_json(content_of($_))} } glob "$tables/arm64/$_[0]/*.json";

	return map { lc $_->{MetricName} => $_ } grep { $_->{MetricExpr} }
		map { +{%{$standard{lc($_->{ArchStdEvent} // '')} // {}}, %$_} } @entries;
}

# Fills COUNTS with the events that it meets.
sub value_of {
	my ($name, $metrics, $counts, $cpu) = @_;

	return 2 if $name eq 'duration_time';
	# Two names for one event must have one count.
	$name = $counts->{alias}{$name} // $name unless $metrics->{$name};
	return $counts->{of}{$name} //= 1000 + int rand 1e9 unless $metrics->{$name};

	my $text = lc $metrics->{$name}{MetricExpr};
	$text =~ s/\w+\@event\\=0x(\w+)\@/r$1/g;
	$text =~ s/strcmp_cpuid_str\((\w+)\)/hex($cpu) >> 4 == hex($1) >> 4 && hex($cpu) >= hex($1) ? 1 : 0/ge;
	$text =~ s/\(([^()]*)\) if \(([^()]*)\) else \(([^()]*)\)/($2) ? ($1) : ($3)/g;
	$text =~ s/\|/||/g;
	$text =~ s/#slots/7/g;
	$text =~ s/\b([a-z]\w*)/sprintf '(%.17g)', value_of("$1", $metrics, $counts, $cpu)/ge;
	$text =~ m{^[-+*/()\d.e ?:|^]+$} or die "error: $name: cannot check '$text'\n";
	return eval $text // die "error: $name: $@";
}

srand 1;
my (%is_seen, @faults);
my $checked = 0;
for my $row (grep { /^0x/ } split /\n/, content_of("$tables/arm64/mapfile.csv")) {
	my ($first, undef, $folder) = split /,/, $row;
	my %metrics = metrics_in($folder) or next;
	$checked += keys %metrics unless $is_seen{$folder}++;

	my $listed = decode_json(output_of($chainpmu, qw(events list --json --tables), $tables, '--cpu', $first));
	my %alias = map { lc $_->{name} => sprintf 'r%x', hex $_->{config} } @{$listed->{events}};

	# The N2 has an erratum until r0p3.
	for my $cpu (map { sprintf '0x%08x', hex($first) + $_ } 2, 3) {
		my %counts = (alias => \%alias, of => {});
		my %wanted = map { $_ => value_of($_, \%metrics, \%counts, $cpu) } sort keys %metrics;
		my %found = evaluated($cpu, 7, [duration_time => 2e9, %{$counts{of}}]);

		for my $name (sort keys %wanted) {
			my ($scale) = ($metrics{$name}{ScaleUnit} // 1) =~ /^([\d.]+(?:e-?\d+)?)/;
			my ($value, $right) = ($found{$name}{value}, $wanted{$name} * $scale);
			push @faults, "$folder, $cpu: $name is " . ($value // $found{$name}{note} // 'missing') . ", not $right"
				unless defined $value && abs($value - $right) <= 1e-9 * abs $right;
		}
	}
}
push @faults, "there are $checked metrics, not $count" if $checked != $count;

# https://lore.kernel.org/all/1673601740-122788-1-git-send-email-renyu.zj@linux.alibaba.com/
# Those counts are older than the formulas' terms for mispredictions.
my @published = (
	[cpu_cycles => 3408960257, stall_slot => 19576079610, op_spec => 877673452,
		op_retired => 876324270, br_mis_pred => 0],
	[cpu_cycles => 3406548064, stall_slot_frontend => 7961814801, br_mis_pred => 0],
	[cpu_cycles => 3415528440, stall_slot_backend => 11746647747, br_mis_pred => 0],
	[inst_retired => 901495, br_retired => 201603, br_mis_pred_retired => 9004],
	[l2d_tlb => 29940, l2d_tlb_refill => 5998], [l1i_tlb => 2173957, l1i_tlb_refill => 1753]);
my %printed = (
	'0x410fd490' => {retiring => '5.1', bad_speculation => '0.0', frontend_bound => '26.7',
		backend_bound => '68.8', branch_mpki => '10.0', branch_misprediction_ratio => '4.5',
		branch_pki => '223.6', l2_tlb_miss_ratio => '20.0', l1i_tlb_miss_ratio => '0.1'},
	# What the same counts give without the erratum's correction.
	'0x410fd493' => {retiring => '-14.8'},
	# The Cobalt 100 is an N2 that has it.
	'0x6d0fd490' => {retiring => '5.1', frontend_bound => '26.7'});
for my $cpu (sort keys %printed) {
	my %found = evaluated($cpu, 0, @published);
	for my $name (sort keys %{$printed{$cpu}}) {
		# Linux 6.12 has the ratios as fractions.
		my $scale = $found{$name}{unit} =~ /^per / ? 100 : 1;
		my $value = sprintf '%.1f', $scale * ($found{$name}{value} // 'nan');
		print "$cpu: $name $value\n";
		push @faults, "$cpu: $name is $value, not $printed{$cpu}{$name}" if $value ne $printed{$cpu}{$name};
	}
}

# Model-labelled cases for the vendors whose formulas take one share as the rest of the others. The
# first event of such a formula is not the one to sample.
my @ampere = (cpu_cycles => 1000, op_spec => 800, op_retired => 800);
my @hisilicon = (cpu_cycles => 1000, inst_spec => 800, inst_retired => 800);
for my $case (
	['ampereone', 'fetch cycles', @ampere, stall_slot_backend => 200],
	['ampereone', 'backend stall_slot_backend', @ampere, stall_slot_backend => 3000],
	['ampereone', 'memory stall_backend_cache', @ampere, stall_slot_backend => 3000,
		stall_backend_cache => 600, stall_backend_tlb => 10],
	['kunpeng-920', 'fetch fetch_bubble', @hisilicon, fetch_bubble => 3000],
	['kunpeng-920', 'backend cycles', @hisilicon, fetch_bubble => 200],
	['kunpeng-920', 'memory mem_stall_anyload', @hisilicon, fetch_bubble => 200,
		mem_stall_anyload => 600, r7005 => 10],
) {
	my ($cpu, $wanted, @counts) = @$case;
	my $found = join ' ', @{explained($cpu, 4, \@counts)}{qw(diagnosis event)};
	push @faults, "$cpu: the advice is '$found', not '$wanted'" if $found ne $wanted;
}

die map { "error: $_\n" } @faults if @faults;
print "all $checked metrics of Linux $version have the right values\n";
