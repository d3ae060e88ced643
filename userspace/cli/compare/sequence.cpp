// SPDX-License-Identifier: MIT
#include "sequence.hpp"

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

// Each look at the counts is another chance to be misled. So to stop before the last one, a verdict
// must hold with this share of the usual risk. At 95%, a change that is just at its limit is then
// passed in about one gate of twenty, and called slower in another.
constexpr double early_risk_share = 0.2;

constexpr double guessed_limit_percent = 2;
constexpr double guessing_seconds = 30;

bool would_gain_from_runs(const verdict& each, bool has_baseline)
{
    // A baseline's runs are over. Once they are nearly all of the interval, ours cannot narrow it.
    return each.standing == standing::undecided &&
           (!has_baseline || 3 * each.after.counted->standard_error > each.before->standard_error);
}

bool is_quick_to_double(const side& measured)
{
    return std::any_of(measured.quantities.begin(), measured.quantities.end(),
                       [&](const quantity& each) {
                           return each.name == elapsed_name && each.counted &&
                                  2 * static_cast<double>(measured.runs) * each.counted->mean <=
                                      guessing_seconds * 1e9;
                       });
}

bool is_too_rough_to_save(const side& measured, const gate& rules, const run_budget& budget)
{
    const bool guesses = budget.guesses_limit && is_quick_to_double(measured);
    return std::any_of(
        measured.quantities.begin(), measured.quantities.end(), [&](const quantity& each) {
            const auto fails = [&](std::optional<double> limit) {
                return limit && each.counted && !each.is_upper_bound &&
                       !is_precise_for(*each.counted, *limit, rules.confidence);
            };
            return fails(lowest_limit_on(each, rules.limits)) ||
                   fails(lowest_limit_on(each, budget.later_limits)) ||
                   (guesses && each.unit != bytes_unit && fails(guessed_limit_percent));
        });
}

std::vector<bool> which_need_runs(const std::vector<side>& sides, const gate& early,
                                  const gate& rules, const run_budget& budget)
{
    const std::vector<comparison> comparisons = early.judge(sides);
    const bool has_baseline = !rules.baseline.empty();

    std::vector<bool> needs(sides.size());
    for (const comparison& each : comparisons) {
        needs[each.index] =
            each.standing() == standing::undecided &&
            std::any_of(each.verdicts.begin(), each.verdicts.end(), [&](const verdict& row) {
                return would_gain_from_runs(row, has_baseline);
            });
    }
    // A gate that has failed saves nothing.
    if (worst_of(comparisons) <= standing::undecided) {
        for (std::size_t index = budget.first_saved; index < sides.size(); ++index) {
            needs[index] = needs[index] || is_too_rough_to_save(sides[index], rules, budget);
        }
    }

    // Commands that are compared with each other must share whatever else the machine does.
    if (!has_baseline && !rules.only_saves &&
        std::find(needs.begin(), needs.end(), true) != needs.end()) {
        needs.assign(needs.size(), true);
    }
    return needs;
}

} // namespace

bool is_precise_for(const series& counted, double limit_percent, double confidence)
{
    return 3 * counted.reach(confidence) <=
           counted.trimmed_mean * std::max(limit_percent, negligible_percent) / 100;
}

std::vector<side> run_until_decided(const gate& rules, std::size_t commands,
                                    const run_budget& budget, const run_source& run_up_to)
{
    gate early = rules;
    early.confidence = 1 - (1 - rules.confidence) * early_risk_share;

    for (std::vector<std::uint64_t> totals(commands, budget.first);;) {
        std::vector<side> sides = run_up_to(totals);
        const std::vector<bool> needs = which_need_runs(sides, early, rules, budget);

        const std::vector<std::uint64_t> done = totals;
        for (std::size_t index = 0; index < commands; ++index) {
            totals[index] = needs[index] ? std::min(2 * done[index], budget.most) : done[index];
        }
        if (totals == done) {
            return sides;
        }
    }
}

} // namespace chainpmu::cli::compare
