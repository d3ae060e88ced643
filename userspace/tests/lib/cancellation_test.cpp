// SPDX-License-Identifier: MIT
// pthread_cancel() and the C interface. Cancellation unwinds like an exception, so the process
// aborts if the library swallows it, or meets it in a destructor.
#include <chainpmu/chainpmu.h>
#include <gtest/gtest.h>

#include <pthread.h>

#include <functional>
#include <map>
#include <sstream>
#include <thread>

namespace {

// Calls `function` in a thread that has a request to cancel waiting for it. Returns whether the
// call came back. The request must end the thread either way.
bool returns_when_cancelled(const std::function<void()>& function)
{
    bool has_returned = false;
    std::thread([&] {
        pthread_cancel(pthread_self());
        function();
        has_returned = true;
        pthread_testcancel();
        std::abort();
    }).join();
    return has_returned;
}

// It needs no PMU, and is read by a system call.
const char* const page_faults = "page-faults";

TEST(Cancellation, PassesThroughAReadAndLeavesTheSetUsable)
{
    chainpmu_set* set = nullptr;
    ASSERT_EQ(chainpmu_open(&set, &page_faults, 1, nullptr), 0) << chainpmu_error();
    ASSERT_EQ(chainpmu_start(set), 0);
    chainpmu_count count{};
    std::uint64_t value = 0;

    EXPECT_FALSE(returns_when_cancelled([&] { chainpmu_read(set, &count, 1); }));
    EXPECT_FALSE(returns_when_cancelled([&] { chainpmu_read_value(set, &value); }));

    EXPECT_EQ(chainpmu_read(set, &count, 1), 0);
    EXPECT_EQ(count.has_value, 1U);
    chainpmu_close(set);
}

TEST(Cancellation, WaitsWhileASetIsOpenedResetAndClosed)
{
    EXPECT_TRUE(returns_when_cancelled([] {
        chainpmu_set* set = nullptr;
        if (chainpmu_open(&set, &page_faults, 1, nullptr) != 0 || chainpmu_start(set) != 0 ||
            chainpmu_reset(set) != 0 || chainpmu_stop(set) != 0) {
            std::abort();
        }
        chainpmu_close(set);
    }));
}

TEST(Cancellation, WaitsWhileAProfileIsOpenedAndClosed)
{
    EXPECT_TRUE(returns_when_cancelled([] {
        chainpmu_profile* profile = nullptr;
        if (chainpmu_profile_open(&profile, &page_faults, 1, nullptr) != 0) {
            std::abort();
        }
        chainpmu_profile_close(profile);
    }));
}

// The thread exits with the request still waiting, which is when its counters close.
TEST(Cancellation, WaitsWhileARegionIsLeftAndThePassCounts)
{
    chainpmu_profile* profile = nullptr;
    ASSERT_EQ(chainpmu_profile_open(&profile, &page_faults, 1, nullptr), 0) << chainpmu_error();

    std::thread([&] {
        chainpmu_region region{};
        chainpmu_region_enter(profile, "left", &region);
        pthread_cancel(pthread_self());
        chainpmu_region_leave(&region);
    }).join();
    EXPECT_FALSE(returns_when_cancelled([&] {
        chainpmu_region region{};
        chainpmu_region_enter(profile, "never_entered", &region);
    }));

    char* text = nullptr;
    ASSERT_EQ(chainpmu_profile_report(profile, CHAINPMU_FORMAT_TEXT, &text), 0);
    std::istringstream report(text);
    std::free(text);
    chainpmu_profile_close(profile);

    // The columns begin with the region, the event, the thread and the passes.
    std::map<std::string, std::string> passes;
    for (std::string region, skipped; report >> region >> skipped >> skipped >> passes[region];) {
        std::getline(report, skipped);
    }
    EXPECT_EQ(passes["left"], "1") << report.str();
    EXPECT_EQ(passes["never_entered"], "0") << report.str();
}

} // namespace
