// SPDX-License-Identifier: MIT
// One run: starts the command if there is one, counts, and waits for the end.
#pragma once

#include "counting.hpp"
#include "frame/waiter.hpp"

#include <unistd.h>

namespace chainpmu::cli::stat {

inline constexpr std::uint64_t longest_wait_ms = 86'400'000;

// A time of zero means none.
struct run_settings {
    bool children = true;
    // The command's standard output.
    int output = STDOUT_FILENO;
    std::chrono::milliseconds delay{};
    // These three are from the end of the delay.
    std::chrono::milliseconds timeout{};
    std::chrono::milliseconds interval{};
    std::uint64_t most_intervals = UINT64_MAX;
    // Gets every interval but the last.
    std::function<void(const measurement&)> on_interval{};
};

// --timeout, or zero.
option timeout_option();
std::chrono::milliseconds milliseconds_of(const arguments& given, const std::string& key,
                                          std::uint64_t least = 1);

class runner {
public:
    runner(stat::scope scope, run_settings settings);

    // Returns the last interval, or without intervals the whole run.
    measurement run(const event_source& events);

    [[nodiscard]] const stat::scope& scope() const noexcept { return scope_; }
    [[nodiscard]] bool was_interrupted() const noexcept { return waiter_.signal() != 0; }
    // Of the last run that failed, or of the signal that ended counting.
    [[nodiscard]] int status() const noexcept { return status_; }
    // Returns that, unless a signal should end this program too. Call it after reporting.
    [[nodiscard]] int conclude() const;

    // If was_interrupted(), whatever the command made of it.
    [[noreturn]] void die_of_signal() const;

    // Of all runs so far.
    [[nodiscard]] const std::vector<std::string>& pmus() const noexcept { return pmus_; }
    [[nodiscard]] const std::vector<std::string>& notes() const noexcept { return notes_; }

private:
    // False if it all ended first.
    bool wait_until(child_process* child, counting& opened, std::optional<clock::time_point> time);
    measurement count_intervals(child_process* child, counting& opened, clock::time_point start);
    measurement take(counting& opened);
    void finish(child_process* child, measurement& last);

    stat::scope scope_;
    run_settings settings_;
    waiter waiter_;
    std::vector<std::string> pmus_;
    std::vector<std::string> notes_;
    int status_ = exit_success;
};

} // namespace chainpmu::cli::stat
