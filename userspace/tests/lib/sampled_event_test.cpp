// SPDX-License-Identifier: MIT
#include "fake_machine.hpp"
#include "sampling/sampled_event.hpp"

namespace sampled_event_test {
namespace {

constexpr std::uint32_t module_type = 9;
constexpr std::uint32_t in_tree_type = 8;

bool follows_time(const char* interrupt, const char* take_over, std::uint32_t type,
                  std::uint64_t config)
{
    const fake_machine board;
    board.add_pmu("chainpmu",
                  {{"type", "9"}, {"caps/interrupt", interrupt}, {"caps/take_over", take_over}});
    board.add_pmu("armv8_pmuv3", {{"type", "8"}, {"cpus", "0"}});
    const chainpmu::detail::machine found = board.discover();
    const chainpmu::detail::pmu in_tree = found.in_tree().at(0);

    perf_event_attr attr{};
    attr.type = type;
    attr.config = config;
    return chainpmu::detail::follows_time(found.module(),
                                          type == module_type ? found.module() : &in_tree, attr);
}

TEST(SampledEvent, FollowsTimeOnlyIfATimerSamplesSomethingOtherThanCycles)
{
    EXPECT_TRUE(follows_time("0", "0", module_type, 0x03));
    EXPECT_FALSE(follows_time("0", "0", module_type, 0x11));
    EXPECT_FALSE(follows_time("1", "0", module_type, 0x03));

    EXPECT_FALSE(follows_time("0", "0", in_tree_type, 0x03));
    EXPECT_TRUE(follows_time("0", "1", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES));
    EXPECT_FALSE(follows_time("0", "1", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES));
    EXPECT_FALSE(follows_time("0", "1", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS));
}

} // namespace
} // namespace sampled_event_test
