// SPDX-License-Identifier: MIT
#include "analysis.hpp"

#include "miss_rates.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

// A loss is followed from this percent on.
constexpr double least_loss = 10;
// Where the shares have no total, a core is busy if it retires this part of its width in a cycle,
// and no stall has more than this percent.
constexpr double busy_part_of_width = 0.6;
constexpr double largest_loss_when_busy = 25;

struct loss {
    // Null if none is known.
    const share* bar = nullptr;
    double percent = 0;
};

// Interlocks exclude each other and have one remedy, so they count as one loss.
double size_among(std::span<const share> siblings, const share& one)
{
    double percent = 0;
    for (const share& each : siblings) {
        const bool is_alike = one.rule->depth == 0 && one.rule->topic.plain == cause::execution &&
                              each.rule->depth == 0 && each.rule->topic.plain == cause::execution;
        percent += &each == &one || is_alike ? each.metric.value.value_or(0) : 0;
    }
    return percent;
}

// The largest loss at that depth, unless more of `whole` than it is unaccounted for.
loss largest_within(std::span<const share> shares, int depth, double whole)
{
    loss best;
    for (const share& each : shares) {
        if (each.rule->depth < depth) {
            break;
        }
        if (each.rule->depth > depth || !each.metric.value) {
            continue;
        }
        whole -= *each.metric.value;
        const double percent = size_among(shares, each);
        if (each.rule->is_loss() &&
            (best.bar == nullptr || std::tie(percent, each.metric.value) >
                                        std::tie(best.percent, best.bar->metric.value))) {
            best = {&each, percent};
        }
    }
    return best.percent >= whole ? best : loss{};
}

// Goes down into the parts of a loss for as long as one of them stands out.
loss deepest_part_of(loss whole, std::span<const share> shares)
{
    for (;;) {
        const loss part = largest_within({whole.bar + 1, shares.data() + shares.size()},
                                         whole.bar->rule->depth + 1, *whole.bar->metric.value);
        if (part.bar == nullptr) {
            return whole;
        }
        whole = part;
    }
}

class diagnostician {
public:
    diagnostician(analysis& result, const metrics::metric_table& table, bool may_share)
        : result_(result), layout_(result.breakdown.layout), shares_(result.breakdown.shares),
          rates_(table, result.seen->counts, result.ipc), width_(table.core().width()),
          may_share_(may_share)
    {
    }

    advice diagnose()
    {
        result_.rates = rates_.values_for({});
        const bool has_bars = layout_ != nullptr && result_.breakdown.obstacle.empty();
        const loss top =
            has_bars ? largest_within(shares_, 0, layout_->overlaps() ? 0 : 100) : loss{};
        const share* work =
            has_bars && !shares_.back().rule->is_loss() && shares_.back().metric.value
                ? &shares_.back()
                : nullptr;

        if (work != nullptr) {
            const double wrong = layout_->hides_wrong_paths ? wrong_paths_in(*work) : 0;
            // A cycle of useful work retires an instruction.
            const double useful =
                std::min(*work->metric.value - wrong, 100 * result_.ipc.value_or(1));
            if (useful >= layout_->busy_percent) {
                result_.largest = *work;
                return {cause::busy, part_of_all(useful) + " do useful work", "cycles"};
            }
            if (wrong > std::max(top.percent, least_loss)) {
                result_.largest = *work;
                result_.rates = rates_.values_for({cause::branches});
                return {cause::branches, "about " + part_of_all(wrong) + " are on a wrong path",
                        misprediction_event()};
            }
        } else if (is_near_full_speed() && top.percent < largest_loss_when_busy) {
            return {cause::busy,
                    fmt::format("it retires {:.1f} of at most {} instructions in a cycle",
                                *result_.ipc, width_),
                    "cycles"};
        }

        // Shares that overlap leave causes out, so a miss that they cannot see may cost more.
        const miss_rate* notable = rates_.most_notable();
        const bool is_outweighed = has_bars && layout_->overlaps() && notable != nullptr &&
                                   !has_bar_for(notable->clue->cause) &&
                                   notable->cost > top.percent;
        if (top.percent >= least_loss && !is_outweighed) {
            return follow(deepest_part_of(top, shares_));
        }
        result_.lacks_counts =
            (layout_ != nullptr && top.bar == nullptr && !result_.breakdown.is_silent) ||
            !rates_.covers(
                {cause::near_misses, cause::far_misses, cause::code_cache, cause::branches});
        return notable != nullptr ? notable->blame() : advice{cause::unknown, "", "cycles"};
    }

private:
    [[nodiscard]] std::string part_of_all(double percent) const
    {
        return fmt::format("{:.0f}% of the {}", percent, layout_->unit);
    }

    [[nodiscard]] bool is_near_full_speed() const
    {
        return width_ > 0 && result_.ipc >= busy_part_of_width * static_cast<double>(width_);
    }

    [[nodiscard]] bool has_bar_for(cause wanted) const
    {
        return std::any_of(shares_.begin(), shares_.end(), [&](const share& each) {
            const std::vector<cause>& suspects = each.rule->topic.suspects;
            return each.metric.value && std::count(suspects.begin(), suspects.end(), wanted) > 0;
        });
    }

    [[nodiscard]] std::string misprediction_event() const
    {
        const miss_rate* branches = rates_.find("branch_mpki");
        return branches != nullptr ? branches->event : "branch-misses";
    }

