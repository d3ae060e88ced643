// SPDX-License-Identifier: MIT
#pragma once

#include "counters.hpp"
#include "frame/thread_tracer.hpp"

#include <list>

namespace chainpmu::cli::measure {

// Joins the groups of several lists, such as those of each -e.
std::vector<detail::event_group> parse_event_lists(const std::vector<std::string>& lists);

// What to count in a part.
using event_source = std::function<std::vector<labelled_group>(const part&)>;
// The same events in every part.
event_source everywhere(const std::vector<detail::event_group>& groups);

// The counters of all the parts of one run, kept up to date with CPUs and threads that come and go.
class counting : public thread_tracer::listener {
public:
    // The scope and the journal must outlive it. `program` is as for scope::parts().
    counting(const event_source& source, const scope& scope, pid_t program, const options& options,
             journal& journal);

    void start();
    void stop();
    // Call when a CPU may have come or gone.
    void follow_cpus();
    // What has been counted since the previous call, part by part.
    std::vector<reading> take();

private:
    void open_part(const part& next);
    void thread_started(pid_t thread) override;
    void thread_seen(pid_t thread) override;
    void thread_ended(pid_t thread) override;

    event_source source_;
    const scope& scope_;
    options options_;
    journal& journal_;
    lookups known_;
    std::list<counters> parts_;
    // Whether a thread that starts now is counted at once.
    bool is_running_;
    // If the scope follows threads: the parts of those that have not ended.
    std::map<pid_t, std::vector<counters*>> live_threads_;
    // CPUs that came online during the run, and so belong to no part.
    std::set<int> unplaced_cpus_;
};

} // namespace chainpmu::cli::measure
