// SPDX-License-Identifier: MIT
#pragma once

#include "lookups.hpp"
#include "scope.hpp"
#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <dirent.h>

namespace chainpmu::cli::measure {

inline constexpr const char* user_mode_note =
    "only user mode was counted, as this user may not count the kernel";

bool may_count_kernel();

struct labelled_group : detail::event_group {
    // For reading::metric_group.
    std::size_t metric_group = 0;
};

// The listed events, opened on each target of one part. As with perf, an event that this machine or
// this user cannot count is reported as such, and does not stop the others.
class counters {
public:
    // The lookups and the journal must outlive the counters.
    counters(lookups& known, const std::vector<labelled_group>& groups, part part,
             const options& options, journal& journal);

    void start();
    void stop();
    [[nodiscard]] bool covers(int cpu) const
    {
        return part_.only_cpus.empty() || part_.only_cpus.contains(cpu);
    }
    // For a part that counts CPUs: opens the events anew on each CPU that has come online.
    void follow_cpus(const std::set<int>& online);
    // For a part that counts a thread, which may have changed its name.
    void rename_thread(const std::string& label);
    // Gives the descriptors back. The next take() has what was counted until now.
    void close();
    // What has been counted since the previous call.
    std::vector<reading> take();

private:
    struct member {
        // The event's reading before anything is counted.
        reading blank;
        // The last refusal to open the event, and the CPUs on which there was one.
        std::optional<refusal> refused{};
        std::set<int> missing_cpus{};
        // A core PMU of the kernel's own driver counts the event.
        bool is_in_tree = false;
    };

    // Into members_.
    using indexes = std::vector<std::size_t>;

    struct group {
        indexes members;
        bool weak;
    };

    struct opened_set {
        // What has been counted since the previous call.
        std::vector<count> take();

        event_set set;
        chainpmu::target target;
        indexes members;
        std::vector<count> previous;
        // The set's CPU has gone offline. The next take() reads the set once more, and drops it.
        bool has_ended = false;
        // The set counts the time that its CPU is offline as enabled, but nothing was missed then.
        std::chrono::nanoseconds offline_time{};
    };

    void open_target(const target& target);
    void open_group(const indexes& group, const options& options);
    [[nodiscard]] event_set open(const indexes& group, const options& options) const;
    void keep(event_set set, const indexes& group, const target& target);
    void explain_opened(member& opened);
    void add_note(reading& on, const note& next);
    [[nodiscard]] bool loses_wraps_anywhere() const;
    void retire_ended_sets(const std::set<int>& online);

    lookups& known_;
    part part_;
    // The folder of the part's cgroup, if it has one.
    std::unique_ptr<DIR, int (*)(DIR*)> cgroup_{nullptr, closedir};
    options options_;
    journal& journal_;
    std::vector<member> members_;
    std::vector<group> groups_;
    std::vector<opened_set> sets_;
    // For a task that is counted on some CPUs only, by its ID: an event that needs no counter, so
    // that its running time is all the time that the task spent on those CPUs.
    std::map<pid_t, opened_set> task_clocks_;
    std::set<int> open_cpus_;
    std::vector<reading> taken_at_close_;
};

} // namespace chainpmu::cli::measure
