// SPDX-License-Identifier: MIT
#include "miss_rates.hpp"

#include "breakdown.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

// A notable rate that would cost less than this percent of the cycles is not worth chasing.
constexpr double least_notable_cost = 15;
// Sharing shows as misses at every level. It is their cause if it has this part of the first's.
constexpr double least_shared_part = 0.3;

bool is_among(cause wanted, const std::vector<cause>& causes)
{
    return std::count(causes.begin(), causes.end(), wanted) > 0;
}

} // namespace

advice miss_rate::blame() const
{
    std::string evidence = fmt::format("{:.1f} misses in 1000 instructions", *metric.value);
    if (cost) {
        evidence +=
            fmt::format(", which at an assumed {:.0f} cycles each would be {} of the cycles",
                        clue->penalty, *cost < 100 ? fmt::format("{:.0f}%", *cost) : "all");
    }
    return {clue->cause, evidence, event};
}

miss_rates::miss_rates(const metrics::metric_table& table, const metrics::counts& counts,
                       std::optional<double> ipc)
{
    for (const clue& each : clues()) {
        if (const metrics::metric* metric = table.find(each.metric)) {
            miss_rate next{&each, metrics::evaluate(*metric, counts), event_measured_by(*metric)};
            if (next.metric.value && ipc) {
                next.cost = 100 * *next.metric.value / 1000 * *ipc * each.penalty;
            }
            rates_.push_back(std::move(next));
        }
    }
}

const miss_rate* miss_rates::find(std::string_view metric) const
{
    const auto found = std::find_if(rates_.begin(), rates_.end(), [&](const miss_rate& each) {
        return each.clue->metric == metric && each.metric.value;
    });
    return found != rates_.end() ? &*found : nullptr;
}

std::vector<metric_value> miss_rates::values_for(const std::vector<cause>& causes) const
{
    std::vector<metric_value> values;
    for (const miss_rate& each : rates_) {
        if (causes.empty() || is_among(each.clue->cause, causes)) {
            values.push_back(each.metric);
        }
    }
    return values;
}

bool miss_rates::covers(const std::vector<cause>& causes) const
{
    return std::all_of(causes.begin(), causes.end(), [&](cause wanted) {
        return is_among(wanted, {cause::sharing, cause::data_tlb, cause::code_tlb}) ||
               std::any_of(rates_.begin(), rates_.end(), [&](const miss_rate& each) {
                   return each.clue->cause == wanted && each.clue->penalty > 0 && each.metric.value;
               });
    });
}

const miss_rate* miss_rates::culprit(const std::vector<cause>& suspects, double least) const
{
    std::vector<const miss_rate*> some;
    for (const miss_rate& each : rates_) {
        if (is_among(each.clue->cause, suspects) &&
            (each.cost ? *each.cost >= least : each.is_notable())) {
            some.push_back(&each);
        }
    }
    return dearest_of(some);
}

const miss_rate* miss_rates::most_notable() const
{
    std::vector<const miss_rate*> some;
    for (const miss_rate& each : rates_) {
        if (each.is_notable() && each.cost.value_or(100) >= least_notable_cost) {
            some.push_back(&each);
        }
    }
    return dearest_of(some);
}

const miss_rate* miss_rates::dearest_of(std::vector<const miss_rate*> some) const
{
    const miss_rate* shared = find("shared_line_mpki");
    const miss_rate* first_level = find("l1d_cache_mpki");
    const bool is_shared = std::erase(some, shared) > 0 && first_level != nullptr &&
                           *shared->metric.value >= least_shared_part * *first_level->metric.value;

    const auto weight = [](const miss_rate* each) {
        return *each->metric.value * each->clue->penalty;
    };
    const miss_rate* dearest = is_shared ? shared : nullptr;
    for (const miss_rate* each : some) {
        const bool is_symptom =
            is_shared && is_among(each->clue->cause, {cause::near_misses, cause::far_misses});
        if (!is_symptom && weight(each) > (dearest != nullptr ? weight(dearest) : 0)) {
            dearest = each;
        }
    }
    return dearest;
}

} // namespace chainpmu::cli::why
