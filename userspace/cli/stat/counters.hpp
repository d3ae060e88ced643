// SPDX-License-Identifier: MIT
#pragma once

#include "resolve/resolver.hpp"
#include "scope.hpp"
#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <dirent.h>

#include <set>

namespace chainpmu::cli::stat {

// Whether this user may.
bool may_count_kernel();

void add_once(std::vector<std::string>& notes, const std::string& note);

struct labelled_group : detail::event_group {
    // For reading::metric_group.
    std::size_t metric_group = 0;
};

// The listed events, opened on each target of one part. As with perf, one that this machine or this
// user cannot count is reported as such, and does not stop the others.
class counters {
public:
    counters(detail::resolver resolver, const std::vector<labelled_group>& groups, part part,
             const options& options);

    void start();
    void stop();
    [[nodiscard]] bool covers(int cpu) const
    {
        return part_.only_cpus.empty() || part_.only_cpus.contains(cpu);
    }
    // For a part that counts CPUs: opens the events anew on each of these that has none, or dead
    // ones.
    void follow_cpus(const std::set<int>& online);
    // What has been counted since the previous call.
    std::vector<reading> take();

    [[nodiscard]] const std::set<std::string>& pmus() const noexcept { return pmus_; }
    // Why events are missing, or count less than was asked.
    [[nodiscard]] const std::vector<std::string>& notes() const noexcept { return notes_; }

private:
    struct group {
        std::vector<std::size_t> members; // indexes of blank_
        bool weak;
    };

    struct opened_set {
        // What has been counted since the previous call.
        std::vector<count> take();

        event_set set;
        chainpmu::target target;
        std::vector<std::size_t> members;
        std::vector<count> previous;
        // Its CPU has gone offline, and it is kept until the next take().
        bool has_ended = false;
        // Time that it takes for lost, although there was nothing to count.
        std::chrono::nanoseconds excused{};
    };

    void open_target(const target& target);
    void open_group(const std::vector<std::size_t>& members, const options& options);
    [[nodiscard]] event_set open(const std::vector<std::size_t>& members,
                                 const options& options) const;
    void keep(event_set set, const std::vector<std::size_t>& members, const target& target);
    void excuse(std::size_t member, const refusal& error, const target& target);
    void add_notes_on(std::size_t member);
    [[nodiscard]] bool loses_wraps_anywhere() const;
    void retire_ended_sets(const std::set<int>& online);
    void note_missed(reading& missed);

    detail::resolver resolver_;
    part part_;
    // The folder of the part's cgroup, if it has one.
    std::unique_ptr<DIR, int (*)(DIR*)> cgroup_{nullptr, closedir};
    options options_;
    std::vector<group> groups_;
    // One for each event, with the status that it has if nothing is counted.
    std::vector<reading> blank_;
    std::vector<std::set<int>> missing_cpus_;
    std::vector<std::string> excuses_;
    // Those that a core PMU of the kernel's own counts.
    std::set<std::size_t> on_in_tree_;
    std::vector<opened_set> sets_;
    // Where a task is counted on some CPUs only: by its ID, an event that always runs there.
    std::map<pid_t, opened_set> stays_;
    std::set<int> open_cpus_;
    std::set<std::string> pmus_;
    std::vector<std::string> notes_;
};

} // namespace chainpmu::cli::stat
