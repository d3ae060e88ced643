#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fails if the manual links to a file or a heading, or names a path of the tree, that is missing,
# or if the users' pages are too long.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
cd "$top"

anchors() {
	sed -n 's/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

# Code has brackets and parentheses of its own.
# shellcheck disable=SC2016 # Markdown's backquotes
prose() {
	sed '/^```/,/^```/d' "$1"
}

check_links() {
	local link file

	for link in $(prose "$1" | grep -oP '\]\(\K[^):]+(?=\))'); do
		file=$(dirname "$1")/${link%%#*}
		[[ $link != '#'* ]] || file=$1
		if [[ ! -e $file ]]; then
			echo "$1: there is no file $file"
		elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$file"); then
			echo "$1: $file has no heading for #${link#*#}"
		fi
	done
}

check_paths() {
	local folders='Documentation|debian|drivers|scripts|selftests|uapi|userspace' path

	while read -r path; do
		[[ -e $path ]] || echo "$1: there is no $path"
	done < <(grep -oP "(?<![\w/.-])($folders)/[\w/.-]*[\w/]" "$1" | sort -u)
}

check_length() {
	local most=9000 words

	words=$(cat README.md Documentation/*.md | wc -w)
	((words <= most)) || echo "the users' pages have $words words, and may have $most:" \
		"cut some, or move reference to the man pages"
}

faults=$(
	check_length
	for page in README.md CHANGELOG.md Documentation/{,development/}*.md; do
		check_links "$page"
		check_paths "$page"
	done
)
[[ ! $faults ]] || die "correct these in the manual:"$'\n'"$faults"
