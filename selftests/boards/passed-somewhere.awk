# SPDX-License-Identifier: GPL-2.0
# usage: awk -v suites='SUITE...' -f passed-somewhere.awk LOG...
# Judges the logs of all boards together. A board may skip what it lacks the means for, so a test
# that every board skips would otherwise pass for ever without running.
# Prints each test that passes in no log, and each suite that no log runs whole, since its tests
# are then unknown. Fails if there is any.

function fail(why) {
	failed = 1
	print why
}

FNR == 1 {
	suite = ""
}

/^# selftests: chainpmu: / {
	suite = $4
	if (!sub(/:.*/, "", suite))
		ran_whole[suite] = 1
}

suite != "" && /^# (not )?ok [0-9]+ / {
	name = $0
	sub(/^# (not )?ok [0-9]+ /, "", name)
	has_directive = sub(/ # .*/, "", name)
	test = suite ": " name
	if (!(test in passes))
		tests[++count] = test
	passes[test] += $2 == "ok" && !has_directive
}

END {
	wanted = split(suites, names)
	if (!wanted)
		fail("no suite was named")
	for (i = 1; i <= wanted; i++) {
		if (!(names[i] in ran_whole))
			fail("no board runs all of " names[i])
	}
	for (i = 1; i <= count; i++) {
		if (!passes[tests[i]])
			fail("no board passes " tests[i])
	}
	exit failed
}
