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

check_links() {
	selftests/manual/links.sh
}

check_checkpatch() {
	local tools

	tools=$(scripts/fetch.sh tools) || return
	sources drivers uapi selftests scripts -name '*.[chS]' |
		xargs -n 8 -P "$(nproc)" "$tools/scripts/checkpatch.pl" --no-tree --strict --quiet --show-types -f
}

check_sparse() {
	scripts/build/module.sh "${KERNEL:-6.12}" C=2 CF=-Wsparse-error >/dev/null
}

# All modules together have 8,192 bytes for static per-CPU data.
check_per-cpu() {
	local module

	module=$(scripts/build/module.sh "${KERNEL:-6.12}") || return
	"${cross_compile}size" -A "$module" | awk '$1 == ".data..percpu" && $2 > 64 {
		print "error: " $2 " bytes of static per-CPU data: use alloc_percpu()"; exit 1 }'
}

check_shellcheck() {
	{
		sources scripts selftests userspace -name '*.sh'
		echo .ci/run selftests/boards/init
	} | xargs shellcheck --external-sources
}

check_clang-format() {
	sources userspace \( -name '*.[ch]pp' -o -name '*.[ch]' \) |
		xargs clang-format-22 --dry-run --Werror
}

# Version 22 takes half the time of earlier ones, which search the system's headers too.
# It gets a whole target at once, since parsing those headers is most of the rest. The analyzer
# follows a .cpp file that is included only if the including file's path has this folder's name.
check_clang-tidy() {
	local directory=$build/UnifiedSource tools papi units unread

	tools=$(scripts/fetch.sh tools) && papi=$(scripts/fetch.sh papi) || return
	configure_userspace "$directory" "${unity_build[@]}" \
		"-DLIBPERF_INCLUDE_DIR=$tools/tools/lib/perf/include" "-DPAPI_ROOT_DIR=$papi" || return
	# The settings are looked for above the including file.
	(cd userspace && find . -name .clang-tidy -exec cp --parents -t "$directory" {} +) || return
	mapfile -t units < <(sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\?$/\1/p' \
		"$directory/compile_commands.json" | awk '!seen[$0]++')

	unread=$(sources "$top/userspace" -name '*.cpp' | grep -vxFf <(printf '%s\n' "${units[@]}" &&
		sed -n 's/^#include "\(.*\.cpp\)"$/\1/p' "${units[@]}"))
	if [[ $unread ]]; then
		printf 'error: no CMake target has these, so add them to one:\n%s\n' "$unread" >&2
		return 1
	fi
	# No naming style is set, so that check would find nothing, and it is among the slowest.
	printf '%s\0' "${units[@]}" | quietly xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 --quiet \
		-p "$directory" --header-filter='\.[ch]pp$' \
		--checks=-bugprone-suspicious-include,-readability-identifier-naming
}

(($#)) || set -- licences version layers links checkpatch sparse per-cpu shellcheck clang-format clang-tidy
failed=()
for check; do
	declare -F "check_$check" >/dev/null ||
		die "there is no check '$check': choose from $(compgen -A function check_ | cut -c7- | xargs)"
	progress "Checking $check"
	"check_$check" || failed+=("$check")
done
echo "lint: $(($# - ${#failed[@]})) passed, ${#failed[@]} failed"
((${#failed[@]} == 0)) || die "these checks failed: ${failed[*]}"
