// SPDX-License-Identifier: MIT
// Pairs each count with the old one, and holds it to the limits of --fail-above.
#pragma once

#include "report.hpp"

namespace chainpmu::cli::compare {

struct limit {
    // By its name in the report, or by its event. Without modifiers, it covers any: "instructions"
    // also stands for "instructions:u", which is all that some users may count.
    [[nodiscard]] bool covers(const quantity& counted) const;

    std::string event;
    double percent;
};

// Adds the verdicts, and notes on them.
void judge(outcome& compared, const side& before, const side& after,
           const std::vector<limit>& limits);

// Complains of each limit that was not kept, and returns the exit status. One that could not be
// checked has not been kept.
int enforce(const outcome& compared, const std::vector<limit>& limits);

} // namespace chainpmu::cli::compare
