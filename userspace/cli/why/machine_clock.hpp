// SPDX-License-Identifier: MIT
// Where the time of all CPUs goes.
#pragma once

#include "run_clock.hpp"

namespace chainpmu::cli::why {

class machine_clock : public run_clock {
public:
    void begin(pid_t child) override;
    [[nodiscard]] clock::time_point next_look() const override { return never; }
    void look() override {}
    void end(double elapsed_seconds, const std::optional<rusage>& usage) override;

private:
    time_spent at_start_;
};

} // namespace chainpmu::cli::why
