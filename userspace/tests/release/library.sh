# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# How check.sh and record.sh look at the library. It is arm64's on every machine.

# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"

release=$top/userspace/tests/release
tables=$top/userspace/tests/catalogue/samples/arch

# Builds the boards' library, or finds it built, and prints its path.
arm64_library() {
	local folder

	folder=$("$top/scripts/build/arm64-userspace.sh" chainpmu)
	echo "${folder%/*}/lib/libchainpmu.so.1"
}

# usage: describe_abi LIBRARY [RECORD]
describe_abi() {
	abidw --exported-interfaces-only --no-corpus-path --no-comp-dir-path --no-elf-needed \
		--no-parameter-names --type-id-style hash "$1" |
		"$release/public_abi.pl" "${@:2}" | sed "/^<abi-instr/s|path='.*/|path='|"
}

# usage: compile_for_arm64 OPTION...; compiles standard input after the public headers.
compile_for_arm64() {
	"${cross_compile}g++" -std=c++20 -fno-access-control -Wno-invalid-offsetof \
		-I "$top/userspace/include" -I "$top/uapi" -include chainpmu/chainpmu.hpp -x c++ - "$@"
}
