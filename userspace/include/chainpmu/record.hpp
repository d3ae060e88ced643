// SPDX-License-Identifier: MIT
// What a sampler delivers. Times are those of std::chrono::steady_clock.
#pragma once

#include <chainpmu/branch_entry.hpp>
#include <chainpmu/data_source.hpp>

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

namespace chainpmu {

struct memory_access {
    std::uint64_t address = 0;
    data_source source;
    // In the PMU's unit, usually cycles, or 0 if unknown.
    std::uint64_t latency = 0;
};

struct sample {
    std::chrono::steady_clock::time_point time;
    std::uint64_t ip = 0;
    // How many events it stands for. Add these up: samples do not all weigh the same.
    std::uint64_t period = 0;
    pid_t process = 0;
    pid_t thread = 0;
    int cpu = 0;
    privilege_level privilege = privilege_level::unknown;
    bool in_guest = false;
    // ip is the very instruction that caused the event.
    bool exact = false;

    // The rest is there if `sampling` asks for it.
    // Innermost first, beginning with ip.
    std::vector<std::uint64_t> call_chain;
    // Newest first, without unused slots.
    std::vector<branch_entry> branches;
    std::optional<std::uint64_t> hardware_index;
    std::optional<memory_access> memory;

    // Room for later members.
    std::array<std::uint64_t, 4> reserved{};
};

// Records that did not fit in the buffer, or samples that the hardware dropped.
struct lost_records {
    std::chrono::steady_clock::time_point time;
    std::uint64_t count = 0;
};

// The kernel paused the event because it sampled too fast, or let it go on.
struct throttling {
    std::chrono::steady_clock::time_point time;
    bool paused = false;
};

// Any other PERF_RECORD_*, as the kernel wrote it after the header.
struct other_record {
    std::chrono::steady_clock::time_point time;
    std::uint32_t type = 0;
    std::uint16_t misc = 0;
    std::vector<std::byte> body;
};

using record = std::variant<sample, lost_records, throttling, other_record>;

} // namespace chainpmu
