// SPDX-License-Identifier: MIT
#include "analysis.hpp"

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

// Shares that overlap do not add up to a whole, so the largest is named only from this size on.
constexpr double least_telling_percent = 10;

bool has_layout(const metrics::metric_table& table, const layout& layout)
{
    return table.find(layout.shares.front().metric) != nullptr;
}

// Each group has an estimate of its own, and the one with the longest turn is the best.
std::optional<std::uint64_t> cycles_in(const metrics::counts& counts)
{
    metrics::event_count best{.event = "cycles", .coverage = -1};
    for (const metrics::count_group& group : counts.groups) {
        for (const metrics::event_count& each : group) {
            if (each.event == best.event && each.value && each.coverage > best.coverage) {
                best = each;
            }
        }
    }
    return best.value;
}

std::vector<share> shares_of(const layout& layout, const metrics::metric_table& table,
                             const metrics::counts& counts)
{
    std::vector<share> shares;
    for (const share_rule& rule : layout.shares) {
        const metrics::metric* metric = table.find(rule.metric);
        if (metric == nullptr) {
            continue;
        }
        metric_value value = metrics::evaluate(*metric, counts);
        // HiSilicon's are fractions.
        if (value.value && value.unit.empty()) {
            *value.value *= 100;
        }
        shares.push_back({&rule, std::move(value)});
    }
    return shares;
}

// An emulator or a hypervisor may accept an event and never count it.
bool are_stalls_silent(const std::vector<share>& shares, const metrics::metric_table& table,
                       const metrics::counts& counts)
{
    std::vector<std::string> stalls;
    for (const share& each : shares) {
        if (each.metric.value && each.rule->topic != topic::work) {
            const std::vector<std::string>& events = table.find(each.rule->metric)->events;
            stalls.insert(stalls.end(), events.begin(), events.end());
        }
    }
    std::erase(stalls, "cycles");
    return std::all_of(counts.groups.begin(), counts.groups.end(), [&](const auto& group) {
        return std::none_of(group.begin(), group.end(), [&](const metrics::event_count& each) {
            return each.value > 0U && std::count(stalls.begin(), stalls.end(), each.event) > 0;
        });
    });
}

// The first layout for which there are counts, or else the first that the core has.
void choose_layout(analysis& result, const metrics::metric_table& table)
{
    for (const layout& each : layouts()) {
        if (!has_layout(table, each)) {
            continue;
        }
        std::vector<share> shares = shares_of(each, table, result.seen->counts);
        const bool has_any = std::any_of(shares.begin(), shares.end(), [](const share& one) {
            return one.metric.value && one.rule->topic != topic::work;
        });
        if (has_any || result.layout == nullptr) {
            result.layout = &each;
            result.shares = std::move(shares);
            result.no_shares = has_any ? "" : result.shares.front().metric.note;
        }
        if (has_any) {
            break;
        }
    }

    if (result.layout != nullptr && result.no_shares.empty() &&
        are_stalls_silent(result.shares, table, result.seen->counts)) {
        result.no_shares = "every stall event read 0, as on an emulator that lacks them";
        for (share& each : result.shares) {
            each.metric = {
                .name = each.metric.name, .unit = each.metric.unit, .note = result.no_shares};
            std::replace_if(
                result.metrics.begin(), result.metrics.end(),
                [&](const metric_value& one) { return one.name == each.metric.name; }, each.metric);
        }
    }
}

// The largest of the top level, and then any part that makes up most of it.
std::optional<share> largest_of(std::span<const share> shares, int depth, double least)
{
    auto best = shares.end();
    for (auto each = shares.begin(); each != shares.end() && each->rule->depth >= depth; ++each) {
        if (each->rule->depth == depth && each->metric.value > least) {
            best = each;
            least = *each->metric.value;
        }
    }
    if (best == shares.end()) {
        return std::nullopt;
    }
    return largest_of({best + 1, shares.end()}, depth + 1, least / 2).value_or(*best);
}