    // The percent of all cycles that issued operations which were then thrown away.
    [[nodiscard]] double wrong_paths_in(const share& issuing) const
    {
        const miss_rate* discarded = rates_.find("discarded_operations");
        const miss_rate* branches = rates_.find("branch_mpki");
        const std::optional<double> cost = branches != nullptr ? branches->cost : std::nullopt;
        if (discarded != nullptr) {
            // An instruction that issues as two operations looks discarded too, with no branch.
            return std::clamp(*issuing.metric.value * *discarded->metric.value / 100, 0.0,
                              2 * cost.value_or(100));
        }
        // Whatever of their cost does not fit in the frontend's stalls.
        return std::max(std::min(cost.value_or(0) - shares_.front().metric.value.value_or(0),
                                 *issuing.metric.value),
                        0.0);
    }

    advice follow(const loss& largest)
    {
        const topic& about = largest.bar->rule->topic;
        result_.largest = *largest.bar;
        result_.rates = about.suspects.empty() ? std::vector<metric_value>{}
                                               : rates_.values_for(about.suspects);

        // Penalties are rough, so a quarter of the loss will do if no other suspect is unknown.
        const bool is_covered = rates_.covers(about.suspects);
        const miss_rate* culprit =
            rates_.culprit(about.suspects, largest.percent / (is_covered ? 4 : 2));
        result_.lacks_counts = !is_covered && culprit == nullptr;

        advice found{is_covered ? about.if_cleared : about.plain,
                     "that costs " + part_of_all(largest.percent), largest.bar->event};
        // A stall event for the very cause is better evidence than a rate.
        if (culprit != nullptr && culprit->clue->cause != about.plain) {
            found = culprit->blame();
        }
        if (found.cause == cause::branches) {
            found.event = misprediction_event();
        }
        return found.cause == cause::far_misses ? suspect_sharing(largest).value_or(found) : found;
    }

    // Without a count of shared lines: a line that another core has taken is in neither of this
    // core's caches, no prefetch hides the wait for it, and yet its page is in the TLB.
    [[nodiscard]] std::optional<advice> suspect_sharing(const loss& largest) const
    {
        constexpr double least_part_missing_both = 0.8;
        constexpr double least_cycles_per_miss = 100;
        const miss_rate* first = rates_.find("l1d_cache_mpki");
        const miss_rate* second = rates_.find("l2_cache_mpki");
        const miss_rate* walks = rates_.find("dtlb_mpki");
        if (!may_share_ || rates_.find("shared_line_mpki") != nullptr || first == nullptr ||
            second == nullptr || second->cost.value_or(0) <= 0) {
            return std::nullopt;
        }

        const double misses = *second->metric.value;
        const double cycles_per_miss = second->clue->penalty * largest.percent / *second->cost;
        if (misses < least_part_missing_both * *first->metric.value ||
            cycles_per_miss < least_cycles_per_miss ||
            (walks != nullptr && *walks->metric.value > misses / 4)) {
            return std::nullopt;
        }
        return advice{cause::possible_sharing,
                      fmt::format("nearly every level 1 miss also misses level 2, and the core "
                                  "stalls {:.0f} cycles for each",
                                  cycles_per_miss),
                      second->event};
    }

    analysis& result_;
    const layout* layout_;
    std::span<const share> shares_;
    miss_rates rates_;
    std::uint64_t width_;
    bool may_share_;
};

std::string limit_of(const breakdown& bars)
{
    if (bars.layout == nullptr) {
        return "This core has no known stall events, so it cannot tell where its cycles go, nor "
               "what a miss costs.";
    }
    const bool is_split = std::any_of(bars.shares.begin(), bars.shares.end(),
                                      [](const share& each) { return each.rule->is_rest; });
    return !bars.layout->hides_wrong_paths ? ""
           : is_split ? "A cycle that issues one operation looks as busy as a full one."
                      : "A cycle that issues one operation looks as busy as a full one, and these "
                        "stall events do not split the backend into memory and execution.";
}

} // namespace

analysis analyse(const metrics::metric_table& table, const core_counts& seen, bool may_share)
{
    const metrics::event_count* cycles = cycles_in(seen.counts);
    analysis result{.seen = &seen,
                    .cycles = cycles != nullptr ? cycles->value : std::nullopt,
                    .cannot_tell = table.cannot_tell()};
    bool has_any = cycles != nullptr;
    for (const metrics::metric& each : table.all()) {
        const metric_value& value =
            result.metrics.emplace_back(metrics::evaluate(each, seen.counts));
        has_any |= value.value.has_value();
        result.is_unchecked |= each.is_unchecked && value.value;
        result.ipc = each.name == "ipc" ? value.value : result.ipc;
    }
    if (result.cycles == 0U || !has_any) {
        return result;
    }

    result.breakdown = break_down(table, seen.counts);
    // A stall that only read 0 is no measurement in the list of all metrics either.
    for (const share& each : result.breakdown.shares) {
        std::replace_if(
            result.metrics.begin(), result.metrics.end(),
            [&](const metric_value& one) {
                return one.name == each.metric.name && !each.metric.value;
            },
            each.metric);
    }
    result.cannot_tell =
        result.cannot_tell.empty() ? limit_of(result.breakdown) : result.cannot_tell;
    result.advice = diagnostician(result, table, may_share).diagnose();
    return result;
}

} // namespace chainpmu::cli::why
