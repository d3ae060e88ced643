// SPDX-License-Identifier: MIT
#include "summary.hpp"

#include "metrics/metric_table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace chainpmu::cli::measure {
namespace {

// The name by which a ratio's formula knows an event. Both clocks are "clock".
std::string role_of(const detail::event_spec& event)
{
    static const std::map<std::string, std::string> synonyms{
        {"task_clock", "clock"},
        {"cpu_clock", "clock"},
        {"instructions", "inst_retired"},
        {"stalled_cycles_frontend", "stall_frontend"},
        {"stalled_cycles_backend", "stall_backend"}};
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

    // Runs in which the event never got a counter lower the coverage too.
    const long double enabled =
        mean_of(runs, [&](const measurement& run) { return run.readings[index].enabled_ns; });
    const long double running =
        mean_of(runs, [&](const measurement& run) { return run.readings[index].running_ns; });
    result.coverage_percent =
        running >= enabled ? 100 : static_cast<double>(std::floor(running / enabled * 1e4)) / 100;
    return result;
}

// The row to divide by. It must cover the same CPUs and privilege levels: one cluster's events over
// another's would mean nothing.
const row* find_partner(const std::vector<const row*>& of_part, const row& of,
                        std::string_view role)
{
    const row* partner = nullptr;
    for (const row* candidate : of_part) {
        const row& other = *candidate;
        // The clocks ignore privilege levels.
        if (role_of(other.event) == role && other.scaled > 0 &&
            other.uncounted_cpus == of.uncounted_cpus &&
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

// Ratios always use scaled values: events that took turns have no other common ground.
std::optional<ratio> ratio_of(const summary& all, const std::vector<const row*>& of_part,
                              const row& of)
{
    const auto value = static_cast<double>(of.scaled);
    if (of.status != status::counted || all.elapsed_seconds <= 0) {
        return std::nullopt;
    }
    if (of.is_clock) {
        return ratio{value / 1e9 / all.elapsed_seconds, "CPUs utilized"};
    }

    const std::string role = role_of(of.event);
    for (const auto& [numerator, denominator, scale, unit] : detail::metrics::simple_ratios()) {
        if (const row* partner =
                role == numerator ? find_partner(of_part, of, denominator) : nullptr) {
            return ratio{scale * value / static_cast<double>(partner->scaled), unit};
        }
    }

    const row* clock = find_partner(of_part, of, "clock");
    if (clock == nullptr) {
        return std::nullopt;
    }
    const auto nanoseconds = static_cast<double>(clock->scaled);
    // Cycles of one privilege level over the time of all would not be a frequency.
    const bool is_frequency = role == "cycles" && of.event.modifiers.empty();
    return is_frequency ? ratio{value / nanoseconds, "GHz"} : rate_of(value * 1e9 / nanoseconds);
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
    const auto by_part = rows_by_part(all);
    for (row& each : all.rows) {
        each.ratio = ratio_of(all, by_part.at(each.part), each);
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
    std::set<part_name> seen;
    for (const row& each : all.rows) {
        if (seen.insert(each.part).second) {
            parts.push_back(each.part);
        }
    }
    return parts;
}

std::map<part_name, std::vector<const row*>> rows_by_part(const summary& all)
{
    std::map<part_name, std::vector<const row*>> rows;
    for (const row& each : all.rows) {
        rows[each.part].push_back(&each);
    }
    return rows;
}

void extend(measurement& total, const measurement& interval)
{
    total.elapsed_seconds += interval.elapsed_seconds;
    for (std::size_t index = 0; index < interval.readings.size(); ++index) {
        const reading& more = interval.readings[index];
        // Threads that have started since come last.
        if (index == total.readings.size()) {
            total.readings.push_back(more);
            continue;
        }
        reading& sum = total.readings[index];
        sum.part = more.part;
        sum.count += more.count;
        sum.scaled += more.scaled;
        sum.enabled_ns += more.enabled_ns;
        sum.running_ns += more.running_ns;
        // An interval without a counter has no estimate, so then the whole sum is scaled at once.
        if (sum.status == status::counted || more.status == status::counted) {
            const bool has_gap = sum.status != more.status;
            sum.notes = more.status == status::counted ? more.notes : sum.notes;
            sum.status = status::counted;
            sum.scaled = has_gap ? count{sum.count, std::chrono::nanoseconds(sum.enabled_ns),
                                         std::chrono::nanoseconds(sum.running_ns)}
                                       .scaled()
                                       .value_or(sum.count)
                                 : sum.scaled;
        }
    }
}

} // namespace chainpmu::cli::measure
