// SPDX-License-Identifier: MIT
// The one parser of perf's syntax for events. It needs no machine; resolver.hpp is the next step.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace chainpmu::detail {

// "event=0x8", or a bare "long".
struct event_term {
    std::string key;
    std::optional<std::uint64_t> value{};

    friend bool operator==(const event_term&, const event_term&) = default;
};

// "NAME:MODIFIERS", "NAME/TERMS/MODIFIERS" or "PMU/TERMS/MODIFIERS".
struct event_spec {
    // As it was written, with the modifiers of its group. For messages.
    std::string text{};
    // For reports: its name= term, or else `text`.
    std::string label{};

    // The parser puts whatever is before a slash here, and resolver::settle() sorts it out: this is
    // then a PMU's name or pattern, or empty for the best.
    std::string pmu{};
    // Empty if the terms say it all. Once it is settled, one form stands for all of its spellings.
    std::string name{};
    std::vector<event_term> terms{};

    // Of "ukhGHI", in that order.
    std::string modifiers{};
    // Between samples, or samples a second. At most one is set; counting ignores both.
    std::optional<std::uint64_t> period{};
    std::optional<std::uint64_t> frequency{};
    // Without G or H, guests are left out of a task's count. This does the same for a CPU's.
    bool leaves_out_guests = false;

    [[nodiscard]] bool has_modifier(std::string_view any_of) const
    {
        return modifiers.find_first_of(any_of) != std::string::npos;
    }
    // Adds those that it lacks, to `text` and `label` too.
    void add_modifiers(std::string_view letters);
};

// An event outside braces is a group of one.
struct event_group {
    std::vector<event_spec> events;
    // It may be split if it is too large.
    bool weak = false;
};

// These three throw `mistake`.
event_spec parse_event(std::string_view text);
// "cycles:u,{chainpmu/event=8,long/,r11}:k".
std::vector<event_group> parse_event_list(std::string_view list);
// What is between the slashes, or in one of a PMU's events/. `event` is for messages.
std::vector<event_term> parse_terms(std::string_view terms, std::string_view event);

} // namespace chainpmu::detail
