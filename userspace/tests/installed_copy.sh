#!/bin/bash
# SPDX-License-Identifier: MIT
# usage: installed_copy.sh BUILD_DIR
# Installs everything, and builds the examples against that copy in each way that users can.

set -euxo pipefail

examples=$(dirname "$0")/../examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix" >/dev/null
library=$(find "$work/prefix" -name libchainpmu.so)
libdir=$(dirname "$library")

"$work/prefix/bin/chainpmu" --version
"$work/prefix/bin/chainpmu" events metrics --cpu 0x410fd034 load_miss_stall
test -s "$work/prefix/share/man/man1/chainpmu-stat.1"
test -s "$work/prefix/share/man/man3/chainpmu.3"
test -s "$work/prefix/share/man/man4/chainpmu.4"
test -s "$work/prefix/share/man/man5/chainpmu-tables.5"
test -s "$work/prefix/share/bash-completion/completions/chainpmu"

readelf -d "$library" | grep -F 'soname: [libchainpmu.so.1]'
exports=$(nm -DC --defined-only "$library")
grep -F 'chainpmu::event_set::start()' <<<"$exports"
if grep -v -e ' chainpmu::' -e ' chainpmu_[a-z_]*@' -e ' CHAINPMU_[.0-9]*$' <<<"$exports" ||
	grep -E 'chainpmu::detail::[a-z_:]*\(|state::' <<<"$exports"; then
	echo "error: the library exports internal symbols" >&2
	exit 1
fi

cmake -S "$examples" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix" \
	-DCMAKE_CXX_FLAGS='-Wall -Wextra -Wconversion -Werror'
cmake --build "$work/build"
test -x "$work/build/google_benchmark"

read -ra flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs chainpmu)
c++ -std=c++20 "$examples/measure.cpp" "${flags[@]}" -o "$work/shared"
c++ -std=c++20 -static "$examples/measure.cpp" "${flags[@]}" -o "$work/static"

# From C alone, with no C++ compiler in the build.
strict=(-std=c99 -pedantic -Wall -Wextra -Werror)
cc "${strict[@]}" "$examples/regions_in_c.c" "${flags[@]}" -o "$work/c_shared"
read -ra flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --static --cflags --libs chainpmu)
cc "${strict[@]}" -static "$examples/regions_in_c.c" "${flags[@]}" -o "$work/c_static"
mkdir "$work/c"
cat >"$work/c/CMakeLists.txt" <<-EOF
	cmake_minimum_required(VERSION 3.22)
	project(in_c LANGUAGES C)
	find_package(chainpmu REQUIRED)
	foreach(library chainpmu chainpmu_static)
	  add_executable(with_\${library} "$examples/regions_in_c.c")
	  target_link_libraries(with_\${library} PRIVATE chainpmu::\${library})
	endforeach()
EOF
cmake -S "$work/c" -B "$work/c" -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build "$work/c"

errors=$(c++ -std=c++17 -fsyntax-only "${flags[@]}" -x c++ - <<<'#include <chainpmu/chainpmu.hpp>' 2>&1 |
	grep 'error:') || :
[[ $errors == *-std=c++20* && $errors != *$'\n'* ]]

# This machine may have no PMU. Then the library must have been reached, and have said so.
for program in "$work"/{shared,static,build/measure,c_shared,c_static,c/with_chainpmu{,_static}}; do
	output=$(LD_LIBRARY_PATH=$libdir "$program" 2>&1) || :
	grep -E '^instructions: [0-9]+|^chainpmu: ' <<<"$output"
done
