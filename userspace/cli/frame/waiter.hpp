// SPDX-License-Identifier: MIT
#pragma once

#include "child_process.hpp"

#include <poll.h>

#include <chrono>

namespace chainpmu::cli {

using clock = std::chrono::steady_clock;

enum class news { end, deadline, cpus_changed };

// Waits for the end of counting. From its creation, SIGINT and SIGTERM end counting and not us,
// and a reader that has gone gives EPIPE.
class waiter {
public:
    // Counting also ends once all of these have exited, unless there is a child to wait for.
    waiter(const std::vector<pid_t>& processes, bool watches_cpus, std::vector<pid_t> threads = {});
    waiter(const waiter&) = delete;
    waiter& operator=(const waiter&) = delete;
    ~waiter();

    // `child` may be null.
    news wait(child_process* child, std::optional<clock::time_point> deadline);

    // The first that arrived, or 0.
    [[nodiscard]] int signal() const noexcept { return signal_; }

private:
    bool take_signal(bool has_child);
    bool take_cpu_notices();
    // The deadline, or sooner if there are threads to look at.
    [[nodiscard]] std::optional<clock::time_point>
    next_look(std::optional<clock::time_point> deadline) const;
    // Whether the last of the processes or threads has gone.
    bool take_exits();

    // The signals, the kernel's notices of devices, and then each process that is still there.
    std::vector<pollfd> watched_;
    // Before Linux 6.9 nothing announces that a thread has exited, so these are looked at in turn.
    std::vector<pid_t> threads_;
    int signal_ = 0;
};

// Of a signal that a waiter has kept from us. A shell leaves its loop only if that really ends the
// program.
void die_of(int signal);

} // namespace chainpmu::cli
