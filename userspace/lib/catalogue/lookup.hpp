// SPDX-License-Identifier: MIT
// The parts of the catalogue that are not public.
#pragma once

#include "machine/machine.hpp"

#include <chainpmu/catalogue.hpp>

namespace chainpmu::detail {

// catalogue::of_this_machine(), for any machine.
std::vector<catalogue> online_catalogues(const machine& machine,
                                         const std::filesystem::path& tables);

// Looks in events() alone. Null if the name is not there.
const catalogue_entry* find_own(const catalogue& catalogue, const std::string& folded);

// Whether an event may read 0 because the core lacks it, which would pass for a measurement.
enum class zero_risk {
    none,
    // The architecture defines the event, but no PMU can advertise it and the core's list lacks it.
    unlisted,
    // A list has the event, and the PMU says that the core does not.
    unadvertised,
    // Both the PMU and the core's list deny the event.
    certain,
};

// Counting by name is refused for a certain zero, and comes with a caveat at any other risk.
// A metric would hide a zero in its formula, so it takes no risk at all.
zero_risk zero_risk_of(const catalogue_entry& entry);

} // namespace chainpmu::detail
