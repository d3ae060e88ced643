// SPDX-License-Identifier: MIT
#pragma once

#include "child_process.hpp"
#include "thread_tracer.hpp"

#include <poll.h>

#include <chrono>

namespace chainpmu::cli {

using clock = std::chrono::steady_clock;
inline constexpr clock::time_point never = clock::time_point::max();

enum class news { end, deadline, cpus_changed };

// Runs a user's program for every subcommand that measures one, and waits for the end of measuring.
// A run is prepare(), opening the events, release(), wait() until news::end, and finish().
//
// From a supervisor's creation, SIGINT and SIGTERM end measuring and not this process, so that
// there is still a report. Writing to a closed pipe gives EPIPE.
class supervisor {
public:
    // In a run without a program, measuring ends once these processes and threads have all exited.
    explicit supervisor(const std::vector<pid_t>& processes = {}, bool watches_cpus = false,
                        std::vector<pid_t> threads = {});
    supervisor(const supervisor&) = delete;
    supervisor& operator=(const supervisor&) = delete;
    ~supervisor();

    // Returns the ID of the program, held before exec, or 0 if `program` is empty. `output` becomes
    // its standard output.
    pid_t prepare(const std::vector<std::string>& program, int output,
                  const surroundings& given = {});
    // Before release(). The listener hears of the program's threads in wait(), until finish().
    void trace_threads(bool follows_processes, thread_tracer::listener& told);
    void release();
    news wait(clock::time_point deadline = never);
    // How the program ended. Empty if there is none, or if it still runs: then it gets SIGTERM.
    std::optional<child_process::ending> finish();

    // The first signal that ended measuring, or 0.
    [[nodiscard]] int signal() const noexcept { return signal_; }
    // The exit status of the last run that failed or was ended by that signal.
    [[nodiscard]] int status() const noexcept { return status_; }
    // Call after reporting. Returns status(), or dies of the signal if the status is the signal's.
    [[nodiscard]] int conclude() const;

private:
    bool has_child_ended();
    bool take_signals();
    bool take_cpu_notices();
    bool take_exits();

    // The signals, the kernel's notices of devices, and then each process that is still there.
    std::vector<pollfd> watched_;
    // Before Linux 6.9 nothing announces that a thread has exited, so these are polled.
    std::vector<pid_t> threads_;
    std::optional<child_process> child_;
    std::optional<thread_tracer> tracer_;
    int signal_ = 0;
    int status_ = 0;
};

// Raises the signal unless it is 0, and unblocks those that a supervisor has blocked. Exiting with
// the signal's status would not do: a shell leaves its loop only if the program died of it.
void let_signal_through(int signal);

} // namespace chainpmu::cli
