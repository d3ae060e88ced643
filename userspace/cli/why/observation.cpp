// SPDX-License-Identifier: MIT
#include "observation.hpp"

namespace chainpmu::cli::why {

const metrics::event_count* cycles_in(const metrics::counts& counts)
{
    const metrics::event_count* best = nullptr;
    for (const metrics::count_group& group : counts.groups) {
        for (const metrics::event_count& each : group) {
            if (each.event == "cycles" && each.value &&
                (best == nullptr || each.coverage > best->coverage)) {
                best = &each;
            }
        }
    }
    return best;
}

} // namespace chainpmu::cli::why
