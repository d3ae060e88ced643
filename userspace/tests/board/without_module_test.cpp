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

    // Two at a time, which is all that some guests can count.
    for (const chainpmu::event& other : {chainpmu::event("inst_retired"), chainpmu::event(0x08)}) {
        chainpmu::group counters{chainpmu::options{.subtract_overhead = true}, "instructions",
                                 other};

        EXPECT_EQ(counters.method().pmus.size(), clusters);
        EXPECT_FALSE(counters.method().direct);
        for (const chainpmu::count& count : least_of_three(counters, [] { spin(1000); })) {
            EXPECT_TRUE(count_is(1000 * loop_length + 2, count.value));
            EXPECT_EQ(count.coverage(), 1);
        }
    }
}

TEST_F(WithoutModule, ADriverWithNoInterruptIsSaidToLoseWraps)
{
    REQUIRE(clusters > 0, "in-tree");
    REQUIRE(is_known_board(), "known-board");
    const bool is_dead = !board_has("in-tree-interrupt");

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

    const std::uint64_t iterations = iterations_lasting(std::chrono::milliseconds(500));
    const auto due = static_cast<double>(iterations * loop_length);

    set.measure([&] { spin(iterations); }, counts);
    for (const chainpmu::count& count : counts) {
        EXPECT_NEAR(static_cast<double>(count.scaled().value_or(0)), due, due / 10);
    }
}

TEST_F(WithoutModule, ClustersAreSummed)
{
    REQUIRE(clusters > 1, "clusters");
    const int last = static_cast<int>(sysconf(_SC_NPROCESSORS_CONF)) - 1;
    const std::optional<setting> online = set_online(last, true);
    REQUIRE(is_online(last), "hotplug");
    chainpmu::counter counter("instructions");

    const chainpmu::count count = counter.measure([&] {
        spin(100'000);
        const stay_on_cpu other_cluster(last);
        spin(200'000);
    });
    // An emulated CPU also counts what the other does meanwhile.
    EXPECT_TRUE(counts_iterations(300'000, count.value, 10'000));
    EXPECT_EQ(count.coverage(), 1);
}

} // namespace
