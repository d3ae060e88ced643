// SPDX-License-Identifier: MIT
// Tells of each thread that a user's program starts, before the thread has run.
#pragma once

#include <sys/types.h>

#include <set>

namespace chainpmu::cli {

// The kernel adds up the counts of threads that inherit an event. To keep them apart, each needs
// events of its own, and only ptrace can hold a new thread until they are open.
class thread_tracer {
public:
    struct listener {
        virtual ~listener() = default;

        virtual void thread_started(pid_t thread) = 0;
        // It is stopped or dead, and still has its folder in /proc.
        virtual void thread_seen(pid_t thread) = 0;
        // Not for the program's first thread.
        virtual void thread_ended(pid_t thread) = 0;
    };

    // `program` is a child_process that has not been released. It stays traced until this process
    // exits.
    thread_tracer(pid_t program, bool follows_processes, listener& told);

    // Lets every stopped thread go on. Call it after each SIGCHLD. Returns whether the program has
    // ended, and leaves it to be reaped.
    bool serve();

private:
    pid_t program_;
    listener& told_;
    std::set<pid_t> known_;
};

} // namespace chainpmu::cli
