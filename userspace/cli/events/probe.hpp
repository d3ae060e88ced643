// SPDX-License-Identifier: MIT
// Counting events to see which of them move.
#pragma once

#include "selection.hpp"
#include "workloads.hpp"

namespace chainpmu::cli::events {

struct probe_plan {
    // One of these two is empty.
    std::vector<workload> workloads;
    std::vector<std::string> program;
    bool kernel = false;

    // The keys of each event's counts, in order.
    [[nodiscard]] std::vector<std::string> workload_names() const;
};

// Fills in each event's result, on the CPUs of its model. Returns false if Ctrl-C ended it early,
// and then leaves only the events that were finished.
bool probe(std::vector<model_event>& events, const probe_plan& plan);

} // namespace chainpmu::cli::events
