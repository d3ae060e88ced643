// SPDX-License-Identifier: MIT
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu::cli {

// The statuses that a shell gives when it cannot start a program.
inline constexpr int exit_cannot_run = 126;
inline constexpr int exit_not_found = 127;

// Executes a user's program in place of this one, or throws an exit_error with one of those.
[[noreturn]] void become(std::vector<std::string> words);

// What a program gets in place of this process's own.
struct surroundings {
    int input = 0;
    // Each is "NAME=value".
    std::vector<std::string> environment{};
};

// A user's program, held before exec so that events can be opened on it. No shell is involved.
// The program starts with no signal blocked, and the user's limits. If it is never released, it
// never runs.
class child_process {
public:
    struct ending {
        // The exit status, or 128 + the signal.
        int status = 1;
        // The signal that ended the program, or 0.
        int signal = 0;
        rusage usage{};
    };

    // `output` becomes its standard output.
    explicit child_process(std::vector<std::string> words, int output = 1, surroundings given = {});
    child_process(const child_process&) = delete;
    child_process& operator=(const child_process&) = delete;
    // Sends SIGTERM to a program that is still running.
    ~child_process();

    [[nodiscard]] pid_t pid() const noexcept { return pid_; }

    // Returns after the exec. Throws an exit_error with one of the statuses above if that fails.
    void release();

    ending wait() { return reap(0).value_or(ending{}); }
    // Empty while the program runs.
    std::optional<ending> try_wait() { return reap(WNOHANG); }

private:
    void close_pipes() noexcept;
    std::optional<ending> reap(int flags) noexcept;

    std::string name_;
    pid_t pid_ = -1;
    // The reading end stays open here too, so that writing to a dead child raises no SIGPIPE.
    std::array<int, 2> start_{};
    int answer_ = -1;
    std::optional<ending> ending_;
};

} // namespace chainpmu::cli
