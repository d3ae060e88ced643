// SPDX-License-Identifier: MIT
// Why perf_event_open() failed, and what to do about it.
#pragma once

#include "machine/pmu.hpp"

#include <chainpmu/options.hpp>

namespace chainpmu::detail {

// What it was asked.
struct attempt {
    std::string event;
    perf_event_attr attr;
    chainpmu::target target;
    const pmu* core;
    std::optional<int> paranoid;
    bool is_sampled = false;
};

// Throws a `refusal` if the cause is the machine or the user's rights.
[[noreturn]] void fail_to_open(int code, const attempt& attempt);

} // namespace chainpmu::detail
