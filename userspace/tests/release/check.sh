#!/bin/bash
# SPDX-License-Identifier: MIT
# usage: check.sh abi [LIBRARY] | layout | exports ARCHIVE LIBRARY | command CHAINPMU
# Compares today's library or command with records/. Additions pass; removals and changes fail.

# shellcheck source=userspace/tests/release/library.sh
source "$(dirname "$0")/library.sh"
# shellcheck source=userspace/tests/release/facts.sh
source "$release/facts.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

check_abi() {
	local library=${1-} record=$release/records/libchainpmu.abi

	[[ $library ]] || library=$(arm64_library)
	describe_abi "$library" "$record" >"$work/present.abi"
	abidiff --no-default-suppression --no-added-syms "$record" "$work/present.abi" ||
		die "programs linked to libchainpmu.so.1 would break: keep the old function, and add a new one"
}

check_layout() {
	compile_for_arm64 -fsyntax-only -fno-diagnostics-show-caret -ftrack-macro-expansion=0 <<-EOF ||
		#define TYPE(type, size, alignment) \\
			static_assert(sizeof(type) == size, "the size of " #type " has changed"); \\
			static_assert(alignof(type) == alignment, "the alignment of " #type " has changed");
		#define MEMBER(type, member, offset, size) \\
			static_assert(offsetof(type, member) == offset, #type "::" #member " has moved"); \\
			static_assert(sizeof(type::member) == size, #type "::" #member " has another size");
		#define VALUE(name, value) \\
			static_assert(static_cast<long>(name) == value, #name " has another value");
		#include "$release/records/layout.txt"
	EOF
		die "programs have the released layout compiled in: use a reserved member, or the private state"
}

# Prints the names in namespace chainpmu that a file defines and does not hide.
visible_names() {
	readelf --wide "$@" | awk '$5 $6 == "GLOBALDEFAULT" && $7 != "UND" && $8 ~ /^_Z[A-Z]*8chainpmu/ {
		sub(/@.*/, "", $8)
		print $8
	}' | c++filt --no-verbose | sort -u
}

check_exports() {
	local wanted unlisted

	wanted=$(visible_names --syms "$1")
	[[ $wanted ]] || die "$1 has no CHAINPMU_EXPORT function"
	unlisted=$(comm -23 - <(visible_names --dyn-syms "$2") <<<"$wanted" | sed 's/.*/    "&";/')
	[[ ! $unlisted ]] || die "these are CHAINPMU_EXPORT, so add them to lib/exports.map:"$'\n'"$unlisted"
}

check_command() {
	chainpmu=$1
	command_facts "$tables" >"$work/present"
	compare_facts "$release/records/command.txt" "$work/present" ||
		die "scripts rely on these: keep the old name beside the new one"
}

"check_$1" "${@:2}"
