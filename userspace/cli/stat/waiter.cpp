// SPDX-License-Identifier: MIT
#include "waiter.hpp"

#include "support/error.hpp"

#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

namespace chainpmu::cli::stat {
namespace {

sigset_t awaited_signals()
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int each : {SIGINT, SIGTERM, SIGCHLD}) {
        sigaddset(&signals, each);
    }
    return signals;
}

timespec time_until(clock::time_point deadline)
{
    const std::chrono::nanoseconds left = std::max(deadline - clock::now(), clock::duration{});
    return {left.count() / std::nano::den, left.count() % std::nano::den};
}

} // namespace

waiter::waiter(const std::vector<pid_t>& processes)
{
    const sigset_t signals = awaited_signals();
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    watched_.push_back({signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), POLLIN, 0});
    if (watched_.back().fd < 0) {
        fail_in_call(errno, "cannot wait for signals");
    }

    for (const pid_t process : processes) {
        watched_.push_back({static_cast<int>(syscall(SYS_pidfd_open, process, 0)), POLLIN, 0});
        if (watched_.back().fd < 0) {
            const int code = errno;
            const std::string cannot = "cannot watch process " + std::to_string(process);
            fail(code, code == EINVAL || code == ENOENT
                           ? cannot + ", which may be a thread: give its process's ID"
                           : with_cause(cannot, code));
        }
    }
}

waiter::~waiter()
{
    for (const pollfd& each : watched_) {
        close(each.fd);
    }
}

bool waiter::wait(child_process* child, std::optional<clock::time_point> deadline)
{
    for (;;) {
        // In this order, so that a Ctrl-C that ended the child is seen too.
        const bool child_ended = child != nullptr && child->try_wait();
        if (take_signal(child != nullptr) || child_ended) {
            return true;
        }
        if (child != nullptr && child->try_wait()) {
            continue;
        }

        const timespec left = time_until(deadline.value_or(clock::now()));
        const int ready = ppoll(watched_.data(), child != nullptr ? 1 : watched_.size(),
                                deadline ? &left : nullptr, nullptr);
        if (ready < 0 && errno != EINTR) {
            fail_in_call(errno, "cannot wait");
        }
        if (ready == 0) {
            return false;
        }

        const auto exited = std::erase_if(watched_, [signals = watched_[0].fd](const pollfd& each) {
            return each.fd != signals && each.revents != 0 && close(each.fd) == 0;
        });
        if (exited > 0 && watched_.size() == 1) {
            return true;
        }
    }
}

// Whether one says to stop at once.
bool waiter::take_signal(bool has_child)
{
    signalfd_siginfo info{};
    while (read(watched_[0].fd, &info, sizeof(info)) > 0) {
        if (info.ssi_signo == SIGCHLD) {
            continue;
        }
        // The terminal sent it to the child too, which gets until the next one to finish.
        const bool child_may_finish = has_child && info.ssi_code == SI_KERNEL && signal_ == 0;
        signal_ = signal_ != 0 ? signal_ : static_cast<int>(info.ssi_signo);
        if (!child_may_finish) {
            return true;
        }
    }
    return false;
}

void waiter::die_of_signal() const
{
    const sigset_t signals = awaited_signals();
    raise(signal_);
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

} // namespace chainpmu::cli::stat
