// SPDX-License-Identifier: MIT
#include "counting/capacity.hpp"
#include "evaluation.hpp"
#include "metric_table.hpp"
#include "planning.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <chainpmu/event_set.hpp>

#include <sched.h>

#include <algorithm>

namespace chainpmu {
namespace metrics = detail::metrics;
namespace {

metrics::core core_of_this_thread()
{
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof(allowed), &allowed);

    std::vector<metrics::core> cores = metrics::core::of_this_machine();
    if (cores.size() > 1) {
        std::erase_if(cores, [&](const metrics::core& core) {
            return std::none_of(core.events.cpus().begin(), core.events.cpus().end(), [&](int cpu) {
                return CPU_ISSET(static_cast<std::size_t>(cpu), &allowed);
            });
        });
    }
    if (cores.size() != 1) {
        fail(EINVAL, "this thread may run on several types of core, whose counts must not be "
                     "mixed: pin it to one with taskset or sched_setaffinity()");
    }
    return cores.front();
}

// Why the event does not open, or empty if it does.
std::string refusal_of(const std::string& name, const options& options)
{
    try {
        const event_set trial({name}, options);
        return "";
    } catch (const refusal& error) {
        if (is_denial(error)) {
            throw;
        }
        return message_of(error);
    }
}

} // namespace

class metric_set::state {
public:
    state(const std::vector<std::string>& names, const options& options,
          const std::vector<std::filesystem::path>& files)
        : table(core_of_this_thread(), files),
          chosen(metrics::choose_metrics({&table, 1}, names).front())
    {
        std::map<std::string, std::string> refusals;
        for (metrics::metric& each : chosen) {
            for (const std::string& name : each.events) {
                if (each.obstacle.empty() && !refusals.contains(name)) {
                    refusals[name] = refusal_of(name, options);
                }
                each.obstacle = each.obstacle.empty() ? refusals.at(name) : each.obstacle;
            }
        }
        for (const metrics::event_names& all : metrics::plan_groups(chosen, SIZE_MAX)) {
            events.assign(all.begin(), all.end());
        }

        const std::size_t counters = detail::free_counters() / (options.chained ? 2 : 1);
        for (const metrics::event_names& group : metrics::plan_groups(chosen, counters)) {
            sets.emplace_back(std::vector<event>(group.begin(), group.end()), options);
            counted.emplace_back(group.size());
        }
        if (sets.size() > 1 && !options.multiplex) {
            fail(E2BIG, "these metrics do not fit on the counters at once: take fewer, or set "
                        "options.multiplex");
        }
    }

    // Each set measures the next, and the last the caller's code.
    void measure_from(std::size_t index, void (*call)(void*), void* context)
    {
        if (index == sets.size()) {
            call(context);
        } else {
            sets[index].measure([&] { measure_from(index + 1, call, context); }, counted[index]);
        }
    }

    [[nodiscard]] std::vector<metric_value> values_of(const metrics::counts& counts) const
    {
        std::vector<metric_value> values;
        values.reserve(chosen.size());
        for (const metrics::metric& each : chosen) {
            values.push_back(metrics::evaluate(each, counts));
        }
        return values;
    }

    const metrics::metric_table table;
    std::vector<metrics::metric> chosen;
    std::vector<event> events;
    std::vector<event_set> sets;
    std::vector<std::vector<count>> counted;
};

metric_set::metric_set(const std::vector<std::string>& names, const options& options,
                       const std::vector<std::filesystem::path>& files)
{
    if (options.target.what != target::kind::this_thread) {
        fail(EINVAL, "a metric_set counts the calling thread: leave options.target as it is");
    }
    state_ = std::make_unique<state>(names, options, files);
}

metric_set::metric_set(metric_set&& other) noexcept = default;
metric_set& metric_set::operator=(metric_set&& other) noexcept = default;
metric_set::~metric_set() = default;

const std::vector<event>& metric_set::events() const noexcept
{
    return state_->events;
}

std::vector<metric_value> metric_set::measure_call(void (*call)(void*), void* context)
{
    const auto start = std::chrono::steady_clock::now();
    state_->measure_from(0, call, context);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    metrics::counts counts{{}, elapsed.count()};
    for (std::size_t set = 0; set < state_->sets.size(); ++set) {
        metrics::count_sorter sorter(counts.groups);
        for (std::size_t index = 0; index < state_->counted[set].size(); ++index) {
            const count& each = state_->counted[set][index];
            const std::string& name = state_->sets[set].events()[index].name();
            sorter.add({name, each.scaled(), each.coverage(),
                        in_quotes(name) + " never got a counter: take fewer metrics, or measure "
                                          "for longer"},
                       static_cast<std::uint64_t>(each.running.count()));
        }
    }
    return state_->values_of(counts);
}

std::vector<metric_value> metric_set::evaluate(const region_report& region) const
{
    metrics::count_group group;
    for (const statistics& each : region.events) {
        const std::string name = state_->table.core().name_of(detail::parse_event(each.event));
        const bool is_whole = each.passes > 0 && each.passes == region.passes;
        group.push_back({name, is_whole ? std::optional(each.total) : std::nullopt, 1,
                         in_quotes(name) + " was not counted throughout every pass"});
    }
    return state_->values_of({{group}});
}

} // namespace chainpmu
