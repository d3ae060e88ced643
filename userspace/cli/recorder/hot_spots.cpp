// SPDX-License-Identifier: MIT
#include "hot_spots.hpp"

#include "call_tree.hpp"
#include "recorder.hpp"

namespace chainpmu::cli::recorder {

hot_spots find_hot_spots(const std::string& event, const measure::scope& whom, supervisor& program,
                         std::chrono::milliseconds timeout, int output)
{
    const pid_t process = whom.processes.empty() ? 0 : whom.processes.front();
    const recorded result = take_samples(
        {event, measure::stack_sampling(), whom.program, process, timeout, output}, program);
    const named_stacks stacks = name_stacks(result.collected);

    hot_spots found{result.collected.samples(), total_of(stacks), {}, result.notes};
    for (const hot_function& each : hottest(stacks)) {
        found.functions.push_back({each.where.name, each.where.name, each.where.file, each.self});
    }
    return found;
}

} // namespace chainpmu::cli::recorder
