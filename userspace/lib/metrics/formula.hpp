// SPDX-License-Identifier: MIT
// The language of perf's MetricExpr. It knows nothing of cores or events.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace chainpmu::detail::metrics {

// Linux 7.3's longest has under 300 bytes, and its deepest 9 levels.
constexpr std::size_t longest_formula = 4096;
constexpr std::size_t deepest_formula = 64;

enum class operation {
    // No operands.
    number,
    name,
    slots,
    has_event,
    cpu_is_at_least,
    // One.
    negate,
    // Two.
    add,
    subtract,
    multiply,
    divide,
    remainder,
    less,
    greater,
    logical_and,
    logical_xor,
    logical_or,
    min,
    max,
    ratio_or_zero,
    // "A if B else C".
    choose,
};

struct step {
    operation what = operation::number;
    double number = 0;
    // Without its escapes, and with '/' for '@'.
    std::string name{};
};

// In postfix order.
using formula = std::vector<step>;

// It names the column. The caller knows the file.
struct formula_error : std::runtime_error {
    using runtime_error::runtime_error;
};

formula parse_formula(std::string_view text);

std::size_t operand_count(operation what);
// NaN after a division by zero, and from then on.
double compute(operation what, std::span<const double> operands);

} // namespace chainpmu::detail::metrics
