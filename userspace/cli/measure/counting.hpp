// SPDX-License-Identifier: MIT
#pragma once

#include "counters.hpp"

#include <list>

namespace chainpmu::cli::measure {

// Joins the groups of several lists, such as those of each -e.
std::vector<detail::event_group> parse_event_lists(const std::vector<std::string>& lists);

// What to count in a part.
using event_source = std::function<std::vector<labelled_group>(const part&)>;
// The same events in every part.
event_source everywhere(const std::vector<detail::event_group>& groups);

// The counters of all the parts of one run, kept up to date with CPUs that come and go.
class counting {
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
    const scope& scope_;
    journal& journal_;
    std::list<counters> parts_;
    // CPUs that came online during the run, and so belong to no part.
    std::set<int> unplaced_cpus_;
};

} // namespace chainpmu::cli::measure
