// SPDX-License-Identifier: MIT
// What the resolver says of one run's events. It reads sysfs for every answer, which for each of a
// thousand threads would take seconds, so the answers are kept.
#pragma once

#include "counting/open_plan.hpp"

#include <chainpmu/event_set.hpp>

#include <exception>
#include <map>
#include <tuple>

namespace chainpmu::cli::measure {

class lookups {
public:
    // As the resolver's functions of these names.
    const std::optional<detail::event_unit>& unit_of(const detail::event_spec& event);
    const std::string& caveat(const detail::event_spec& event);
    const std::set<int>& uncounted_cpus(const detail::event_spec& event);

    // The arguments are open_plan's. Those for threads must not differ in other options than the
    // target, `multiplex` and `start_on_exec`.
    event_set open(std::vector<detail::event_spec> events, const options& options,
                   const std::set<int>& only_cpus, std::optional<int> cgroup = {});

    detail::resolver resolver;

private:
    struct thread_plan {
        std::optional<detail::open_plan> plan;
        std::exception_ptr refusal;
    };

    // By the events' texts.
    std::map<std::string, std::optional<detail::event_unit>> units_;
    std::map<std::string, std::string> caveats_;
    std::map<std::string, std::set<int>> uncounted_cpus_;
    std::map<std::tuple<std::string, std::set<int>, bool, bool>, thread_plan> thread_plans_;
};

} // namespace chainpmu::cli::measure
