#!/bin/sh
# SPDX-License-Identifier: MIT
# On a board: profiles three of Debian's programs as an ordinary user, with both tools. It prints
# their samples for beside_perf.py.
set -e

if [ "$(id -u)" = 0 ]; then
	sysctl -q kernel.perf_event_paranoid=2
	chmod 777 /tmp
	exec nsenter -S 65534 -G 65534 "$0"
fi
export PATH="$PWD/debian/bin:$PATH" LD_LIBRARY_PATH="$PWD/debian/lib" HOME=/tmp
text=$PWD/debian/lib/libsqlite3.so.0
cd /tmp

# usage: profile PROGRAM ARGUMENT...
profile() {
	chainpmu record -F 2000 --folded stacks "$@" >screen
	grep -a -A 99 ' samples of ' screen | sed "s/^/screen $1 /"
	awk -v program="$1" '{ n = split($1, frames, ";"); print "ours", program, $2, frames[n], frames[n - 1] }' stacks

	perf record -q -N -F 2000 -e chainpmu_cpu_cycles:u --call-graph dwarf --user-callchains "$@" >/dev/null
	perf script -F period,ip,sym,dso,dsoff --no-inline --max-stack 2 --kallsyms /dev/null |
		awk -v RS= -v program="$1" 'NF == 7 { $1 = $1; sum[$2 " " $3 " " $4 " " $5 " " $6 " " $7] += $1 }
			END { for (pair in sum) print "perfs", program, sum[pair], pair }'
}

profile sqlite3 :memory: 'create table t as with recursive n(i) as (select 1 union all select i + 1 from n
	where i < 60000) select i, hex(i * 7919 % 10007) h from n; create index x on t(h);
	select count(distinct h) from t'
profile zstd -q -f -15 --single-thread -o packed "$text"
profile jq -n '[range(40000) | {key: tostring, value: (. * 7 % 1000)}] | group_by(.value) | length'

# Debian's perf 6.12 crashes on some other arm64 functions, in its own recordings too.
perf annotate -i chainpmu.data --stdio -s jv_copy >annotated
grep -qE '^ +[0-9]+\.[0-9]+ +: .* ret' annotated
gzip <chainpmu.data | base64 | sed 's/^/recording /'
