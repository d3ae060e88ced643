// SPDX-License-Identifier: MIT
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu::cli {

// As a shell has them.
inline constexpr int exit_cannot_run = 126;
inline constexpr int exit_not_found = 127;

// Executes a user's program in place of this one, or throws an exit_error with one of those.
[[noreturn]] void become(std::vector<std::string> words);

// A user's program, held before exec so that events can be opened on it. No shell is involved.
// It starts with no signal blocked. If it is never released, it never runs.
class child_process {
public:
    // `output` becomes its standard output.
    explicit child_process(std::vector<std::string> words, int output = 1);
    child_process(const child_process&) = delete;
    child_process& operator=(const child_process&) = delete;
    // Sends SIGTERM to a program that is still running.
    ~child_process();

    [[nodiscard]] pid_t pid() const noexcept { return pid_; }

    // Returns after the exec. Throws an exit_error with one of the statuses above if that fails.
    void release();

    // The exit status, or 128 + the signal that ended it.
    int wait();
    // Empty while it runs.
    std::optional<int> try_wait();

    // Once it has ended.
    [[nodiscard]] const rusage& usage() const noexcept { return usage_; }
    // The signal that ended it, or 0.
    [[nodiscard]] int signal() const noexcept { return signal_; }

private:
    void close_pipes() noexcept;
    std::optional<int> reap(int flags) noexcept;

    std::string name_;
    pid_t pid_ = -1;
    // The reading end stays open here too, so that writing to a dead child raises no SIGPIPE.
    std::array<int, 2> start_{};
    int answer_ = -1;
    std::optional<int> status_;
    int signal_ = 0;
    rusage usage_{};
};

} // namespace chainpmu::cli
