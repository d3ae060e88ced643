#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: extract.sh LANGUAGE HEADING-REGEX
# Prints the getting-started page's blocks in that language, from the sections whose
# headings match. Blocks that name no language are "output". Fails if there are none.

awk -v wanted="$1" -v heading="^## ($2)\$" '
	/^```/ {
		language = language ? "" : $0 == "```" ? "output" : substr($0, 4)
		next
	}
	!language && /^## / { chosen = $0 ~ heading }
	chosen && language == wanted { print; found = 1 }
	END { exit !found }
' "$(dirname "$0")/../../Documentation/getting-started.md"
