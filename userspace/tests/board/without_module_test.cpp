// SPDX-License-Identifier: MIT
// The library on the kernel's own PMUs, or on none.
#include "support.hpp"

#include <glob.h>

#include <filesystem>

namespace {

class WithoutModule : public testing::Test {
protected:
    void SetUp() override
    {
        REQUIRE(!std::filesystem::exists(CHAINPMU_SYSFS_DIR), "unloadable-module");

        glob_t found{};
        glob("/sys/bus/event_source/devices/*/cpus", 0, nullptr, &found);
        clusters = found.gl_pathc;
        globfree(&found);
    }

    const stay_on_cpu pinned{0};
    std::size_t clusters = 0;
};

TEST_F(WithoutModule, NoCountersMeansLoadTheModule)
{
    REQUIRE(clusters == 0, "no-in-tree");
    EXPECT_TRUE(throws(ENODEV, {"module is not loaded", "insmod"},
                       [] { const chainpmu::counter counter("cycles"); }));
}

TEST_F(WithoutModule, SoftwareEventsNeedNoPmu)
{
    chainpmu::counter counter("task-clock");
    EXPECT_GT(counter.measure([] { spin(1000); }).value, 0U);
    EXPECT_TRUE(counter.method().pmus.empty());
}

TEST_F(WithoutModule, TheKernelsDriverCountsExactly)
{
    REQUIRE(clusters > 0, "in-tree");
    chainpmu::group counters{chainpmu::options{.subtract_overhead = true}, "instructions",
                             "inst_retired", 0x08};

    EXPECT_EQ(counters.method().pmus.size(), clusters);
    EXPECT_FALSE(counters.method().direct);
    for (const chainpmu::count& count : least_of_three(counters, [] { spin(1000); })) {
        EXPECT_EQ(count.value, 1000 * loop_length + 2);
        EXPECT_EQ(count.coverage(), 1);
    }
}

TEST_F(WithoutModule, ADriverWithNoInterruptIsSaidToLoseWraps)
{
    REQUIRE(clusters > 0, "in-tree");
    const char* features = std::getenv("BOARD_HAS");
    REQUIRE(features != nullptr, "known-board");
    const bool is_dead = std::string_view(features).find("in-tree-interrupt") == std::string::npos;

    EXPECT_EQ(chainpmu::counter("cycles").method().may_lose_wraps, is_dead);
    EXPECT_EQ(chainpmu::event_caveat("cycles").find("2^32") != std::string::npos, is_dead);
    EXPECT_EQ(chainpmu::event_caveat("task-clock"), "");
}

// That driver would accept one event too many behind a disabled leader, and never run the group.
TEST_F(WithoutModule, EveryPartOfASplitSetRuns)
{
    REQUIRE(clusters > 0, "in-tree");
    chainpmu::event_set set(std::vector<chainpmu::event>(40, "instructions"));
    std::vector<chainpmu::count> counts(40);

    set.measure([] { spin(1'000'000); }, counts);
    for (const chainpmu::count& count : counts) {
        EXPECT_NEAR(static_cast<double>(count.scaled().value_or(0)), 5e8, 5e7);
    }
}

TEST_F(WithoutModule, ClustersAreSummed)
{
    REQUIRE(clusters > 1, "clusters");
    const int last = static_cast<int>(sysconf(_SC_NPROCESSORS_CONF)) - 1;
    const setting online("/sys/devices/system/cpu/cpu" + std::to_string(last) + "/online", "1");
    chainpmu::counter counter("instructions");

    const chainpmu::count count = counter.measure([&] {
        spin(100'000);
        const stay_on_cpu other_cluster(last);
        spin(200'000);
    });
    // An emulated CPU also counts what the other does meanwhile.
    EXPECT_EQ(iterations_in(count) / 10'000, 30);
    EXPECT_EQ(count.coverage(), 1);
}

} // namespace
