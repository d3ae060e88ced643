// SPDX-License-Identifier: MIT
#include "child_process.hpp"

#include "command.hpp"
#include "output.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

namespace chainpmu::cli {
namespace {

// A byte on the socket is the signal to go. The answer is an errno, or the socket's closing.
[[noreturn]] void execute_when_told(int socket, int output, const std::vector<char*>& argv)
{
    sigset_t none;
    sigemptyset(&none);

    char go = 0;
    if (read(socket, &go, 1) == 1) {
        sigprocmask(SIG_SETMASK, &none, nullptr);
        dup2(output, STDOUT_FILENO);
        execvp(argv.front(), argv.data());

        const int error = errno;
        send(socket, &error, sizeof(error), MSG_NOSIGNAL);
    }
    _exit(exit_cannot_run);
}

} // namespace

child_process::child_process(std::vector<std::string> words, int output) : name_(words.at(0))
{
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        argv[index] = words[index].data();
    }

    // If our parent left it ignored, the kernel would throw the status away.
    std::signal(SIGCHLD, SIG_DFL);

    std::array<int, 2> ends{};
    pid_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
    if (pid_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start " + in_quotes(name_));
    }
    if (pid_ == 0) {
        close(ends[0]);
        execute_when_told(ends[1], output, argv);
    }
    close(ends[1]);
    socket_ = ends[0];
}

child_process::~child_process()
{
    if (socket_ >= 0) {
        close(socket_);
        kill(pid_, SIGKILL);
        reap(0);
    } else if (!try_wait()) {
        kill(pid_, SIGTERM);
    }
}

void child_process::release()
{
    int error = 0;
    send(socket_, "", 1, MSG_NOSIGNAL);
    const bool failed = TEMP_FAILURE_RETRY(read(socket_, &error, sizeof(error))) > 0;
    close(std::exchange(socket_, -1));

    if (failed) {
        wait();
        throw exit_error(error == ENOENT ? exit_not_found : exit_cannot_run,
                         "cannot run " + in_quotes(name_) + ": " + std::strerror(error));
    }
}

int child_process::wait()
{
    return reap(0).value_or(exit_failure);
}

std::optional<int> child_process::try_wait()
{
    return reap(WNOHANG);
}

std::optional<int> child_process::reap(int flags) noexcept
{
    int status = 0;
    if (!status_ && TEMP_FAILURE_RETRY(wait4(pid_, &status, flags, &usage_)) == pid_) {
        signal_ = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        status_ = signal_ != 0 ? exit_after_signal(signal_) : WEXITSTATUS(status);
    }
    return status_;
}

} // namespace chainpmu::cli
