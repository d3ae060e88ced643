// SPDX-License-Identifier: MIT
#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

namespace chainpmu {
namespace {

TEST(Text, KeepsLettersAndEscapesWhatCouldDriveATerminal)
{
    EXPECT_EQ(printable("größe 日本 \\"), "größe 日本 \\");
    EXPECT_EQ(printable("\033]0;\a\n\x7f"), R"(\x1b]0;\x07\x0a\x7f)");
    EXPECT_EQ(printable("\xc2\x9b|\x9b|\xc0\x9b|\xed\xa0\x80|\xe2\x80"),
              R"(\xc2\x9b|\x9b|\xc0\x9b|\xed\xa0\x80|\xe2\x80)");
    EXPECT_EQ(printable(std::string{'\xe2', '\x80', '\xae'}), R"(\xe2\x80\xae)");
}

TEST(Text, SplitIsTheReverseOfJoin)
{
    for (const char* text : {"", ",", "a", "a,", ",a", "a,,b"}) {
        EXPECT_EQ(join(split(text, ','), ","), text);
    }
    EXPECT_EQ(split("a,", ',').size(), 2);
    EXPECT_TRUE(split("", ',').empty());
}

TEST(Text, ANumberIsDecimalUnlessItSaysOtherwise)
{
    EXPECT_EQ(parse_number("040"), 40);
    EXPECT_EQ(parse_number("0X40"), 64);
    EXPECT_EQ(parse_number("18446744073709551615"), UINT64_MAX);
    for (const char* bad : {"", "0x", "-1", "+1", " 1", "1f", "18446744073709551616"}) {
        EXPECT_FALSE(parse_number(bad)) << bad;
    }
}

TEST(Cpus, AreListedAsInSysfs)
{
    EXPECT_EQ(name_cpus(parse_ranges("8,0-2,3,10-11").value()), "CPUs 0-3,8,10-11");
    for (const char* bad : {"", "1,", "-1", "1-", "2-1", "1-2-3", "a", "0-99999999999"}) {
        EXPECT_FALSE(parse_ranges(bad)) << bad;
    }
}

TEST(Error, EndsWithItsRemedy)
{
    EXPECT_STREQ(error(ENOENT, "no such event: choose another").what(),
                 "chainpmu: no such event: choose another");
    EXPECT_EQ(with_cause("cannot read 'x'", EISDIR),
              "cannot read 'x': Is a directory; name a file instead");
}

} // namespace
} // namespace chainpmu
