// SPDX-License-Identifier: MIT
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>

namespace chainpmu {

// Whom or what to count.
struct target {
    enum class kind { this_thread, process, cpu, thread };

    // The thread that opens the handle.
    static constexpr target this_thread() noexcept { return {}; }
    // All threads of a process, present and future. Needs Linux 5.13, unless `children` is set.
    static constexpr target process(pid_t pid) noexcept { return {kind::process, pid}; }
    // One thread of any process, by its ID.
    static constexpr target thread(pid_t id) noexcept { return {kind::thread, id}; }
    // Whatever runs on that CPU. Needs a kernel.perf_event_paranoid of 0 or less, or CAP_PERFMON.
    // If the CPU goes offline, counting ends for good, and from then on a count's coverage falls.
    static constexpr target cpu(int number) noexcept { return {kind::cpu, number}; }

    kind what = kind::this_thread;
    int id = 0;
};

// How to open a handle. The defaults count the calling thread in user mode.
struct options {
    chainpmu::target target{};
    // Also count the threads and processes that the target starts from now on.
    bool children = false;
    // Also count in the kernel and the hypervisor.
    bool kernel = false;
    // Use a pair of counters for each event where that spares the CPU a timer. An event's
    // own `long` term holds either way.
    bool chained = false;
    // Let more events than there are counters take turns, instead of throwing.
    bool multiplex = true;
    // Read without a system call where that is allowed.
    bool direct = true;
    // Take the library's own cost, as measured on opening, out of measure() and regions.
    bool subtract_overhead = false;
    // Start by itself at the next exec. It needs another process or thread, or else `children`.
    bool start_on_exec = false;
    // In a profile, add each thread that has exited to one set of results, whose thread is 0. Its
    // memory and its report then do not grow with the number of threads.
    bool merge_finished_threads = false;

    // Room for later options, so that the size stays the same. Leave it zero.
    std::array<std::uint8_t, 48> reserved{};
};

} // namespace chainpmu
