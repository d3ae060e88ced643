#!/bin/bash
# SPDX-License-Identifier: MIT
# usage: record.sh [library]
# At a release, writes records/ anew from this tree. With "library" it writes only the library's,
# for a change that makes C++ programs need a rebuild: see lib/exports.map.

# shellcheck source=userspace/tests/release/library.sh
source "$(dirname "$0")/library.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

licence='SPDX-License-Identifier: MIT'
origin="Version $(project_version), as written by record.sh."

record_abi() {
	local library

	library=$(arm64_library)
	describe_abi "$library" | sed "1a<!-- $licence -->\n<!-- $origin -->"
}

# The compiler lists the types in its debug information, and then works out their numbers.
record_layout() {
	compile_for_arm64 -c -g -fno-eliminate-unused-debug-types -o "$work/types.o" \
		<<<'static_assert(sizeof(chainpmu::group<2>));'
	readelf --debug-dump=info "$work/types.o" | "$release/public_types.pl" >"$work/types"

	printf '// %s\n' "$licence" "$origin" \
		'TYPE(type, size, alignment)  MEMBER(type, member, offset, size)  VALUE(name, value)'
	echo 'using namespace chainpmu;'
	compile_for_arm64 -S -o - <<-EOF | sed -n 's|^\t//= ||p'
		#define SAY(text, ...) asm("//= " text :: __VA_ARGS__);
		#define TYPE(type) SAY("TYPE(" #type ", %0, %1)", "i"(sizeof(type)), "i"(alignof(type)))
		#define MEMBER(type, member) SAY("MEMBER(" #type ", " #member ", %0, %1)", \\
			"i"(offsetof(type, member)), "i"(sizeof(type::member)))
		#define VALUE(name) SAY("VALUE(" #name ", %0)", "i"(static_cast<long>(name)))
		using namespace chainpmu;
		void say_all() {
		#include "$work/types"
		}
	EOF
}

# usage: record_facts COMMAND; on no-node the module is the only PMU driver, and so has every file.
record_facts() {
	local folder

	folder=$("$top/scripts/build/arm64-userspace.sh" chainpmu_command)
	printf '# %s\n' "$licence" "$origin"
	BOARD=no-node FILES="$folder/tests/chainpmu $release/facts.sh $tables" \
		CMD=". ./facts.sh; chainpmu=./chainpmu; $1" "$top/scripts/run.sh" </dev/null |
		grep -E '^[a-z]+: ' | LC_ALL=C sort -u
}

"$top/scripts/install/packages.sh" boards unit
mkdir "$work/records"
record_abi >"$work/records/libchainpmu.abi"
record_layout >"$work/records/layout.txt"
if [[ ${1-} != library ]]; then
	record_facts "command_facts ${tables##*/}" >"$work/records/command.txt"
	record_facts 'sysfs_facts && counting_facts' >"$work/records/board.txt"
fi
cp "$work"/records/* "$release/records"
progress "Recorded. In 'git diff', a line that has gone is a promise broken"
