// SPDX-License-Identifier: MIT
#pragma once

#include "counters.hpp"
#include "scope.hpp"

#include <list>

namespace chainpmu::cli::stat {

// Each as parse_event_list() takes it.
std::vector<detail::event_group> parse_event_lists(const std::vector<std::string>& lists);

// What to count in a part.
using event_source = std::function<std::vector<labelled_group>(const part&)>;
// The same in each.
event_source everywhere(const std::vector<detail::event_group>& groups);

// The events of all parts of one run. It follows the CPUs that come and go meanwhile.
class counting {
public:
    // `scope` must outlive it. `program` is as for scope::parts().
    counting(const event_source& source, const scope& scope, pid_t program, const options& options);

    void start();
    void stop();
    // Call when a CPU may have come or gone.
    void follow_cpus();
    // What has been counted since the previous call, part by part.
    std::vector<reading> take();

    [[nodiscard]] std::vector<std::string> pmus() const;
    // Why events are missing, or count less than was asked. More can come with any call above.
    [[nodiscard]] std::vector<std::string> notes() const;

private:
    const scope& scope_;
    std::list<counters> parts_;
    // They were online at some time, and belong to no part.
    std::set<int> unplaced_cpus_;
};

} // namespace chainpmu::cli::stat
