// SPDX-License-Identifier: MIT
// What can be learnt about a machine only by trying. Nothing here changes a setting.
#pragma once

#include "machine/sample_trial.hpp"
#include "survey.hpp"

#include <cstdint>

namespace chainpmu::cli::doctor {

using detail::trial;

inline constexpr std::int64_t loop_instructions = 1'000'000;

// The most that this user may count.
enum class access { nothing, user_mode, kernel_mode, whole_cpus };

struct loop_result {
    // Empty if the event opened and never got a counter, or did not open.
    std::optional<std::int64_t> instructions{};
    std::optional<std::int64_t> cycles{};
    // Why it did not open.
    std::string error{};
    bool direct = false;
};

// A CPU is missing wherever it could not be tried.
struct experiments {
    doctor::access access = access::nothing;
    // Whether the overflow interrupt of the kernel's own driver arrives.
    std::map<int, bool> interrupts;
    // What came of sampling perf's plain "cycles", whichever driver took it.
    std::map<int, trial> plain;
    std::map<int, loop_result> loops;
    // How many events fit in a group. Tried only without the module, which knows.
    std::size_t group_size = 0;
};

experiments run_experiments(const survey& machine);

} // namespace chainpmu::cli::doctor
