// SPDX-License-Identifier: MIT
// What can be learnt about a machine only by trying. Nothing here changes a setting.
#pragma once

#include "machine/system.hpp"
#include "survey.hpp"

#include <cstdint>

namespace chainpmu::cli::doctor {

using detail::trial;

inline constexpr std::int64_t loop_instructions = 1'000'000;
inline constexpr std::int64_t loop_branches = 1000;

// The most that this user may count.
enum class access { nothing, user_mode, kernel_mode, whole_cpus };

struct loop_result {
    // Empty if the event opened and never got a counter, or did not open.
    std::optional<std::int64_t> instructions{};
    std::optional<std::int64_t> cycles{};
    // Why the event did not open.
    std::string error{};
    bool direct = false;
};

// What came of sampling cycles as "chainpmu record" does.
struct recording_result {
    bool has_stacks = false;
    // Why the event did not open.
    std::string error{};
};

// A CPU is missing wherever it could not be tried.
struct experiments {
    doctor::access access = access::nothing;
    // Whether the overflow interrupt of the kernel's own driver arrives.
    std::map<int, bool> interrupts;
    // What came of sampling perf's plain "cycles", whichever driver took it.
    std::map<int, trial> plain;
    std::map<int, loop_result> loops;
    // On the first CPU that could be tried.
    std::optional<recording_result> recording;
    // How many events fit in a group. Tried only without the module, whose caps/ has the number.
    std::size_t group_size = 0;
};

experiments run_experiments(const survey& machine);

} // namespace chainpmu::cli::doctor
