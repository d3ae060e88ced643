// SPDX-License-Identifier: MIT
#include "supervisor.hpp"

#include "command.hpp"
#include "support/error.hpp"

#include <linux/netlink.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <span>
#include <tuple>

namespace chainpmu::cli {
namespace {

sigset_t awaited_signals()
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int each : {SIGINT, SIGTERM, SIGCHLD, SIGPIPE}) {
        sigaddset(&signals, each);
    }
    return signals;
}

constexpr std::size_t first_process = 2;

// A kernel without networking gives -1, which poll() ignores. A CPU that comes back is then noticed
// only at the next report.
int listen_for_devices()
{
    const int listener =
        socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT);
    const sockaddr_nl kernel{.nl_family = AF_NETLINK, .nl_pad = 0, .nl_pid = 0, .nl_groups = 1};
    if (listener >= 0) {
        std::ignore = bind(listener, reinterpret_cast<const sockaddr*>(&kernel), sizeof(kernel));
    }
    return listener;
}

bool has_exited(pid_t thread)
{
    // The state follows the name, which may hold anything but is followed by numbers alone.
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(thread) + "/stat"), status, '\0');
    const std::size_t end = status.rfind(") ");
    return end == std::string::npos || status[end + 2] == 'Z';
}

// The number that are ready, or -1 after a signal.
int poll_until(std::span<pollfd> watched, clock::time_point deadline)
{
    const std::chrono::nanoseconds span = std::max(deadline - clock::now(), clock::duration{});
    const timespec left{span.count() / std::nano::den, span.count() % std::nano::den};
    const int ready =
        ppoll(watched.data(), watched.size(), deadline != never ? &left : nullptr, nullptr);
    if (ready < 0 && errno != EINTR) {
        fail_in_call(errno, "cannot wait");
    }
    return ready;
}

} // namespace

supervisor::supervisor(const std::vector<pid_t>& processes, bool watches_cpus,
                       std::vector<pid_t> threads)
    : threads_(std::move(threads))
{
    for (const pid_t thread : threads_) {
        if (has_exited(thread)) {
            fail(ESRCH, "there is no thread " + std::to_string(thread) + ": check its ID");
        }
    }

    const sigset_t signals = awaited_signals();
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    watched_.push_back({signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), POLLIN, 0});
    if (watched_.back().fd < 0) {
        fail_in_call(errno, "cannot wait for signals");
    }
    watched_.push_back({watches_cpus ? listen_for_devices() : -1, POLLIN, 0});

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

supervisor::~supervisor()
{
    for (const pollfd& each : watched_) {
        close(each.fd);
    }
}

pid_t supervisor::prepare(const std::vector<std::string>& program, int output,
                          const surroundings& given)
{
    return program.empty() ? 0 : child_.emplace(program, output, given).pid();
}

void supervisor::trace_threads(bool follows_processes, thread_tracer::listener& told)
{
    tracer_.emplace(child_->pid(), follows_processes, told);
}

void supervisor::release()
{
    if (child_) {
        child_->release();
    }
}

news supervisor::wait(clock::time_point deadline)
{
    constexpr std::chrono::milliseconds thread_poll_interval{100};
    for (;;) {
        // In this order, so that a Ctrl-C that ended the child is seen too.
        const bool child_ended = has_child_ended();
        if (take_signals() || child_ended) {
            return news::end;
        }
        if (take_cpu_notices()) {
            return news::cpus_changed;
        }
        // take_signals() may have used up the SIGCHLD of a child that has only just ended.
        if (has_child_ended()) {
            continue;
        }

        const clock::time_point wake =
            child_ || threads_.empty() ? deadline
                                       : std::min(deadline, clock::now() + thread_poll_interval);
        const int ready =
            poll_until(std::span(watched_).first(child_ ? first_process : watched_.size()), wake);
        if (!child_ && take_exits()) {
            return news::end;
        }
        if (ready == 0 && wake == deadline) {
            return news::deadline;
        }
    }
}

std::optional<child_process::ending> supervisor::finish()
{
    const std::optional<child_process::ending> ended = child_ ? child_->try_wait() : std::nullopt;
    tracer_.reset();
    child_.reset();
    // A later success does not hide a failure.
    if (ended && ended->status != exit_success) {
        status_ = ended->status;
    } else if (!ended && signal_ != 0) {
        status_ = exit_after_signal(signal_);
    }
    return ended;
}

int supervisor::conclude() const
{
    if (signal_ != 0 && status_ == exit_after_signal(signal_)) {
        let_signal_through(signal_);
    }
    return status_;
}

bool supervisor::has_child_ended()
{
    if (tracer_ && tracer_->serve()) {
        tracer_.reset();
    }
    return child_ && !tracer_ && child_->try_wait();
}

// Whether the last of the processes or threads has just gone.
bool supervisor::take_exits()
{
    const auto exited =
        std::remove_if(watched_.begin() + first_process, watched_.end(),
                       [](const pollfd& each) { return each.revents != 0 && close(each.fd) == 0; });
    const bool any = std::erase_if(threads_, has_exited) > 0 || exited != watched_.end();
    watched_.erase(exited, watched_.end());
    return any && threads_.empty() && watched_.size() == first_process;
}

bool supervisor::take_cpu_notices()
{
    bool found = false;
    std::array<char, 64> start{};
    while (recv(watched_[1].fd, start.data(), start.size() - 1, 0) > 0) {
        found |= std::string_view(start.data()).find("line@/devices/system/cpu/") !=
                 std::string_view::npos;
    }
    // ENOBUFS means that notices were lost, and any of them may have been a CPU's.
    return found || errno == ENOBUFS;
}

// Whether a signal has come that ends measuring at once.
bool supervisor::take_signals()
{
    signalfd_siginfo info{};
    while (read(watched_[0].fd, &info, sizeof(info)) > 0) {
        if (info.ssi_signo == SIGCHLD || info.ssi_signo == SIGPIPE) {
            continue;
        }
        // The terminal sent Ctrl-C to the child too, which may finish until a second one comes.
        const bool child_may_finish = child_ && info.ssi_code == SI_KERNEL && signal_ == 0;
        signal_ = signal_ != 0 ? signal_ : static_cast<int>(info.ssi_signo);
        if (!child_may_finish) {
            return true;
        }
    }
    return false;
}

void let_signal_through(int signal)
{
    const sigset_t signals = awaited_signals();
    if (signal != 0) {
        raise(signal);
    }
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

} // namespace chainpmu::cli
