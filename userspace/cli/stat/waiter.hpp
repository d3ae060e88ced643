// SPDX-License-Identifier: MIT
#pragma once

#include "frame/child_process.hpp"

#include <poll.h>

#include <chrono>

namespace chainpmu::cli::stat {

using clock = std::chrono::steady_clock;

// Waits for the end of counting. From its creation, SIGINT and SIGTERM end counting and not us.
class waiter {
public:
    // Counting also ends once all of these have exited, unless there is a child to wait for.
    explicit waiter(const std::vector<pid_t>& processes);
    waiter(const waiter&) = delete;
    waiter& operator=(const waiter&) = delete;
    ~waiter();

    // Whether the end came before the deadline. `child` may be null.
    bool wait(child_process* child, std::optional<clock::time_point> deadline);

    // The first that arrived, or 0.
    [[nodiscard]] int signal() const noexcept { return signal_; }

    // A shell leaves its loop only if the signal really ends the program.
    void die_of_signal() const;

private:
    bool take_signal(bool has_child);

    // The signals, and then each process that is still there.
    std::vector<pollfd> watched_;
    int signal_ = 0;
};

} // namespace chainpmu::cli::stat
