#!/usr/bin/perl
# SPDX-License-Identifier: GPL-2.0
# usage: extract.pl commands PLACE | shown PLACE | programs | places
# Prints what the users' pages have in their blocks of code. Commands are the lines of an sh block,
# and those after "$ " in a block of no language, whose other lines are shown as output.
# A block is typed on the board stock, unless "<!-- typed: PLACE -->" stands before it.

use strict;
use warnings;
use FindBin;

my ($wanted, $wanted_place) = @ARGV;
my $manual = "$FindBin::Bin/../../Documentation";
# The other pages start from where this one ends.
my $first = "$manual/getting-started.md";
my @pages = ($first, "$manual/../README.md", grep { $_ ne $first } glob("\Q$manual\E/*.md"));
my @found;

for my $page (@pages) {
	open my $file, '<', $page or die "$page: $!\n";
	my $text = do { local $/; <$file> };

	while ($text =~ /^(?:<!-- typed: (.*?) -->\n)?```(\w*)\n((?s:.*?))^```$/mg) {
		my ($place, $language, $block) = ($1 // 'stock', $2, $3);
		my @lines = split /\n/, $block =~ s/ *\\\n\s*/ /gr;
		my %has = (commands => [], shown => [], programs => []);

		if ($language eq 'sh') {
			$has{commands} = [grep { /\S/ } @lines];
		} elsif ($language eq '') {
			$has{commands} = [map { /^\$ (.*)/ } @lines];
			$has{shown} = [grep { !/^(\$ |\.\.\.$)/ } @lines];
		} elsif ($language eq 'cpp') {
			$has{programs} = [$block] if $block =~ m{\A// \w+\.cpp$}m;
		} elsif ($language !~ /^(c|json|text)$/) {
			die "$page: a block of '$language' would not be typed: call it sh or text\n";
		}
		$has{places} = [$place];
		push @found, @{$has{$wanted}} if ($wanted_place // $place) eq $place;
	}
}
die "the manual has no commands to type in '$wanted_place'\n" if $wanted eq 'commands' && !@found;
print "$_\n" for @found;
