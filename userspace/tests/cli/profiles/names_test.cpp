// SPDX-License-Identifier: MIT
#include "profiled.hpp"
#include "profiles/file_finder.hpp"
#include "symbols/demangle.hpp"
#include "symbols/generated_code.hpp"
#include "symbols/symbol_table.hpp"

#include <fcntl.h>

#include <sstream>

namespace names_test {
namespace {

using namespace chainpmu::cli::symbols;
using Names = in_scratch_folder;

TEST_F(Names, AreShortAndAlsoWhole)
{
    const function_name sort = name_of_symbol(
        "_ZSt16__introsort_loopIPilN9__gnu_cxx5__ops15_Iter_less_iterEEvT_S4_T0_T1_.isra.0");
    EXPECT_EQ(sort.name, "std::__introsort_loop<…>");
    EXPECT_TRUE(sort.full_name.starts_with("void std::__introsort_loop<int*, long, "))
        << sort.full_name;

    for (const auto& [symbol, name] : std::vector<std::pair<std::string, std::string>>{
             {"_ZN12_GLOBAL__N_14workB5cxx11Ei", "work"},
             {"_ZZ4mainENKUliE_clEi", "main::{lambda()#1}::operator()"},
             {"_ZN1AIiElsIcEEvT_", "A<…>::operator<< <…>"},
             {"_ZNK1AIiEptEv", "A<…>::operator->"},
             {"_ZN4core3ptr13drop_in_place17h0123456789abcdefE", "core::ptr::drop_in_place"},
             {"_ZN42_$LT$a..B$LT$T$GT$$u20$as$u20$c..Trait$GT$3run17h0123456789abcdefE",
              "<a::B<…> as c::Trait>::run"},
             {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
             {"parse.constprop.0.cold", "parse"},
             {"memcpy@@GLIBC_2.17", "memcpy"},
             {"main.(*T).run", "main.(*T).run"},
             {"_Znonsense", "_Znonsense"}}) {
        EXPECT_EQ(name_of_symbol(symbol).name, name);
    }
}

TEST_F(Names, OfThePltAreThoseThatObjdumpGives)
{
    for (const std::string tools : {"gcc -o p $source; objdump",
                                    "aarch64-linux-gnu-gcc -o p $source; aarch64-linux-gnu-objdump",
                                    "aarch64-linux-gnu-gcc -no-pie -Wl,-z,force-bti,-z,pac-plt -o "
                                    "p $source; aarch64-linux-gnu-objdump"}) {
        std::istringstream listed(
            run(R"(source="-pthread $inputs/subject.c"; )" + tools +
                R"( -d p | sed -n 's/^\([0-9a-f]*\) <\([a-z_]*@plt\)>:/\1 \2/p')")
                .out);
        symbol_table table(elf_file::open(folder.path("p")), nullptr, "p");
        int entries = 0;
        std::uint64_t address = 0;
        for (std::string name; listed >> std::hex >> address >> name; ++entries) {
            EXPECT_EQ(table.place_at(address, false).functions.back().name, name) << tools;
            EXPECT_EQ(table.place_at(address + 7, false).functions.back().name, name) << tools;
        }
        EXPECT_GT(entries, 10) << tools;
    }
}

TEST_F(Names, OfAssemblyDoNotReachTheStrippedCodeAfterIt)
{
    folder.write("code.s",
                 ".globl bare\nbare: nop; nop\nhidden: .cfi_startproc; nop; nop; .cfi_endproc\n");
    const std::uint64_t start =
        std::stoull(run("aarch64-linux-gnu-gcc -shared -nostdlib -s -o lib code.s; nm -D lib").out,
                    nullptr, 16);
    symbol_table table(elf_file::open(folder.path("lib")), nullptr, "lib");

    EXPECT_EQ(table.place_at(start + 4, false).functions.back().name, "bare");
    EXPECT_FALSE(table.place_at(start + 8, false).is_named);
    EXPECT_EQ(
        std::stoull(table.place_at(start + 12, false).functions.back().name.substr(4), nullptr, 16),
        start + 8);
}

TEST_F(Names, ComeFromTheDebugFileBesideAProgramButNeverFromAPipe)
{
    ASSERT_EQ(run("build p -g; objcopy --only-keep-debug p p.debug; strip p; "
                  "objcopy --add-gnu-debuglink=p.debug p; faults ./p")
                  .status,
              0);
    EXPECT_NE(stacks().find(";caller_a;leaf "), std::string::npos) << stacks();

    ASSERT_EQ(run("rm p.debug; mkfifo p.debug; timeout -s KILL 50 chainpmu record -e faults:u -c 1 "
                  "--folded stacks ./p")
                  .status,
              0);
    EXPECT_EQ(stacks().find(";leaf "), std::string::npos) << stacks();
}

TEST_F(Names, OfInlinedCppHaveTheirScopes)
{
    folder.write("p.cpp", R"(
        namespace { namespace space { template <class T> struct box {
            [[gnu::always_inline]] static void fill(volatile T* p) { *p = 1; } }; } }
        extern "C" void entry(char* p) { space::box<char>::fill(p); })");
    const std::uint64_t start = std::stoull(
        run("g++ -O2 -g -shared -fcf-protection=none -o lib p.cpp; nm lib | grep -w entry").out,
        nullptr, 16);
    const code_place place =
        symbol_table(elf_file::open(folder.path("lib")), nullptr, "lib").place_at(start, true);

    ASSERT_EQ(place.functions.size(), 2U);
    EXPECT_EQ(place.functions[0].name, "space::box<…>::fill");
    EXPECT_EQ(place.functions[1].name, "entry");
    EXPECT_EQ(place.line, 3U);
}

TEST_F(Names, OfGeneratedCodeComeFromAnyWellMeantMap)
{
    folder.write("map", "\xef\xbb\xbf"
                        "10 10 first one\r\nnonsense\n0x40 0x8 old\n40 10 new\n80 ffffffffffffffff "
                        "wraps\n90 1 last");
    const generated_code names(open_regular_file(folder.path("map")));

    EXPECT_EQ(names.name_at(0x1f), "first one");
    EXPECT_EQ(names.name_at(0x20), "");
    EXPECT_EQ(names.name_at(0x40), "new (or earlier code there)");
    EXPECT_EQ(names.name_at(0x80), "");
    EXPECT_EQ(names.name_at(0x90), "last");
}

TEST_F(Names, AreNotTakenFromAnEarlierProcesssMap)
{
    ASSERT_EQ(run("touch -d @1000 map; ln -s map link; mkfifo pipe").status, 0);
    const auto opens = [&](const char* name, std::time_t since) {
        return chainpmu::cli::profiles::open_generated_map(AT_FDCWD, folder.path(name), geteuid(),
                                                           since)
            .is_open();
    };
    EXPECT_TRUE(opens("map", 1000));
    EXPECT_FALSE(opens("map", 1001));
    EXPECT_FALSE(opens("link", 0));
    EXPECT_FALSE(opens("pipe", 0));
}

} // namespace
} // namespace names_test
