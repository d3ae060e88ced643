#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: staged.sh FOLDER
# On the build machine: "make install" and "make uninstall" with DESTDIR and PREFIX.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
# shellcheck source=selftests/packages/checks.sh
source "$top/selftests/packages/checks.sh"

root="$1/a root" prefix=$root/opt/tools
kernel=$("$top/scripts/fetch.sh" kernel 6.12)
release=$(readlink "$kernel/headers") release=${release#*/linux-headers-}
options=(-C "$top" "DESTDIR=$root" PREFIX=/opt/tools "CROSS_COMPILE=$cross_compile"
	"KDIR=$kernel/headers")

others() {
	find "$root" ! -type d -printf '%P\n' | sort
	stat -c %a "$prefix/bin"
}

mkdir -p "$root/usr/lib" "$prefix"/{bin,include/chainpmu}
ln -s usr/lib "$root/lib"
chmod 2775 "$prefix/bin"
touch "$prefix/bin/theirs" "$prefix/include/chainpmu/theirs.hpp"
before=$(others)

fails make "${options[@]}" uninstall
fails make "${options[@]}" install PREFIX=relative
fails make "${options[@]}" install TABLES_DIR="$root"
# A build that fails must be the last step.
refusal=$(fails make "${options[@]}" install-selftests KSELFTEST_DIR="$root" 2>&1)
grep -A 1 'has no kselftest_harness.h' <<<"$refusal" | grep 'install-selftests] Error'
test "$(others)" = "$before"

make "${options[@]}" install install-selftests
make "${options[@]}" install-dkms
for file in "$prefix"/{bin/chainpmu,lib/libchainpmu.so} "$root/usr/lib/modules/$release/updates/chainpmu.ko"; do
	readelf -h "$file" | grep AArch64
done
ls "$prefix"/{include/linux/chainpmu.h,lib/pkgconfig/chainpmu.pc,share/man/man1/chainpmu.1} \
	"$prefix/share/chainpmu/arch/arm64/mapfile.csv" "$root"/usr/src/chainpmu-*/{dkms.conf,Kbuild}

# The installed selftests are whole if kselftest's runner can run them on a board.
# It logs to /dev/stdout, and takes a /usr/bin/timeout for GNU's.
cat >"$1/job" <<-END
	ln -s /proc/self/fd/1 /dev/stdout
	mv /usr/bin/timeout /bin
	kselftest/run_kselftest.sh -c chainpmu
END
prints '^ok 1 selftests: chainpmu: run.sh$' env CPUS=1 ICOUNT=0 \
	"$top/selftests/boards/boot.sh" stock 6.12 "$1/job" "$prefix/libexec/chainpmu/kselftest"

make "${options[@]}" uninstall
test "$(others)" = "$before"
rm -r "$prefix/include/chainpmu"
nothing_left_in "$root"
