// SPDX-License-Identifier: MIT
// The syntax of what "perf stat" prints: its ordinary text, -x and -j.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu::cli::why {

struct perf_count {
    std::size_t line = 0;
    // As perf wrote it. The times below the counts are duration_time, user_time and system_time.
    std::string event{};
    // Times are in nanoseconds.
    std::optional<std::uint64_t> value{};
    // Without a value: "<not counted>" or "<not supported>".
    std::string absence{};
    double coverage = 1;
    // The same for events that were on the counters together.
    std::uint64_t turn = 0;
};

struct perf_output {
    std::vector<perf_count> counts;
    // Its heading says that it is of CPUs, and not of a program.
    bool is_of_cpus = false;
    // The lines among the counts that start like one, and are none.
    std::vector<std::size_t> skipped{};
};

// Passes over titles, prompts and the program's own output. `file` is for messages.
perf_output read_perf_lines(const std::string& text, const std::filesystem::path& file);

// Whether a text that starts with '{' is that of -j.
bool is_perf_json(const std::string& text);

} // namespace chainpmu::cli::why
