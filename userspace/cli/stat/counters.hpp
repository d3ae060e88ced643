// SPDX-License-Identifier: MIT
#pragma once

#include "measurement.hpp"
#include "resolve/resolver.hpp"
#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <set>

namespace chainpmu::cli::stat {

// The listed events, opened on each target. As with perf, one that this machine or this user
// cannot count is reported as such, and does not stop the others.
class counters {
public:
    counters(const std::vector<detail::event_group>& groups, const std::vector<target>& targets,
             const options& options);

    void start();
    void stop();
    // What has been counted since the previous call.
    std::vector<reading> take();

    [[nodiscard]] const std::set<std::string>& pmus() const noexcept { return pmus_; }
    // Why events are missing, or count less than was asked.
    [[nodiscard]] const std::vector<std::string>& notes() const noexcept { return notes_; }

private:
    struct opened_set {
        event_set set;
        std::vector<std::size_t> members; // indexes of blank_
        std::vector<count> previous;
    };

    void open_group(const std::vector<std::size_t>& members, const options& options);
    [[nodiscard]] event_set open(const std::vector<std::size_t>& members,
                                 const options& options) const;
    void keep(event_set set, const std::vector<std::size_t>& members);
    void excuse(std::size_t member, const refusal& error, const target& target);
    void add_notes_on(std::size_t member);
    [[nodiscard]] bool loses_wraps_anywhere() const;

    detail::resolver resolver_;
    // One for each event, with the status that it has if nothing is counted.
    std::vector<reading> blank_;
    std::vector<std::set<int>> missing_cpus_;
    std::vector<std::string> excuses_;
    // Those that a core PMU of the kernel's own counts.
    std::set<std::size_t> on_in_tree_;
    std::vector<opened_set> sets_;
    std::set<std::string> pmus_;
    std::vector<std::string> notes_;
};

} // namespace chainpmu::cli::stat
