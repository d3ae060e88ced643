// SPDX-License-Identifier: MIT
#include "hot_spots.hpp"

#include "recorder.hpp"
#include "support/output_file.hpp"

namespace chainpmu::cli::recorder {

hot_spots find_hot_spots(const std::string& event, const measure::scope& whom, supervisor& program,
                         std::chrono::milliseconds timeout, int output)
{
    const recorded result =
        take_samples({event, measure::stack_sampling(), whom, {}, timeout, output}, program,
                     open_temporary_file(), {});
    const profiles::profile& sampled = result.found;

    hot_spots found{sampled.samples, sampled.weight, {}, sampled.notes};
    for (const profiles::label* each : sampled.hottest(profiles::grouping::function)) {
        found.functions.push_back({each->name, each->full_name, each->file, each->self});
    }
    if (result.failure) {
        std::rethrow_exception(result.failure);
    }
    return found;
}

} // namespace chainpmu::cli::recorder
