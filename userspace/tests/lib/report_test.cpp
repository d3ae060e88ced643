// SPDX-License-Identifier: MIT
#include "counting/distribution.hpp"

#include <chainpmu/chainpmu.h>
#include <chainpmu/method.hpp>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <random>
#include <thread>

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
              "region  event   thread  passes  minimum  median  maximum  total\n"
              "a\\x0ab  cycles      42       3       10      30     2000   2040\n"
              "a\\x0ab  cycles      42  1 of 3        5       5        5      5\n"
              "a\\x0ab  cycles      42  0 of 3        -       -        -      -\n");
}

std::string written(chainpmu::report_format format)
{
    const std::vector<chainpmu::path_report> paths{
        {{"get"}, 42, 2, {summarize({10, 30})}, {15}},
        {{"get", "a,\"b\"\xff"}, 0, 1, {summarize({})}, {0}}};
    std::ostringstream out;
    write_report(out, paths, format);
    return out.str();
}

TEST(Report, PathsHaveSelfAndTotal)
{
    EXPECT_EQ(
        written(chainpmu::report_format::text),
        "region         event     thread  passes  minimum  median  maximum  total  self\n"
        "get            cycles        42       2       10      10       30     40    15\n"
        "get/a,\"b\"\\xff  cycles  finished  0 of 1        -       -        -      -     -\n");
}

TEST(Report, CsvQuotesNamesAndLeavesUncountedCellsEmpty)
{
    EXPECT_EQ(written(chainpmu::report_format::csv),
              "path,event,thread,passes,counted_passes,minimum,median,maximum,total,self\n"
              "get,cycles,42,2,2,10,10,30,40,15\n"
              "\"get/a,\"\"b\"\"\\xff\",cycles,0,1,0,,,,,\n");
}

TEST(Report, JsonIsValidWhateverTheNames)
{
    EXPECT_EQ(nlohmann::json::parse(written(chainpmu::report_format::json)),
              nlohmann::json::parse(R"({"regions": [
        {"path": ["get"], "thread": 42, "passes": 2, "events": [
            {"event": "cycles", "counted_passes": 2, "minimum": 10, "median": 10, "maximum": 30,
             "total": 40, "self": 15}]},
        {"path": ["get", "a,\"b\"\ufffd"], "thread": 0, "passes": 1, "events": [
            {"event": "cycles", "counted_passes": 0, "minimum": null, "median": null,
             "maximum": null, "total": null, "self": null}]}]})"));
}

TEST(Report, TotalsTheThreadsForC)
{
    const char* const name = "page-faults";
    chainpmu_profile* profile = nullptr;
    ASSERT_EQ(chainpmu_profile_open(&profile, &name, 1, nullptr), 0) << chainpmu_error();
    const auto pass = [&] {
        chainpmu_region region{};
        EXPECT_EQ(chainpmu_region_enter(profile, "work", &region), 0);
        chainpmu_region_leave(&region);
    };
    pass();
    std::thread(pass).join();

    const auto report = [&](int format) {
        char* text = nullptr;
        EXPECT_EQ(chainpmu_profile_report(profile, format, &text), 0);
        return std::string(std::unique_ptr<char, void (*)(void*)>(text, free).get());
    };
    EXPECT_EQ(nlohmann::json::parse(report(CHAINPMU_FORMAT_JSON))["regions"].size(), 2U);
    EXPECT_NE(report(CHAINPMU_FORMAT_CSV | CHAINPMU_REPORT_TOTALS).find("\nwork,page-faults,-1,2,"),
              std::string::npos);
    EXPECT_NE(report(CHAINPMU_REPORT_TOTALS).find("page-faults     all       2"),
              std::string::npos);
    chainpmu_profile_close(profile);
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
