// SPDX-License-Identifier: MIT
// What one command counted, and the file that keeps it as a baseline.
#pragma once

#include "difference.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace chainpmu::cli::compare {

inline constexpr std::string_view elapsed_name = "elapsed";

struct quantity {
    // The name that the report shows.
    std::string name;
    // The event as -e takes it. Empty for the elapsed time.
    std::string event{};
    bool is_nanoseconds = false;
    // Empty unless the event was counted in at least two runs.
    std::optional<series> counted{};
    std::string missing{};
};

struct side {
    // The command for a file or a report that people pass on. An argument may be a secret.
    [[nodiscard]] std::string program() const;

    std::string command{};
    // The model of the cores that it ran on.
    std::string cpu{};
    std::vector<quantity> quantities{};
};

std::string baseline_text(const side& measured);
// `file` is for messages.
side read_baseline(const std::string& text, const std::filesystem::path& file);

} // namespace chainpmu::cli::compare