// Mispredictions empty the frontend, and a store can miss as a load does.
bool explains(const clue& clue, topic cause)
{
    return clue.topic == cause || cause == topic::work ||
           (cause == topic::fetch && clue.topic == topic::branches) ||
           ((cause == topic::stores || cause == topic::dependencies) &&
            clue.topic == topic::memory);
}

void advise(analysis& result, const metrics::metric_table& table)
{
    const topic cause = result.largest ? result.largest->rule->topic : topic::work;
    const clue* strongest = nullptr;
    double strength = 1;
    for (const clue& each : clues()) {
        const metrics::metric* metric = table.find(each.metric);
        if (metric == nullptr || !explains(each, cause)) {
            continue;
        }
        const metric_value& rate =
            result.rates.emplace_back(metrics::evaluate(*metric, result.seen->counts));
        if (each.notable > 0 && rate.value >= strength * each.notable) {
            strength = *rate.value / each.notable;
            strongest = &each;
        }
    }

    const auto sample_first_event_of = [&](std::string_view name) {
        const std::vector<std::string>& events = table.find(name)->events;
        result.event_to_sample = events.empty() ? "cycles" : events.front();
    };
    if (result.largest && (cause == topic::work || cause == topic::dependencies)) {
        strongest = nullptr;
    }
    if (strongest != nullptr) {
        result.advice = (result.largest ? "" : "By a rule of thumb, and not by its cost: ") +
                        std::string(strongest->advice);
        sample_first_event_of(strongest->metric);
    } else if (result.largest) {
        result.advice = advice_on(cause);
        if (cause != topic::work && cause != topic::branches) {
            sample_first_event_of(result.largest->rule->metric);
        }
    } else {
        result.advice = "Nothing that was counted points to a cause. Find the hottest functions.";
    }
}

} // namespace

std::vector<metrics::metric> metrics_to_count(const metrics::metric_table& table)
{
    std::vector<metrics::metric> wanted;
    const auto want = [&](std::string_view name) {
        if (const metrics::metric* metric = table.find(name)) {
            wanted.push_back(*metric);
        }
    };

    for (const layout& each : layouts()) {
        // A layout that cannot be counted, as without the number of slots, gives way to the next.
        if (has_layout(table, each) && table.find(each.shares.front().metric)->obstacle.empty()) {
            for (const share_rule& rule : each.shares) {
                want(rule.metric);
            }
            break;
        }
    }
    want("ipc");
    for (const clue& each : clues()) {
        want(each.metric);
    }
    return wanted;
}

analysis analyse(const metrics::metric_table& table, const core_counts& seen)
{
    analysis result{
        .seen = &seen, .cycles = cycles_in(seen.counts), .cannot_tell = table.cannot_tell()};
    for (const metrics::metric& each : table.all()) {
        const metric_value& value =
            result.metrics.emplace_back(metrics::evaluate(each, seen.counts));
        result.is_unchecked |= each.is_unchecked && value.value;
        result.ipc = each.name == "ipc" ? value.value : result.ipc;
    }
    if (result.cycles == 0U) {
        return result;
    }

    choose_layout(result, table);
    if (result.layout == nullptr && result.cannot_tell.empty()) {
        result.cannot_tell = "No formulas for this core's stalls are known, so nothing tells where "
                             "its cycles go.";
    } else if (result.layout != nullptr && result.layout != layouts().data() &&
               result.cannot_tell.empty()) {
        result.cannot_tell = "A cycle that issues one operation looks as busy as a full one.";
    }
    if (result.layout != nullptr) {
        result.largest =
            largest_of(result.shares, 0, result.layout->overlaps ? least_telling_percent : 0);
    }
    // What is missing of a whole may be larger than all that is known of it.
    double unknown = 100;
    for (const share& each : result.shares) {
        unknown -= each.rule->depth == 0 ? each.metric.value.value_or(0) : 0;
    }
    if (result.largest && !result.layout->overlaps && result.largest->rule->depth == 0 &&
        result.largest->metric.value < unknown) {
        result.largest.reset();
    }
    advise(result, table);
    return result;
}

} // namespace chainpmu::cli::why
