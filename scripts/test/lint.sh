#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: lint.sh [CHECK...]
# Runs the static checks, all of them even after one has failed.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../common.sh"
cd "$top"

sources() {
	find "$@" -type f ! -name probed.h ! -name '.*.cmd' ! -name '.*.d' ! -name '*.o' | sort
}

check_licences() {
	! sources .ci .gitignore Kbuild Makefile dkms.conf debian/rules drivers scripts selftests uapi userspace |
		xargs grep -L 'SPDX-License-Identifier: ' | grep .
}

# DKMS and dpkg each want the version in a file of their own.
check_version() {
	grep -qx "PACKAGE_VERSION=\"$(project_version)\"" dkms.conf &&
		[[ $(head -n 1 debian/changelog) == "chainpmu ($(project_version)) "* ]]
}

check_layers() {
	scripts/test/layers-test.sh &&
		sources drivers selftests uapi userspace \( -name '*.[chS]' -o -name '*.[ch]pp' \) |
		xargs scripts/test/layers.pl scripts/test/layers.conf
}

check_checkpatch() {
	local tools

	tools=$(scripts/fetch.sh tools) || return
	sources drivers uapi selftests -name '*.[chS]' |
		xargs -n 8 -P "$(nproc)" "$tools/scripts/checkpatch.pl" --no-tree --strict --quiet --show-types -f
}

check_sparse() {
	scripts/build/module.sh 6.12 C=2 CF=-Wsparse-error >/dev/null &&
		scripts/build/module.sh 6.1 C=2 CF=-Wsparse-error >/dev/null
}

check_shellcheck() {
	{
		sources scripts selftests userspace -name '*.sh'
		echo .ci/run selftests/boards/init
	} | xargs shellcheck --external-sources
}

check_clang-format() {
	sources userspace \( -name '*.[ch]pp' -o -name '*.h' \) |
		xargs clang-format-16 --dry-run --Werror
}

check_clang-tidy() {
	local tools

	tools=$(scripts/fetch.sh tools) &&
		configure_userspace "-DLIBPERF_INCLUDE_DIR=$tools/tools/lib/perf/include" &&
		sources userspace -name '*.cpp' |
		quietly xargs -n 1 -P "$(nproc)" clang-tidy-16 --quiet -p "$build/userspace"
}

(($#)) || set -- licences version layers checkpatch sparse shellcheck clang-format clang-tidy
failed=()
for check; do
	progress "Checking $check"
	"check_$check" || failed+=("$check")
done
((${#failed[@]} == 0)) || die "these checks failed: ${failed[*]}"
