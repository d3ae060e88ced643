# SPDX-License-Identifier: GPL-2.0
# usage: awk -v has='FEATURE...' -f judge.awk LOG
# Judges the TAP of run.sh, and prints "PASSED FAILED SKIPPED". A skip for lack
# of something that the board has is a failure, and so is a plan left unfinished.
# Each failure goes to the standard error, after what its test printed.

function fail(why) {
	failed++
	print why >"/dev/stderr"
}

{
	depth = sub(/^# /, "")
}

/^1\.\.[0-9]+$/ {
	planned[depth] += substr($0, 4)
}

/^(not )?ok [0-9]+ / {
	reported[depth]++
	if ($1 == "not")
		fail(printed $0)
	else if (!match($0, /# SKIP /))
		passed += depth
	else if ($(NF - 1) != "needs" || index(" " has " ", " " $NF " "))
		fail("unexpected skip: " $0)
	else
		skipped++
	printed = ""
	next
}

depth && length(printed) < 4000 {
	printed = printed $0 "\n"
}

END {
	for (depth = 0; depth <= 1; depth++) {
		if (!planned[depth] || planned[depth] != reported[depth])
			fail("planned " planned[depth] + 0 " results, but got " reported[depth] + 0)
	}
	if (!passed)
		fail("no test passed")
	print passed + 0, failed + 0, skipped + 0
}
