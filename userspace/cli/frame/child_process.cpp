// SPDX-License-Identifier: MIT
#include "child_process.hpp"

#include "command.hpp"
#include "limits.hpp"
#include "output.hpp"
#include "support/error.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <tuple>
#include <utility>

namespace chainpmu::cli {
namespace {

// A byte in one pipe is the signal to go. The answer is an errno in the other, or its closing.
// Sockets would need a kernel with networking.
[[noreturn]] void execute_when_told(int start, int answer, int output, surroundings& given,
                                    const std::vector<char*>& argv)
{
    sigset_t none;
    sigemptyset(&none);

    char go = 0;
    if (read(start, &go, 1) == 1) {
        sigprocmask(SIG_SETMASK, &none, nullptr);
        dup2(given.input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        for (std::string& setting : given.environment) {
            putenv(setting.data());
        }
        restore_limits();
        execvp(argv.front(), argv.data());

        const int error = errno;
        std::ignore = write(answer, &error, sizeof(error));
    }
    _exit(exit_cannot_run);
}

std::vector<char*> argv_of(std::vector<std::string>& words)
{
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        argv[index] = words[index].data();
    }
    return argv;
}

[[noreturn]] void fail_to_run(const std::string& name, int error)
{
    throw exit_error(error == ENOENT ? exit_not_found : exit_cannot_run,
                     with_cause("cannot run " + in_quotes(name), error));
}

} // namespace

void become(std::vector<std::string> words)
{
    const std::vector<char*> argv = argv_of(words);
    restore_limits();
    execvp(argv.front(), argv.data());
    fail_to_run(words.front(), errno);
}

child_process::child_process(std::vector<std::string> words, int output, surroundings given)
    : name_(words.at(0))
{
    const std::vector<char*> argv = argv_of(words);

    // If our parent left SIGCHLD ignored, the kernel would throw the child's status away.
    std::signal(SIGCHLD, SIG_DFL);

    std::array<int, 2> answer{};
    if (pipe2(start_.data(), O_CLOEXEC) == 0 && pipe2(answer.data(), O_CLOEXEC) == 0) {
        pid_ = fork();
    }
    if (pid_ < 0) {
        fail_in_call(errno, "cannot start " + in_quotes(name_));
    }
    if (pid_ == 0) {
        close(start_[1]);
        execute_when_told(start_[0], answer[1], output, given, argv);
    }
    close(answer[1]);
    answer_ = answer[0];
}

child_process::~child_process()
{
    if (answer_ >= 0) {
        close_pipes();
        kill(pid_, SIGKILL);
        reap(0);
    } else if (!try_wait()) {
        kill(pid_, SIGTERM);
    }
}

void child_process::release()
{
    int error = 0;
    std::ignore = write(start_[1], "", 1);
    const bool failed = TEMP_FAILURE_RETRY(read(answer_, &error, sizeof(error))) > 0;
    close_pipes();

    if (failed) {
        wait();
        fail_to_run(name_, error);
    }
}

void child_process::close_pipes() noexcept
{
    close(start_[0]);
    close(start_[1]);
    close(std::exchange(answer_, -1));
}

std::optional<child_process::ending> child_process::reap(int flags) noexcept
{
    int status = 0;
    rusage usage{};
    // A program that is traced reports its stops too.
    if (!ending_ && TEMP_FAILURE_RETRY(wait4(pid_, &status, flags, &usage)) == pid_ &&
        !WIFSTOPPED(status)) {
        const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending_ =
            ending{signal != 0 ? exit_after_signal(signal) : WEXITSTATUS(status), signal, usage};
    }
    return ending_;
}

} // namespace chainpmu::cli
