#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# On a board with no PMU node: two of Debian's programs get hardware counts only after loading.

# shellcheck source=selftests/packages/checks.sh
. ./checks.sh

# Busybox's cannot change the user.
rm -f /bin/setpriv
for archive in *.cpio; do
	(cd / && cpio -id) <"$archive"
done
ip link set lo up
chmod a+rx /
sysctl kernel.perf_event_paranoid=2

run_stress_ng() {
	stress-ng --perf --cpu 1 --cpu-method int64 --cpu-ops 20 --temp-path /tmp >stress-ng.txt 2>&1
}

# The exporter runs as the manual has it: as a plain user, with CAP_PERFMON.
scrape() {
	/bin/setpriv --reuid 100 --regid 100 --clear-groups --inh-caps +perfmon --ambient-caps +perfmon \
		prometheus-node-exporter --web.listen-address=127.0.0.1:9100 \
		--collector.disable-defaults --collector.perf &
	for _ in $(seq 30); do
		sleep 1
		! wget -q -O metrics.txt http://127.0.0.1:9100/metrics || break
	done
	kill $!
	wait $! || :
	grep ^node_perf_ metrics.txt
}

run_stress_ng
grep 'Page Faults Total' stress-ng.txt
fails grep -E 'CPU Cycles|Instructions' stress-ng.txt
scrape
fails grep -E '^node_perf_(cpucycles|instructions)_total' metrics.txt

insmod chainpmu.ko

run_stress_ng
grep -E ' [1-9][0-9,]{6,} CPU Cycles' stress-ng.txt
grep -E ' [1-9][0-9,]{6,} Instructions' stress-ng.txt
scrape
grep -E '^node_perf_cpucycles_total\{cpu="0"\} [1-9]' metrics.txt
grep -E '^node_perf_instructions_total\{cpu="0"\} [1-9]' metrics.txt
