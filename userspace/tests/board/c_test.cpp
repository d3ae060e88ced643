// SPDX-License-Identifier: MIT
#include "from_c.h"
#include "support.hpp"

#include <thread>

namespace {

class set_in_c {
public:
    explicit set_in_c(bool chained)
    {
        const std::array names{"instructions", "cycles"};
        chainpmu_options options{};
        options.flags = chained ? CHAINPMU_OPEN_CHAINED : 0;
        EXPECT_EQ(chainpmu_open(&set, names.data(), names.size(), &options), 0) << chainpmu_error();
    }
    set_in_c(const set_in_c&) = delete;
    set_in_c& operator=(const set_in_c&) = delete;
    ~set_in_c() { chainpmu_close(set); }

    chainpmu_set* set = nullptr;
};

TEST_P(EachMethod, CCountsExactly)
{
    const set_in_c opened(chained());
    ASSERT_EQ(chainpmu_start(opened.set), 0);
    EXPECT_EQ(chainpmu_reads_directly(opened.set), int{direct()});

    const auto count = [&](std::uint64_t iterations) {
        return least_disturbed([&] { return count_from_c(opened.set, spin, iterations); },
                               std::identity{});
    };
    EXPECT_TRUE(count_is(2000 * loop_length, count(3000) - count(1000)));
    if (direct()) {
        EXPECT_TRUE(count_is_between(loop_length, loop_length + 29, count(1)));
    }

    // Another thread may not use the counted thread's page.
    std::thread([&] { EXPECT_LT(count(1000), 100 * loop_length); }).join();
}

TEST_P(EachMethod, CStopsAndResets)
{
    const set_in_c opened(chained());
    std::array<chainpmu_count, 2> counts{};
    std::uint64_t value = 0;
    EXPECT_EQ(chainpmu_read_value(opened.set, &value), ENODATA);

    ASSERT_EQ(chainpmu_start(opened.set), 0);
    spin(5000);
    ASSERT_EQ(chainpmu_reset(opened.set), 0);
    spin(1000);
    ASSERT_EQ(chainpmu_stop(opened.set), 0);
    spin(5000);

    EXPECT_EQ(chainpmu_read(opened.set, counts.data(), 1), EINVAL);
    ASSERT_EQ(chainpmu_read(opened.set, counts.data(), counts.size()), 0);
    ASSERT_EQ(chainpmu_read_value(opened.set, &value), 0);
    EXPECT_TRUE(counts_iterations(1000, value, 10));
    EXPECT_EQ(counts[0].value, value);
    EXPECT_EQ(counts[1].running_ns, counts[1].enabled_ns);
    // No core retires sixteen instructions in a cycle.
    EXPECT_GE(counts[1].value, is_known_board() ? value * cycles_per_instruction() : value / 16);
}

} // namespace
