// SPDX-License-Identifier: MIT
#include "judgement.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

void find_old_count(verdict& next, const side& before, bool is_baseline)
{
    const auto find = [&](likeness wanted) {
        return std::find_if(
            before.quantities.begin(), before.quantities.end(),
            [&](const quantity& each) { return likeness_of(each, next.after) == wanted; });
    };
    if (const auto same = find(likeness::same); same != before.quantities.end()) {
        next.before = same->counted;
        next.is_before_upper_bound = same->is_upper_bound;
    }
    if (next.before || !next.after.counted) {
        return;
    }

    const auto similar = find(likeness::but_for_modifiers);
    if (!is_baseline) {
        next.old_missing = "the first command has no count of " + in_quotes(next.after.name) +
                           ": give -e fewer events";
    } else if (similar == before.quantities.end()) {
        next.old_missing = "the baseline has no count of " + in_quotes(next.after.name) +
                           ": save it again" +
                           (next.after.event.empty() ? "" : ", with that among the events of -e");
    } else {
        next.old_missing = "the baseline has " + in_quotes(similar->event) +
                           ", which counts other privilege levels than " +
                           in_quotes(next.after.event) + ": save it again as this user";
    }
}

verdict verdict_on(const quantity& after, const side* before, const gate& rules)
{
    verdict next{.after = after, .limit = lowest_limit_on(after, rules.limits)};
    if (before != nullptr) {
        find_old_count(next, *before, !rules.baseline.empty());
    }
    if (!next.before || !after.counted) {
        next.standing = next.limit ? standing::unchecked : standing::kept;
        return next;
    }

    // An upper bound can show only a large fall. A baseline's bound may be a little higher.
    if (after.is_upper_bound && next.before->trimmed_mean < 2 * after.counted->trimmed_mean) {
        next.is_before_upper_bound = true;
        return next;
    }
    next.change.emplace(*next.before, *after.counted, rules.confidence);
    if (next.limit && !next.change->keeps(*next.limit)) {
        next.standing =
            next.change->exceeds(*next.limit) ? standing::exceeded : standing::undecided;
    }
    return next;
}

} // namespace

standing comparison::standing() const
{
    compare::standing worst = stray_limits.empty() ? standing::kept : standing::unchecked;
    for (const verdict& each : verdicts) {
        worst = std::max(worst, each.standing);
    }
    return worst;
}

standing worst_of(const std::vector<comparison>& comparisons)
{
    standing worst = standing::kept;
    for (const comparison& each : comparisons) {
        worst = std::max(worst, each.standing());
    }
    return worst;
}

const side* gate::old_side(const std::vector<side>& sides, std::size_t index) const
{
    if (!baseline.empty()) {
        return &baseline.at(index);
    }
    return only_saves || index == 0 ? nullptr : &sides.front();
}

std::vector<comparison> gate::judge(const std::vector<side>& sides) const
{
    std::vector<comparison> comparisons;
    for (std::size_t index = 0; index < sides.size(); ++index) {
        const side* before = old_side(sides, index);
        if (before == nullptr && !only_saves) {
            continue;
        }

        comparison& next = comparisons.emplace_back(comparison{index});
        const std::vector<quantity>& quantities = sides[index].quantities;
        for (const quantity& each : quantities) {
            next.verdicts.push_back(verdict_on(each, before, *this));
        }
        for (const limit& given : limits) {
            if (std::none_of(quantities.begin(), quantities.end(),
                             [&](const quantity& each) { return given.covers(each); })) {
                next.stray_limits.push_back(given.event);
            }
        }
    }
    return comparisons;
}

} // namespace chainpmu::cli::compare
