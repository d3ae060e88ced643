// SPDX-License-Identifier: MIT
// The whole answer: first the clock, then each type of core, and then the functions.
#pragma once

#include "analysis.hpp"
#include "time_analysis.hpp"

namespace chainpmu::cli::why {

struct place {
    std::string name;
    std::string full_name;
    std::string file;
    double percent;
};

// What --where found.
struct places {
    // Empty if these are the kernel's functions in which the program slept.
    std::string event{};
    std::uint64_t samples = 0;
    // At most three, the first with most.
    std::vector<place> functions{};
    std::vector<std::string> notes{};
};

struct explanation {
    // Whether the type of core has a diagnosis that bears on the answer.
    [[nodiscard]] bool matters(const analysis& core) const;

    std::optional<time_analysis> time{};
    // The one with most cycles first.
    std::vector<analysis> cores{};
    advice answer{};
    std::vector<std::string> notes{};
    std::optional<places> where{};
};

// `seen` must outlive the result.
explanation explain(const observation& seen,
                    const std::vector<std::filesystem::path>& metric_files);

} // namespace chainpmu::cli::why
