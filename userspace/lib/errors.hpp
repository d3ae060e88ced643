// SPDX-License-Identifier: MIT
// Every error of the library, worded to name its remedy.
#pragma once

#include "machine.hpp"

#include <chainpmu/event.hpp>
#include <chainpmu/options.hpp>

#include <span>

namespace chainpmu::detail {

[[noreturn]] void fail(int error, const std::string& message);

[[noreturn]] void fail_without_pmu(const event& event);
[[noreturn]] void fail_as_unsupported(const event& event, const pmu& core);
[[noreturn]] void fail_as_too_large(std::span<const event> events, std::size_t fitting,
                                    bool chained);

// What perf_event_open() was asked.
struct attempt {
    const chainpmu::event& event;
    const perf_event_attr& attr;
    const chainpmu::target& target;
    const pmu* core;
    std::optional<int> paranoid;
};

[[noreturn]] void fail_to_open(int error, const attempt& attempt);
// The same, for an event that samples.
[[noreturn]] void fail_to_sample(int error, const attempt& attempt);

} // namespace chainpmu::detail
