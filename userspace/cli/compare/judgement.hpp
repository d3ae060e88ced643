// SPDX-License-Identifier: MIT
// Pairs each count with the old one, and holds it to the limits of --fail-above.
#pragma once

#include "matching.hpp"

namespace chainpmu::cli::compare {

// What became of a limit. Of several, the last in this order is the result.
enum class standing { kept, undecided, unchecked, exceeded };

struct verdict {
    quantity after;
    std::optional<series> before{};
    bool is_before_upper_bound = false;
    // Empty unless both were counted.
    std::optional<difference> change{};
    // In percent.
    std::optional<double> limit{};
    compare::standing standing = standing::kept;
    // Why the old side has no count, if the new one has.
    std::string old_missing{};

    [[nodiscard]] bool has_risen() const
    {
        return change && change->absolute.low > 0 && !change->is_negligible();
    }
};

// One command, against the first or against its benchmark in the baseline.
struct comparison {
    [[nodiscard]] compare::standing standing() const;

    // Among the commands.
    std::size_t index = 0;
    std::vector<verdict> verdicts{};
    // The limits that cover no count.
    std::vector<std::string> stray_limits{};
};

struct gate {
    // Null if the command is not compared.
    [[nodiscard]] const side* old_side(const std::vector<side>& sides, std::size_t index) const;
    // One for each command, or for each but the first if that is the old one.
    [[nodiscard]] std::vector<comparison> judge(const std::vector<side>& sides) const;

    std::vector<limit> limits{};
    // Below 1.
    double confidence = 0.95;
    // The benchmark of each command, or empty.
    std::vector<side> baseline{};
    // The commands are only measured, for a baseline.
    bool only_saves = false;
};

standing worst_of(const std::vector<comparison>& comparisons);

} // namespace chainpmu::cli::compare
