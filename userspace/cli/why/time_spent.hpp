// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <optional>

namespace chainpmu::cli::why {

// What the kernel's own accounts say of a run. Times are in seconds.
struct time_spent {
    double elapsed = 0;
    // On a CPU. This and the next two are added up over all threads, and so can exceed `elapsed`.
    double running = 0;
    // The part of `running` in the kernel.
    std::optional<double> kernel{};
    // Ready to run, with no CPU to run on.
    std::optional<double> waiting{};
    // A part of `elapsed` in which every thread is known to have slept.
    double all_asleep = 0;
    // The part of the sleep that was for a device.
    double blocked = 0;
    // Above 0, these are the times of a whole machine with that many CPUs.
    std::uint64_t cpus = 0;

    std::optional<std::uint64_t> faults{};
    std::optional<std::uint64_t> major_faults{};
    std::optional<std::uint64_t> switches{};
    std::optional<std::uint64_t> forced_switches{};
};

} // namespace chainpmu::cli::why
