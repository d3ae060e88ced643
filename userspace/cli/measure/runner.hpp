// SPDX-License-Identifier: MIT
// One run: starts the command if there is one, counts, and waits for the end.
#pragma once

#include "counting.hpp"
#include "frame/supervisor.hpp"
#include "onlooker.hpp"

#include <unistd.h>

namespace chainpmu::cli::measure {

// A time of zero means none.
struct run_settings {
    bool children = true;
    // The command's standard output.
    int output = STDOUT_FILENO;
    cli::surroundings surroundings{};
    std::chrono::milliseconds delay{};
    // These three are from the end of the delay.
    std::chrono::milliseconds timeout{};
    std::chrono::milliseconds interval{};
    std::uint64_t most_intervals = UINT64_MAX;
    // Gets every interval but the last.
    std::function<void(const measurement&)> on_interval{};
    // If there is one, it must outlive the runner.
    measure::onlooker* onlooker = nullptr;
};

class runner : private supervisor {
public:
    runner(measure::scope scope, run_settings settings);

    // Returns the last interval, or without intervals the whole run.
    measurement run(const event_source& events);

    [[nodiscard]] const measure::scope& scope() const noexcept { return scope_; }

    // These tell of all the runs so far.
    [[nodiscard]] const measure::journal& journal() const noexcept { return journal_; }
    [[nodiscard]] bool was_interrupted() const noexcept { return signal() != 0; }
    using supervisor::conclude, supervisor::signal, supervisor::status;

private:
    // False if measuring ended before that time.
    bool wait_until(counting& opened, clock::time_point time);
    measurement count_intervals(counting& opened, clock::time_point start);
    void take_ending(measurement& last);

    measure::scope scope_;
    run_settings settings_;
    measure::journal journal_;
};

} // namespace chainpmu::cli::measure
