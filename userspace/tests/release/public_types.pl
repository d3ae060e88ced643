#!/usr/bin/perl
# SPDX-License-Identifier: MIT
# From "readelf --debug-dump=info", lists the types of namespace chainpmu, their members and their
# values. A member called "reserved" is there to be used up, and so is left out.

use strict;
use warnings;

my @entries;
while (<>) {
	push(@entries, { depth => $1, tag => $2 }) if /^ <(\d+)>.*\(DW_TAG_(\w+)\)/;
	$entries[-1]{$1} = $2 if /DW_AT_(\w+)\s*: (?:\(.*?\): )?(.*)/;
}

my @scope;
for my $entry (grep { $_->{depth} } @entries) {
	splice(@scope, $entry->{depth} - 1);
	push(@scope, $entry->{name} // '?');
	my $name = join('::', @scope);
	next if $name !~ s/^chainpmu::// || $name =~ /\?|::reserved$/ || $entry->{declaration};

	print "TYPE($name)\n" if $entry->{tag} =~ /^(class|structure|enumeration)_type$/;
	print "VALUE($name)\n" if $entry->{tag} eq 'enumerator';
	print 'MEMBER(', $name =~ s/(.*)::/$1, /r, ")\n" if $entry->{tag} eq 'member';
}
