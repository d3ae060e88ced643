// SPDX-License-Identifier: MIT
#pragma once

#include "side.hpp"

namespace chainpmu::cli::compare {

struct verdict {
    quantity after;
    std::optional<series> before{};
    // Empty unless both were counted.
    std::optional<difference> change{};
    // The limit of --fail-above, in percent.
    std::optional<double> limit{};
    bool is_user_mode_only = false;

    [[nodiscard]] bool is_exceeded() const { return limit && change && change->exceeds(*limit); }
};

struct outcome {
    std::string old_command;
    std::string new_command;
    // "CPUs 0-3 (0x410fd030)".
    std::string where;
    std::uint64_t runs;
    double confidence_percent;
    std::vector<verdict> verdicts;
    std::vector<std::string> notes;
};

std::string as_text(const outcome& compared);
std::string as_markdown(const outcome& compared);
std::string as_json(const outcome& compared);

} // namespace chainpmu::cli::compare
