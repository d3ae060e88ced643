// SPDX-License-Identifier: MIT
#pragma once

#include "../throws.hpp"

#include <chainpmu/chainpmu.hpp>
#include <gtest/gtest.h>

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <functional>

// The emulated boards list their features by these names.
#define REQUIRE(condition, feature)                                                                \
    if (const bool is_met = (condition); !is_met)                                                  \
    GTEST_SKIP() << "needs " feature

// Of event counters, which the cycle counter is not.
#define REQUIRE_COUNTERS(number)                                                                   \
    if (const auto wanted = static_cast<int>(number); capability("counters") < wanted)             \
    GTEST_SKIP() << "needs " << wanted << "-counters"

// Only an emulated board says what it has.
bool is_known_board();
bool board_has(const std::string& feature);
// Of an emulated board. A real core has no such constant.
std::uint64_t cycles_per_instruction();

// Some firmware cannot bring a CPU back, and its "online" file does not tell. So the user must ask,
// with HOTPLUG=1, which is also the name of the feature.
bool may_take_cpus_offline();

// Exactly so on an emulated board, and on a host within the bound of selftests/lib/compare.h.
// Both ends are included.
testing::AssertionResult count_is_between(std::uint64_t least, std::uint64_t most,
                                          std::optional<std::uint64_t> count);
testing::AssertionResult count_is(std::uint64_t expected, std::optional<std::uint64_t> count);

inline constexpr std::uint64_t loop_length = 500;

// Executes iterations * loop_length instructions and a return, on arm64.
void spin(std::uint64_t iterations);

// Whether a count is of that many iterations of spin(), and of less than `spare` more besides.
testing::AssertionResult counts_iterations(std::uint64_t iterations,
                                           std::optional<std::uint64_t> count,
                                           std::uint64_t spare = 1);

// How many iterations of spin() keep this CPU busy for about so long. It spins to find that out.
std::uint64_t iterations_lasting(std::chrono::milliseconds time);

// Of three runs, the result with the lowest count: a disturbance only ever adds instructions.
auto least_disturbed(auto run, auto count_in)
{
    return std::ranges::min({run(), run(), run()}, {}, count_in);
}

// In a guest, QEMU counts twice the instruction on which KVM loads the floating-point registers.
template <std::size_t Size>
auto least_of_three(chainpmu::group<Size>& counters, auto callable)
{
    return least_disturbed([&] { return counters.measure(callable); },
                           [](const auto& counts) { return counts[0].value; });
}

// Changes a file under /proc or /sys while it lives.
class setting {
public:
    setting(std::string path, const std::string& value);
    setting(const setting&) = delete;
    setting& operator=(const setting&) = delete;
    ~setting();

private:
    std::string path_;
    std::string original_;
};

bool is_online(int cpu);
// Until it is destroyed. Empty unless the user has asked for hotplug, and the kernel offers it.
std::optional<setting> set_online(int cpu, bool online);

// Keeps this thread, and those that it starts, on one CPU while it lives.
class stay_on_cpu {
public:
    explicit stay_on_cpu(int cpu = sched_getcpu());
    stay_on_cpu(const stay_on_cpu&) = delete;
    stay_on_cpu& operator=(const stay_on_cpu&) = delete;
    ~stay_on_cpu();

private:
    cpu_set_t original_{};
};

// Runs checks in a forked child, and returns whether they passed.
bool passes_in_child(const std::function<void()>& checks);

int capability(const std::string& name);

bool has_direct_reads();
// Empty where there is no such switch.
std::optional<setting> set_user_access(bool allowed);

// Runs each test with direct reads and without, with pairs and without.
class EachMethod : public testing::TestWithParam<std::tuple<bool, bool>> {
protected:
    static bool direct() { return std::get<0>(GetParam()); }
    static bool chained() { return std::get<1>(GetParam()); }
    static int counters_per_event();
    static unsigned events_that_fit();

    void SetUp() override { REQUIRE(!direct() || has_direct_reads(), "direct-reads"); }

    const stay_on_cpu pinned;
    const std::optional<setting> user_access = set_user_access(direct());
    chainpmu::options options{.chained = chained()};
};
