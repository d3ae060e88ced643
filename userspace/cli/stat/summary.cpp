// SPDX-License-Identifier: MIT
#include "summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

namespace chainpmu::cli::stat {
namespace {

struct ratio_rule {
    std::string_view numerator;
    std::string_view denominator;
    double factor;
    std::string_view unit;
};

constexpr std::array<ratio_rule, 16> ratio_rules{{
    {"cycles", "clock", 1, "GHz"},
    {"instructions", "cycles", 1, "insn per cycle"},
    {"stalled_cycles_frontend", "cycles", 100, "% of cycles"},
    {"stalled_cycles_backend", "cycles", 100, "% of cycles"},
    {"branch_misses", "branches", 100, "% of branches"},
    {"br_mis_pred_retired", "br_retired", 100, "% of branches"},
    {"br_mis_pred", "br_pred", 100, "% of predictable branches"},
    {"cache_misses", "cache_references", 100, "% of cache references"},
    {"l1_dcache_load_misses", "l1_dcache_loads", 100, "% of L1D loads"},
    {"l1_icache_load_misses", "l1_icache_loads", 100, "% of L1I loads"},
    {"llc_load_misses", "llc_loads", 100, "% of LLC loads"},
    {"dtlb_load_misses", "dtlb_loads", 100, "% of dTLB loads"},
    {"itlb_load_misses", "itlb_loads", 100, "% of iTLB loads"},
    {"l1d_cache_refill", "l1d_cache", 100, "% of L1D accesses"},
    {"l1i_cache_refill", "l1i_cache", 100, "% of L1I accesses"},
    {"l2d_cache_refill", "l2d_cache", 100, "% of L2 accesses"},
}};

// Events that play the same part in a ratio have the same role.
std::string role_of(const detail::event_spec& event)
{
    static const std::map<std::string, std::string> synonyms{
        {"task_clock", "clock"},
        {"cpu_clock", "clock"},
        {"inst_retired", "instructions"},
        {"stall_frontend", "stalled_cycles_frontend"},
        {"stall_backend", "stalled_cycles_backend"}};
    return synonyms.contains(event.name) ? synonyms.at(event.name) : event.name;
}

// A long double holds any 64-bit count exactly.
template <typename Item, typename Projection>
long double mean_of(const std::vector<Item>& items, Projection number_in)
{
    long double sum = 0;
    for (const Item& item : items) {
        sum += static_cast<long double>(std::invoke(number_in, item));
    }
    return sum / static_cast<long double>(items.size());
}

template <typename Item, typename Projection>
std::optional<spread> spread_of(const std::vector<Item>& items, Projection number_in)
{
    if (items.size() < 2) {
        return std::nullopt;
    }

    const auto size = static_cast<long double>(items.size());
    const long double mean = mean_of(items, number_in);
    const long double mean_square = mean_of(items, [&](const Item& item) {
        return std::pow(static_cast<long double>(std::invoke(number_in, item)) - mean, 2);
    });
    const long double deviation = std::sqrt(mean_square * size / (size - 1));
    return spread{static_cast<double>(deviation),
                  mean > 0 ? static_cast<double>(100 * deviation / std::sqrt(size) / mean) : 0};
}

row summarise_event(const std::vector<measurement>& runs, std::size_t index, bool scale)
{
    row result{runs.back().readings.at(index)};
    result.is_clock = role_of(result.event) == "clock";

    const auto shown = scale ? &reading::scaled : &reading::count;
    std::vector<reading> counted;
    for (const measurement& run : runs) {
        if (run.readings.at(index).status == status::counted) {
            counted.push_back(run.readings[index]);
            result.values.push_back(counted.back().*shown);
        }
    }
    if (counted.empty()) {
        return result;
    }

    result.status = status::counted;
    for (const auto field :
         {&reading::count, &reading::scaled, &reading::enabled_ns, &reading::running_ns}) {
        result.*field = static_cast<std::uint64_t>(std::round(mean_of(counted, field)));
    }
    result.value = result.*shown;
    result.spread = spread_of(counted, shown);

    // Runs in which it never got a counter lower the coverage too.
    const long double enabled =
        mean_of(runs, [&](const measurement& run) { return run.readings[index].enabled_ns; });
    const long double running =
        mean_of(runs, [&](const measurement& run) { return run.readings[index].running_ns; });
    result.coverage_percent =
        running >= enabled ? 100 : static_cast<double>(std::floor(running / enabled * 1e4)) / 100;
    return result;
}

const row* find_partner(const summary& all, const row& of, std::string_view role)
{
    const row* partner = nullptr;
    for (const row& other : all.rows) {
        // The clocks ignore privilege levels.
        if (role_of(other.event) == role && other.scaled > 0 && other.part == of.part &&
            (other.is_clock || other.event.modifiers == of.event.modifiers) &&
            (partner == nullptr ||
             (other.metric_group == of.metric_group && partner->metric_group != of.metric_group))) {
            partner = &other;
        }
    }
    return partner;
}

ratio rate_of(double per_second)
{
    ratio rate{per_second, "/sec"};
    for (const char* unit : {"K/sec", "M/sec", "G/sec"}) {
        if (rate.value >= 1000) {
            rate = {rate.value / 1000, unit};
        }
    }
    return rate;
}

// Always from scaled values: events that took turns have no other common ground.
std::optional<ratio> ratio_of(const summary& all, const row& of)
{
    const auto value = static_cast<double>(of.scaled);
    if (of.status != status::counted || all.elapsed_seconds <= 0) {
        return std::nullopt;
    }
    if (of.is_clock) {
        return ratio{value / 1e9 / all.elapsed_seconds, "CPUs utilized"};
    }

    const std::string role = role_of(of.event);
    for (const auto& [numerator, denominator, factor, unit] : ratio_rules) {
        // Cycles of one privilege level over the time of all would not be a frequency.
        const bool applies = role == numerator && (unit != "GHz" || of.event.modifiers.empty());
        const row* partner = applies ? find_partner(all, of, denominator) : nullptr;
        if (partner != nullptr) {
            return ratio{factor * value / static_cast<double>(partner->scaled), std::string(unit)};
        }
    }
    if (const row* clock = find_partner(all, of, "clock"); clock != nullptr) {
        return rate_of(value * 1e9 / static_cast<double>(clock->scaled));
    }
    return std::nullopt;
}

} // namespace

summary summarise(const std::vector<measurement>& runs, bool scale)
{
    summary all{.rows = {},
                .runs = runs.size(),
                .elapsed_seconds =
                    static_cast<double>(mean_of(runs, &measurement::elapsed_seconds)),
                .elapsed_spread = spread_of(runs, &measurement::elapsed_seconds)};

    if (runs.back().user_seconds) {
        all.user_seconds =
            mean_of(runs, [](const measurement& run) { return run.user_seconds.value_or(0); });
        all.system_seconds =
            mean_of(runs, [](const measurement& run) { return run.system_seconds.value_or(0); });
    }
    for (std::size_t index = 0; index < runs.back().readings.size(); ++index) {
        all.rows.push_back(summarise_event(runs, index, scale));
    }
    for (row& each : all.rows) {
        each.ratio = ratio_of(all, each);
    }
    return all;
}

std::pair<double, double> mean_and_deviation(const std::vector<std::uint64_t>& values)
{
    return {static_cast<double>(mean_of(values, std::identity{})),
            spread_of(values, std::identity{}).value_or(spread{}).deviation};
}

std::vector<part_name> parts_in(const summary& all)
{
    std::vector<part_name> parts;
    for (const row& each : all.rows) {
        if (std::find(parts.rbegin(), parts.rend(), each.part) == parts.rend()) {
            parts.push_back(each.part);
        }
    }
    return parts;
}

void extend(measurement& total, const measurement& interval)
{
    total.elapsed_seconds += interval.elapsed_seconds;
    if (total.readings.empty()) {
        total.readings = interval.readings;
        return;
    }
    for (std::size_t index = 0; index < total.readings.size(); ++index) {
        reading& sum = total.readings[index];
        const reading& more = interval.readings.at(index);
        sum.count += more.count;
        sum.scaled += more.scaled;
        sum.enabled_ns += more.enabled_ns;
        sum.running_ns += more.running_ns;
        // The intervals in which it had no counter have no estimate of their own.
        if (sum.status == status::counted || more.status == status::counted) {
            const bool has_gap = sum.status != more.status;
            sum.note = more.status == status::counted ? more.note : sum.note;
            sum.status = status::counted;
            sum.scaled = has_gap ? count{sum.count, std::chrono::nanoseconds(sum.enabled_ns),
                                         std::chrono::nanoseconds(sum.running_ns)}
                                       .scaled()
                                       .value_or(sum.count)
                                 : sum.scaled;
        }
    }
}

} // namespace chainpmu::cli::stat
