// SPDX-License-Identifier: MIT
#include "thread_tracer.hpp"

#include "support/error.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

namespace chainpmu::cli {
namespace {

// As if the thread were not traced: a signal is delivered, and Ctrl-Z holds it until SIGCONT.
void resume_thread(pid_t thread, const siginfo_t& stop)
{
    const int event = stop.si_status >> 8;
    const long signal = stop.si_status & 0xff;
    if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
        ptrace(PTRACE_LISTEN, thread, 0L, 0L);
    } else {
        ptrace(PTRACE_CONT, thread, 0L, event == 0 ? signal : 0L);
    }
}

} // namespace

thread_tracer::thread_tracer(pid_t program, bool follows_processes, listener& told)
    : program_(program), told_(told), known_{program}
{
    const long options =
        PTRACE_O_TRACECLONE | (follows_processes ? PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK : 0);
    if (ptrace(PTRACE_SEIZE, program, 0L, options) != 0) {
        fail(errno, "cannot follow the command's threads, since ptrace is forbidden here or a "
                    "debugger is using it: start the command first, and give its ID to -p");
    }
}

bool thread_tracer::serve()
{
    for (;;) {
        // Only a look, so that a dead thread keeps its name until the listener has read it.
        siginfo_t next{};
        if (waitid(P_ALL, 0, &next, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 ||
            next.si_pid == 0) {
            return false;
        }
        const pid_t thread = next.si_pid;
        const bool is_dead = next.si_code != CLD_TRAPPED && next.si_code != CLD_STOPPED;
        if (!is_dead && known_.insert(thread).second) {
            told_.thread_started(thread);
        } else {
            told_.thread_seen(thread);
        }

        if (is_dead && thread == program_) {
            return true;
        }
        if (is_dead) {
            known_.erase(thread);
            told_.thread_ended(thread);
            waitpid(thread, nullptr, WNOHANG | __WALL);
            continue;
        }
        // Without WEXITED, so that a thread that has been killed meanwhile comes round again.
        siginfo_t stop{};
        if (waitid(P_PID, static_cast<id_t>(thread), &stop, WSTOPPED | WNOHANG | __WALL) == 0 &&
            stop.si_pid == thread) {
            resume_thread(thread, stop);
        }
    }
}

} // namespace chainpmu::cli
