// SPDX-License-Identifier: MIT
// What a formula needs to know of one type of core.
#pragma once

#include "machine/cpu_model.hpp"
#include "resolve/event_spec.hpp"

#include <chainpmu/catalogue.hpp>

#include <set>

namespace chainpmu::detail::metrics {

// Stands for the elapsed seconds.
constexpr std::string_view duration_name = "duration_time";

struct core {
    // From a MIDR or a name. Without `slots`, it has the published number, if there is one.
    static core named(std::string_view cpu, std::uint64_t slots = 0);
    // One for each type that is online. Never empty.
    static std::vector<core> of_this_machine();

    // One name for all the spellings and the number of an event, by which it can also be opened.
    [[nodiscard]] std::string name_of(const event_spec& event) const;
    // These four take such a name.
    [[nodiscard]] std::optional<std::uint64_t> number_of(const std::string& name) const;
    [[nodiscard]] bool knows(const std::string& name) const;
    // Whether the core was built with the event, by its PMU's word, its list or its design. A core
    // of which nothing at all is known is taken to have every common event.
    [[nodiscard]] bool has(const std::string& name) const;
    // Why a count of the event would mean nothing here, or empty.
    [[nodiscard]] std::string objection_to(const std::string& name) const;

    // The most instructions that it can start in a cycle, or 0 if unknown.
    [[nodiscard]] std::uint64_t width() const;

    catalogue events;
    cpu_model model;
    // Operations that the core can dispatch in a cycle, or 0 if unknown.
    std::uint64_t slots = 0;
    // For another machine's core: the events that its counts show it to have.
    std::set<std::string> proven{};
};

// Whether perf would take the name for that of a core's PMU.
bool is_core_pmu(std::string_view name);

} // namespace chainpmu::detail::metrics
