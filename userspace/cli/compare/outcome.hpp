// SPDX-License-Identifier: MIT
// All that a report tells.
#pragma once

#include "judgement.hpp"

namespace chainpmu::cli::compare {

// Commands to type after a regression.
struct follow_up {
    std::string purpose{};
    // With the arguments, and for reports that people pass on, without.
    std::vector<std::string> lines{};
    std::vector<std::string> shared_lines{};
};

struct outcome {
    // A command's name, or else "old", "new" or "new 2".
    [[nodiscard]] std::string label_of(std::size_t index) const
    {
        if (!sides.at(index).name.empty()) {
            return sides[index].name;
        }
        if (sides.size() > 1 && index == 0) {
            return "old";
        }
        return sides.size() > 2   ? "new " + std::to_string(index)
               : rules.only_saves ? "command"
                                  : "new";
    }

    gate rules;
    std::vector<side> sides;
    std::vector<comparison> comparisons = rules.judge(sides);
    std::string baseline_file{};
    // "CPUs 0-3 (0x410fd030)".
    std::string where{};
    std::vector<std::string> notes{};
    follow_up next{};
};

} // namespace chainpmu::cli::compare
