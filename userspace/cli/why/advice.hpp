// SPDX-License-Identifier: MIT
// Every answer that "chainpmu why" can give, in its words.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace chainpmu::cli::why {

enum class cause {
    // From the clock.
    asleep,
    disk,
    no_cpu,
    off_cpu,
    idle,
    kernel,
    page_faults,
    // From the cycles.
    fetch,
    code_cache,
    code_tlb,
    branches,
    backend,
    memory,
    near_misses,
    far_misses,
    data_tlb,
    sharing,
    possible_sharing,
    stores,
    execution,
    busy,
    unknown,
};

struct wording {
    why::cause cause;
    // For JSON.
    std::string_view name;
    std::string_view finding;
    std::string_view remedy;
    // What to type next where there is no event to sample. "{}" stands for the target.
    std::string_view tool{};
};

std::span<const wording> wordings();
const wording& wording_of(cause cause);

struct advice {
    // "FINDING: EVIDENCE. REMEDY"
    [[nodiscard]] std::string text() const;
    // `target` is as in an observation.
    [[nodiscard]] std::string command(const std::string& target) const;

    why::cause cause = cause::unknown;
    // The figures that it rests on, or empty.
    std::string evidence{};
    // The event that shows where it happens, or empty.
    std::string event{};
    bool needs_root = false;
};

} // namespace chainpmu::cli::why
