// SPDX-License-Identifier: MIT
#include "evaluation.hpp"

#include "core.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace chainpmu::detail::metrics {
namespace {

// Null for one that is not there.
using inputs = std::map<std::string, const event_count*>;

// -1 unless it has a value.
double quality_of(const event_count* count)
{
    return count != nullptr && count->value ? count->coverage : -1;
}

double quality_of(const inputs& all)
{
    double least = 1;
    for (const auto& [name, count] : all) {
        least = std::min(least, quality_of(count));
    }
    return least;
}

inputs best_among(const metric& metric, std::span<const count_group> groups)
{
    inputs best;
    for (const std::string& name : metric.events) {
        best[name] = nullptr;
    }
    for (const count_group& group : groups) {
        for (const event_count& count : group) {
            const auto wanted = best.find(count.event);
            if (wanted != best.end() &&
                (wanted->second == nullptr || quality_of(&count) > quality_of(wanted->second))) {
                wanted->second = &count;
            }
        }
    }
    return best;
}

double run_steps(const formula& steps, const inputs& events, double seconds)
{
    std::vector<double> stack;
    for (const step& next : steps) {
        const std::size_t count = operand_count(next.what);
        double result = next.number;
        if (next.what == operation::name) {
            result = next.name == duration_name
                         ? seconds
                         : static_cast<double>(events.at(next.name)->value.value_or(0));
        } else if (count > 0) {
            result = compute(next.what, std::span(stack).last(count));
        }
        stack.resize(stack.size() - count);
        stack.push_back(result);
    }
    return stack.back();
}

std::string what_is_missing(const metric& metric, const inputs& events, const counts& counts)
{
    for (const std::string& name : metric.events) {
        const event_count* count = events.at(name);
        if (quality_of(count) < 0) {
            return count != nullptr && !count->missing.empty()
                       ? count->missing
                       : in_quotes(name) + " was not counted";
        }
    }
    const bool needs_time =
        std::any_of(metric.steps.begin(), metric.steps.end(),
                    [](const step& each) { return each.name == duration_name; });
    return needs_time && !counts.seconds ? "the elapsed time, duration_time, is not known" : "";
}

std::string why_undefined(const inputs& events)
{
    std::vector<std::string> zeros;
    for (const auto& [name, count] : events) {
        if (count->value == 0U) {
            zeros.push_back(in_quotes(name));
        }
    }
    return zeros.empty() ? "it divides by zero, or overflows"
                         : "it divides by zero: " + join(zeros, " and ") + " counted 0";
}

} // namespace

void count_sorter::add(event_count count, std::uint64_t running_ns)
{
    // Those that never left the counters were together, whatever their clocks say.
    const std::uint64_t time = count.coverage >= 1 ? UINT64_MAX : running_ns;
    const auto is_again = [&](const event_count& other) { return other.event == count.event; };
    if (!last_time_ || (count.value && last_time_ != time) ||
        std::any_of(groups_.back().begin(), groups_.back().end(), is_again)) {
        groups_.emplace_back();
        last_time_ = time;
    }
    groups_.back().push_back(std::move(count));
}

metric_value evaluate(const metric& metric, const counts& counts)
{
    metric_value result{.name = metric.name, .unit = metric.unit, .note = metric.obstacle};
    if (!metric.obstacle.empty()) {
        return result;
    }

    inputs events = best_among(metric, {});
    for (const count_group& group : counts.groups) {
        if (inputs here = best_among(metric, {&group, 1}); quality_of(here) > quality_of(events)) {
            events = std::move(here);
        }
    }
    const bool is_apart = quality_of(events) < 0;
    if (is_apart) {
        events = best_among(metric, counts.groups);
    }
    if (result.note = what_is_missing(metric, events, counts); !result.note.empty()) {
        return result;
    }

    const double value = run_steps(metric.steps, events, counts.seconds.value_or(0)) * metric.scale;
    if (!std::isfinite(value)) {
        result.note = why_undefined(events);
        return result;
    }
    result.value = value;
    result.coverage = quality_of(events);
    result.note = is_apart ? "an estimate: its events were not counted together" : "";
    return result;
}

} // namespace chainpmu::detail::metrics
