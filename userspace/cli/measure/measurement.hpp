// SPDX-License-Identifier: MIT
// What counting yields, before it is summarised.
#pragma once

#include "note.hpp"
#include "resolve/resolver.hpp"

#include <cstdint>
#include <optional>
#include <set>

namespace chainpmu::cli::measure {

enum class status { counted, not_counted, not_supported, not_permitted };

// Which part of a divided report this is. A member is empty if the report is not divided that way.
struct part_name {
    friend auto operator<=>(const part_name&, const part_name&) = default;

    std::string cpu{};
    std::string core{};
    std::size_t cpus_in_core = 0;
    std::string thread{};
    std::string core_type{};
    std::string cgroup{};
    // All of the above, for people.
    std::string title{};
};

// One event, added up over its CPUs or processes.
struct reading {
    [[nodiscard]] std::string notes_text() const { return join(texts_of(notes), "; "); }

    detail::event_spec event;
    measure::status status = status::not_supported;
    std::uint64_t count = 0;
    // Each CPU or process is scaled by its own coverage.
    std::uint64_t scaled = 0;
    std::uint64_t enabled_ns = 0;
    std::uint64_t running_ns = 0;
    // Why the count is missing, or counts less or something else than its name says.
    std::vector<note> notes{};
    // What sysfs says that a count stands for, if anything.
    std::optional<detail::event_unit> unit{};
    part_name part{};
    // The number of the metrics' group that the event is in, from 1. 0 for a user's own event.
    std::size_t metric_group = 0;
    // The part's CPUs on which the event counts nothing, as when it names one cluster's PMU.
    std::set<int> uncounted_cpus{};
};

// One run, or one interval.
struct measurement {
    std::vector<reading> readings;
    double elapsed_seconds = 0;
    // The command's processor time, once it has ended.
    std::optional<double> user_seconds{};
    std::optional<double> system_seconds{};
    // The most resident memory that the command, or a child that it waited for, has had.
    std::uint64_t peak_bytes = 0;
    // For an interval: the seconds from the start of counting to its end.
    std::optional<double> time{};
};

// What runs tell besides their counts. It only grows, so intervals can print just what is new.
struct journal {
    std::set<std::string> pmus;
    std::vector<note> notes;
};

} // namespace chainpmu::cli::measure
