// SPDX-License-Identifier: MIT
// What the clocks of a process and of a machine have in common.
#pragma once

#include "measure/onlooker.hpp"
#include "time_spent.hpp"

#include <map>

namespace chainpmu::cli::why {

class run_clock : public measure::onlooker {
public:
    // Of the first run. Those of --rerun that follow find the caches warm.
    [[nodiscard]] const std::optional<time_spent>& time() const { return time_; }
    // Seconds, by the kernel's function in which threads were seen to sleep.
    [[nodiscard]] const std::map<std::string, double>& sleeps() const { return sleeps_; }

protected:
    std::optional<time_spent> time_;
    std::map<std::string, double> sleeps_;
};

// The value after each name, in a file of /proc with a name and a number on each line.
std::map<std::string, std::string> named_values_in(const std::string& file);

// The seconds in one of /proc's ticks.
double tick_seconds();

} // namespace chainpmu::cli::why
