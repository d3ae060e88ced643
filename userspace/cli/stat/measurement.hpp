// SPDX-License-Identifier: MIT
// What counting yields, before it is summarised.
#pragma once

#include "machine/pmu.hpp"
#include "resolve/event_spec.hpp"

#include <cstdint>
#include <optional>

namespace chainpmu::cli::stat {

enum class status { counted, not_counted, not_supported, not_permitted };

// Of one part of a report that is divided, as by --per-core-type. Otherwise it is empty.
struct part_name {
    // Empty if it has none of that key.
    [[nodiscard]] std::string label(std::string_view key) const
    {
        for (const auto& [own, label] : labels) {
            if (own == key) {
                return label;
            }
        }
        return "";
    }

    friend bool operator==(const part_name&, const part_name&) = default;

    // What JSON and CSV call such a part, and this one: "cpu" and "3".
    std::vector<std::pair<std::string, std::string>> labels{};
    // For people.
    std::string title{};
};

// One event, added up over its CPUs or processes.
struct reading {
    detail::event_spec event;
    stat::status status = status::not_supported;
    std::uint64_t count = 0;
    // Each CPU or process is scaled by its own coverage.
    std::uint64_t scaled = 0;
    std::uint64_t enabled_ns = 0;
    std::uint64_t running_ns = 0;
    // Why it is missing, or counts less or something else than its name says.
    std::string note{};
    // What sysfs says that a count stands for, if anything.
    std::optional<detail::event_unit> unit{};
    part_name part{};
    // From 1, if it is counted for the sake of metrics.
    std::size_t metric_group = 0;
};

// One run, or one interval.
struct measurement {
    std::vector<reading> readings;
    double elapsed_seconds = 0;
    // Of a command that ended.
    std::optional<double> user_seconds{};
    std::optional<double> system_seconds{};
    // Since the start, at the end of an interval.
    std::optional<double> time{};
};

} // namespace chainpmu::cli::stat
