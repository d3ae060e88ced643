// SPDX-License-Identifier: MIT
#include "counting/distribution.hpp"

#include <chainpmu/method.hpp>
#include <gtest/gtest.h>

#include <random>

namespace {

chainpmu::statistics summarize(const std::vector<std::uint64_t>& values)
{
    chainpmu::detail::distribution distribution;
    for (const std::uint64_t value : values) {
        distribution.add(value);
    }
    return distribution.summarize("cycles");
}

TEST(Distribution, SmallValuesAreExact)
{
    const chainpmu::statistics result = summarize({4095, 0, 7, 4094, 9, 4093});
    EXPECT_EQ(result.passes, 6U);
    EXPECT_EQ(result.minimum, 0U);
    EXPECT_EQ(result.median, 9U);
    EXPECT_EQ(result.maximum, 4095U);
    EXPECT_EQ(result.total, 12298U);
}

TEST(Distribution, LargeMedianIsAValueWithinTheStatedError)
{
    std::mt19937_64 random(1);

    for (unsigned bits = 12; bits <= 64; ++bits) {
        std::vector<std::uint64_t> values(5001);
        std::generate(values.begin(), values.end(), [&] { return random() >> (64 - bits); });
        const chainpmu::statistics result = summarize(values);
        const std::uint64_t median = result.median.value_or(0);

        std::sort(values.begin(), values.end());
        EXPECT_EQ(result.minimum, values.front());
        EXPECT_EQ(result.maximum, values.back());
        EXPECT_TRUE(std::binary_search(values.begin(), values.end(), median));
        EXPECT_LE(values[2500] - median, values[2500] / 2000);
    }
}

TEST(Report, ShowsCoverageAndKeepsNamesAsText)
{
    const std::vector<chainpmu::region_report> regions{
        {"a\nb", 42, 3, {summarize({10, 2000, 30}), summarize({5}), summarize({})}}};

    EXPECT_EQ((std::ostringstream() << regions).str(),
              "region  event   thread  passes  minimum  median  maximum\n"
              "a\\x0ab  cycles      42       3       10      30     2000\n"
              "a\\x0ab  cycles      42  1 of 3        5       5        5\n"
              "a\\x0ab  cycles      42  0 of 3        -       -        -\n");
}

TEST(Method, SaysWhatWasChosen)
{
    const auto text = [](const chainpmu::method& method) {
        return (std::ostringstream() << method).str();
    };
    EXPECT_EQ(text({{"chainpmu"}, true, true, false, 1}), "chainpmu, direct reads, chained pairs");
    EXPECT_EQ(text({{"big", "little"}, false, false, false, 2}),
              "big + little, read(), multiplexed in 2 parts");
}

} // namespace
