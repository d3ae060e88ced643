#!/usr/bin/perl
# SPDX-License-Identifier: MIT
# usage: abidw LIBRARY | public_abi.pl [RECORD]
# Cuts abidw's description down to the exported functions and the public types that they use.
# Any other class keeps only its name, where abidw's own suppressions would turn it into void.
# Members that lie in what RECORD had reserved are left out, so that they can be added.

use strict;
use warnings;

my %reserved_from = map { /<!-- (\w+) is reserved from bit (\d+) -->/ } @ARGV ? <> : ();
my (%with_id, @exported, @symbols);

# abidw writes one tag to a line.
my $open = my $root = { children => [] };
while (<STDIN>) {
	$open = $open->{parent}, next if m{^ *</};
	my ($tag) = /<([-\w]+)/;
	# g++ 12 describes a destructor with a second hidden parameter, which no caller passes.
	next if $tag eq 'parameter' && ($open->{name} // '') =~ /^~/ && @{ $open->{children} };
	my $node = { /([-\w]+)='([^']*)'/g, tag => $tag, line => $_, parent => $open, children => [] };
	push(@{ $open->{children} }, $node);
	push(@{ $with_id{ $node->{id} } }, $node) if $node->{id};
	push(@exported, $node) if $node->{'elf-symbol-id'};
	push(@symbols, $node) if $tag eq 'elf-symbol' && $node->{'is-defined'} eq 'yes';
	$open = $node if !m{/>$};
}

# Of such a function abidiff would compare the name alone.
my %described = map { $_->{'elf-symbol-id'} =~ s/@.*//r => 1 } @exported;
$described{s/@.*//r} = 1 for map { split(/,/, $_->{alias} // '') } @symbols;
my ($bare) = grep { !$described{ $_->{name} } } @symbols;
die "error: $bare->{name} has no debug information: build the library with -g\n" if $bare;

sub keep {
	my ($node) = @_;
	return if !$node->{tag} || $node->{kept}++;

	keep($node->{parent});
	my $is_class = $node->{tag} =~ /^(class|union)-decl$/;
	if ($is_class && ($node->{filepath} // '') !~ m{/include/chainpmu/}) {
		$node->{line} =~ s/ (size-in-bits|is-declaration-only|naming-typedef-id)='[^']*'//g;
		$node->{line} =~ s/ id=/ is-declaration-only='yes' id=/;
		return;
	}
	keep($_) for map { @{ $with_id{$_} } } $node->{line} =~ /type(?:def)?-id='(\w+)'/g;
	return if $node->{tag} =~ /^(abi-corpus|abi-instr|namespace-decl)$/;

	for my $child (grep { $_->{tag} !~ /^member-/ } @{ $node->{children} }) {
		my $bit = $child->{'layout-offset-in-bits'};
		if ($child->{tag} ne 'data-member') {
			keep($child);
		} elsif ($child->{children}[0]{name} eq 'reserved') {
			$node->{line} .= "<!-- $node->{name} is reserved from bit $bit -->\n";
		} elsif (defined($bit) && $bit < ($reserved_from{ $node->{name} } // 'inf')) {
			keep($child);
		}
	}
}

sub write_out {
	my ($node) = @_;
	print $node->{line} =~ s/^ +| (filepath|line|column)='[^']*'//gr;
	write_out($_) for grep { $_->{kept} } @{ $node->{children} };
	print "</$node->{tag}>\n" if $node->{line} !~ m{/>$};
}

keep($_) for @symbols, @exported;
write_out($root->{children}[0] // die "error: abidw described nothing\n");
