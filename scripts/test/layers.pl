#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
# usage: layers.pl LAYERS FILE...
# Fails if the FILEs include each other against the order in LAYERS, or in a cycle of modules or
# of folders. A module is the files of one folder and one name, such as foo.c and foo.h.

use strict;
use warnings;
use File::Basename qw(dirname);
use List::Util qw(first max);

my ($layers_file, @files) = @ARGV;
my @faults;

sub lines_of {
	my ($path) = @_;

	open my $file, '<', $path or die "error: $path: $!\n";
	return <$file>;
}

# A graph is {FROM => {TO => why}}. Returns a shortest path of one step or more, if there is any.
sub path {
	my ($graph, $from, $to) = @_;
	my @queue = ([$from]);
	my %seen;

	while (my $path = shift @queue) {
		for my $next (sort keys %{$graph->{$path->[-1]} // {}}) {
			return [@$path, $next] if $next eq $to;
			push @queue, [@$path, $next] unless $seen{$next}++;
		}
	}
	return;
}

my (%order, %seen_of, @chains);
for (lines_of($layers_file)) {
	next if /^\s*(#|$)/;
	if (/^\S+( -> \S+)+$/) {
		push @chains, [grep { $_ ne '->' } split];
	} elsif (my ($viewer, $folder, $names) = /^(\S+) sees of (\S+): (.+)$/) {
		$seen_of{$viewer}{$folder}{"$folder/$_"} = 1 for split ' ', $names;
	} else {
		die "error: $layers_file: write 'A -> B' or 'A sees of B: FILE', not $_";
	}
}

my %is_named = map { $_ => 1 } map { @$_ } @chains;

# The layers that a word of a chain stands for.
sub expand {
	my ($parent) = $_[0] =~ m{^(.+)/\*$} or return @_;

	return grep { !$is_named{$_} } map { m{^(\Q$parent\E/[^/]+)/} } @files;
}

for my $chain (@chains) {
	my @above;

	for my $word (@$chain) {
		for my $layer (expand($word)) {
			$order{$layer} //= {};
			$order{$_}{$layer} = $layers_file for @above;
		}
		@above = expand($word);
	}
}

# The folder whose list of files for $file lacks $header, if there is one.
sub hiding_folder {
	my ($file, $header) = @_;

	for my $lists (map { $seen_of{$_} } grep { index($file, "$_/") == 0 } keys %seen_of) {
		my $folder = first { index($header, "$_/") == 0 && !$lists->{$_}{$header} } keys %$lists;

		return $folder if $folder;
	}
	return;
}

sub module_of { return $_[0] =~ s/\.\w+$//r }

sub layer_of {
	my $folder = dirname($_[0]);

	$folder = dirname($folder) until $order{$folder} || $folder eq dirname($folder);
	return $order{$folder} && $folder;
}

sub shared_folders {
	my ($left, $right) = map { [split m{/}, dirname($_)] } @_;

	return first { $_ == @$left || $_ == @$right || $left->[$_] ne $right->[$_] } 0 .. @$left;
}

# The files that an #include can mean: the nearest of that name, whatever the compiler's -I says.
sub resolve {
	my ($file, $name) = @_;
	my $beside = dirname($file) . "/$name";

	1 while $beside =~ s{[^/]+/\.\./|(?<=/)\./}{};
	return $beside if grep { $_ eq $beside } @files;

	$name =~ s{^(\.\.?/)+}{};
	my @named = grep { "/$_" =~ m{/\Q$name\E$} } @files;
	my $nearest = max map { shared_folders($file, $_) } @named;
	return grep { shared_folders($file, $_) == $nearest } @named;
}

my (%modules, %folders);
for my $file (@files) {
	my $layer = layer_of($file);
	my $number = 0;

	push @faults, "$file is in no layer: move it, or add its folder to $layers_file" unless $layer;
	for (lines_of($file)) {
		$number++;
		# A bare <name> is the system's.
		next unless m{^\s*#\s*include\s*(?|"([^"]+)"|<([^>]+/[^>]+)>)};
		for my $header (resolve($file, "$1")) {
			my $why = "$file:$number includes $header";
			my $below = layer_of($header);

			$modules{module_of($file)}{module_of($header)} //= $why;
			$folders{dirname($file)}{dirname($header)} //= $why;
			if (my $folder = hiding_folder($file, $header)) {
				push @faults, "$why, which is private to $folder: use one that $layers_file lists";
			}
			next if !$layer || !$below || $layer eq $below || path(\%order, $layer, $below);
			push @faults, "$why, but $below is not below $layer: move what both need down";
		}
	}
}

# A header can declare what another module defines, so in C a call ties two modules as well.
my %code = map { $_ => join('', lines_of($_)) =~ s{/\*.*?\*/|"(\\.|[^"\\\n])*"}{}gsr } grep { /\.c$/ } @files;
my (%defined, %exported);
for my $file (sort keys %code) {
	while ($code{$file} =~ /^(\w[\w *]*?)\b(\w+)\([^;{}]*\)\n\{/gm) {
		$defined{$file}{$2} = 1;
		$exported{dirname($file)}{$2} = $file if index($1, 'static') < 0;
	}
}
for my $file (sort keys %code) {
	for my $name ($code{$file} =~ /(?<![.>])\b(\w+)\(/g) {
		my $home = $exported{dirname($file)}{$name};

		next if !$home || $defined{$file}{$name};
		$modules{module_of($file)}{module_of($home)} //= "$file calls $name() of $home";
	}
}

# Reports each knot once, with all that is in it and one of its shortest cycles.
sub find_cycles {
	my ($kind, $graph) = @_;
	my %reported;

	delete $graph->{$_}{$_} for keys %$graph;
	my @tied = grep { path($graph, $_, $_) } sort keys %$graph;
	for my $node (@tied) {
		next if $reported{$node};
		my @knot = grep { path($graph, $node, $_) && path($graph, $_, $node) } @tied;
		my ($cycle) = sort { @$a <=> @$b } map { path($graph, $_, $_) } @knot;

		$reported{$_} = 1 for @knot;
		push @faults, join "\n\t", "these $kind form a cycle: @knot",
			map { $graph->{$cycle->[$_ - 1]}{$cycle->[$_]} } 1 .. $#$cycle;
	}
}

find_cycles(layers => \%order);
find_cycles(modules => \%modules);
find_cycles(folders => \%folders);
print STDERR "error: $_\n" for @faults;
exit(@faults ? 1 : 0);
