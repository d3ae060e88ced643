// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <malloc.h>

#include <filesystem>
#include <thread>

namespace {

[[gnu::noinline]] void pass(chainpmu::profile& profile, std::string_view name,
                            std::uint64_t iterations)
{
    const auto region = profile.enter(name);
    spin(iterations);
}

auto open_descriptors()
{
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

TEST_P(EachMethod, RegionsReportMinimumMedianAndMaximum)
{
    options.subtract_overhead = true;
    const auto five_passes = [&] {
        chainpmu::profile profile({"instructions"}, options);
        for (const std::uint64_t iterations : {30U, 10U, 1000U, 20U, 40U}) {
            pass(profile, "loop", iterations);
        }
        return profile.report();
    };
    const auto total_in = [](const auto& regions) { return regions.at(0).events.at(0).total; };

    // A direct read that is preempted starts again, and those instructions count too.
    const auto report = least_disturbed(five_passes, total_in);
    ASSERT_EQ(report.size(), 1U);
    EXPECT_EQ(report[0].name, "loop");
    EXPECT_EQ(report[0].thread, gettid());
    EXPECT_EQ(report[0].passes, 5U);

    // What is left besides the loop is the caller's own call of spin().
    const chainpmu::statistics& counted = report[0].events.at(0);
    EXPECT_TRUE(count_is_between(10 * loop_length, 10 * loop_length + 9, counted.minimum));
    EXPECT_TRUE(count_is_between(30 * loop_length, 30 * loop_length + 9, counted.median));
    EXPECT_TRUE(count_is_between(1000 * loop_length, 1000 * loop_length + 9, counted.maximum));
    EXPECT_TRUE(count_is_between(1100 * loop_length, 1100 * loop_length + 49, counted.total));
}

TEST_P(EachMethod, RegionsNest)
{
    chainpmu::profile profile({"instructions"}, options);
    {
        const auto outer = profile.enter("outer");
        pass(profile, "inner", 2000);
        spin(1000);
    }

    const auto report = profile.report();
    ASSERT_EQ(report.size(), 2U);
    EXPECT_TRUE(counts_iterations(3000, report[0].events.at(0).median, 100));
    EXPECT_TRUE(counts_iterations(2000, report[1].events.at(0).median, 100));
}

TEST_P(EachMethod, EachThreadHasItsOwnRegionsAndGivesItsCountersBack)
{
    const auto before = open_descriptors();
    {
        chainpmu::profile profile({"instructions"}, options);
        for (const std::uint64_t iterations : {1000U, 2000U}) {
            std::thread([&] { pass(profile, "work", iterations); }).join();
        }
        EXPECT_EQ(open_descriptors(), before + 1);

        const auto report = profile.report();
        ASSERT_EQ(report.size(), 2U);
        EXPECT_NE(report[0].thread, report[1].thread);
        EXPECT_TRUE(counts_iterations(1000, report[0].events.at(0).median, 10));
        EXPECT_TRUE(counts_iterations(2000, report[1].events.at(0).median, 10));
    }
    EXPECT_EQ(open_descriptors(), before);
}

TEST(Profile, TotalsARegionOverLiveAndFinishedThreads)
{
    for (const bool merges : {false, true}) {
        chainpmu::profile profile({"instructions"}, {.merge_finished_threads = merges});
        for (const std::uint64_t iterations : {1000U, 4000U}) {
            std::thread([&] { pass(profile, "work", iterations); }).join();
        }
        {
            const auto outer = profile.enter("outer");
            pass(profile, "work", 2000);
        }

        const auto totals = profile.totals();
        ASSERT_EQ(totals.size(), 2U);
        EXPECT_EQ(totals[1].name, "work");
        EXPECT_EQ(totals[1].thread, chainpmu::all_threads);
        EXPECT_EQ(totals[1].passes, 3U);
        EXPECT_TRUE(counts_iterations(2000, totals[1].events.at(0).median, 10));
        EXPECT_TRUE(counts_iterations(7000, totals[1].events.at(0).total, 30));

        const auto paths = profile.path_totals();
        ASSERT_EQ(paths.size(), 3U);
        EXPECT_EQ(paths[2].path, std::vector<std::string>{"work"});
        EXPECT_TRUE(counts_iterations(5000, paths[2].self.at(0), 20));
    }
}

TEST_P(EachMethod, SelfLeavesOutTheRegionsInside)
{
    options.subtract_overhead = true;
    chainpmu::profile profile({"instructions"}, options);
    for (const char* name : {"get", "put"}) {
        const auto outer = profile.enter(name);
        spin(3000);
        pass(profile, "parse", *name == 'g' ? 1000 : 2000);
    }

    const auto paths = profile.paths();
    const auto hundreds = [](std::uint64_t count) { return (count / loop_length + 50) / 100; };
    ASSERT_EQ(paths.size(), 4U);
    EXPECT_EQ(paths[3].path, (std::vector<std::string>{"put", "parse"}));
    EXPECT_EQ(hundreds(paths[1].self.at(0)), 10U);
    EXPECT_EQ(hundreds(paths[2].events.at(0).total), 50U);
    EXPECT_EQ(hundreds(paths[2].self.at(0)), 30U);
}

TEST(Profile, MergedThreadsKeepMemoryFlat)
{
    const stay_on_cpu pinned;
    chainpmu::profile profile({"instructions"}, {.merge_finished_threads = true});
    const auto heap_after = [&](int threads) {
        for (int round = 0; round < threads; ++round) {
            std::thread([&] { pass(profile, "work", 10); }).join();
        }
        return mallinfo2().uordblks;
    };

    const std::size_t early = heap_after(100);
    // Each thread would keep a thousand bytes.
    EXPECT_LT(heap_after(900), early + 4096);

    const auto report = profile.report();
    ASSERT_EQ(report.size(), 1U);
    EXPECT_EQ(report[0].thread, 0);
    EXPECT_EQ(report[0].events.at(0).passes, 1000U);
}

TEST_P(EachMethod, PassesWithoutFullCoverageAreLeftOut)
{
    const std::size_t size = std::size_t{2} * events_that_fit();
    chainpmu::profile profile(std::vector<chainpmu::event>(size, "instructions"), options);
    // A turn lasts a tick, which may be as short as a millisecond.
    const std::uint64_t iterations = iterations_lasting(std::chrono::milliseconds(1)) / 4;
    for (int round = 0; round < 240; ++round) {
        pass(profile, "work", iterations);
    }

    const auto report = profile.report();
    for (const chainpmu::statistics& counted : report.at(0).events) {
        EXPECT_GT(counted.passes, 20U);
        EXPECT_LT(counted.passes, 160U);
        EXPECT_TRUE(counts_iterations(iterations, counted.minimum, 100));
    }
}

TEST_P(EachMethod, ARegionInALateDestructorIsHarmless)
{
    struct late_user {
        chainpmu::profile& profile;
        ~late_user() { pass(profile, "late", 1); }
    };

    chainpmu::profile profile({"instructions"}, options);
    std::thread([&] {
        thread_local const late_user user{profile};
        pass(profile, "work", 1);
    }).join();
    EXPECT_EQ(profile.report().size(), 1U);
}

TEST_P(EachMethod, AForkedChildGetsRegionsOfItsOwn)
{
    chainpmu::profile profile({"instructions"}, options);
    pass(profile, "parent", 1);

    EXPECT_TRUE(passes_in_child([&] {
        pass(profile, "child", 3000);
        const chainpmu::region_report last = profile.report().back();
        EXPECT_EQ(last.thread, getpid());
        EXPECT_TRUE(counts_iterations(3000, last.events.at(0).median, 10));
    }));
}

} // namespace
