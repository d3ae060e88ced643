// SPDX-License-Identifier: MIT
// Whether a count is of the event that a baseline or a limit means, however each spells it.
#pragma once

#include "side.hpp"

namespace chainpmu::cli::compare {

struct limit {
    // By its name in the report, or by its event. Without modifiers, it covers any: "instructions"
    // also stands for "instructions:u", which is all that some users may count.
    [[nodiscard]] bool covers(const quantity& counted) const;

    std::string event;
    double percent;
};

std::optional<double> lowest_limit_on(const quantity& counted, const std::vector<limit>& limits);

enum class likeness { none, but_for_modifiers, same };

likeness likeness_of(const quantity& before, const quantity& after);
bool leaves_out_kernel(const quantity& counted);

} // namespace chainpmu::cli::compare
