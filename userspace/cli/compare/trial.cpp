// SPDX-License-Identifier: MIT
#include "trial.hpp"

#include "frame/affinity.hpp"
#include "frame/progress_bar.hpp"
#include "frame/shell_words.hpp"
#include "metrics/core.hpp"
#include "stat/runner.hpp"
#include "stat/summary.hpp"
#include "support/sysfs.hpp"

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::comparing {
namespace {

std::uint64_t capacity_of(int cpu)
{
    return parse_number(
               first_line("/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/cpu_capacity"))
        .value_or(0);
}

side side_of(const std::string& command, const place& where,
             const std::vector<stat::measurement>& runs, std::vector<std::string>& notes)
{
    side measured{command, where.cpu};
    for (const stat::row& each : stat::summarise(runs, true).rows) {
        const bool is_counted = each.values.size() > 1;
        measured.quantities.push_back(
            {each.event.label, each.event.text, each.is_clock,
             is_counted ? std::optional(series::of(each.values)) : std::nullopt, each.note});
        if (is_counted && each.coverage_percent < 100) {
            stat::add_once(notes,
                           "the events took turns, so their counts are estimates: compare fewer");
        }
    }

    std::vector<std::uint64_t> times;
    times.reserve(runs.size());
    for (const stat::measurement& run : runs) {
        times.push_back(static_cast<std::uint64_t>(std::llround(run.elapsed_seconds * 1e9)));
    }
    measured.quantities.push_back({std::string(elapsed_name), "", true, series::of(times)});
    return measured;
}

} // namespace

place choose_place(const std::set<int>& listed, const std::string& model)
{
    const affinity allowed;
    std::vector<place> places;
    for (const detail::metrics::core& core : detail::metrics::core::of_this_machine()) {
        const std::vector<int>& own = core.events.cpus();
        place next{core.model.id,
                   own.empty() ? cpus_that_are("online") : std::set(own.begin(), own.end())};
        std::erase_if(next.cpus, [&](int cpu) {
            return listed.empty() ? !allowed.had(cpu) : !listed.contains(cpu);
        });
        if (!next.cpus.empty()) {
            places.push_back(std::move(next));
        }
    }
    if (!listed.empty() && places.size() > 1) {
        throw usage_error(name_cpus(listed) +
                          " are of several types: choose those of one, such as " +
                          name_cpus(places.back().cpus));
    }

    std::erase_if(places, [&](const place& each) { return !model.empty() && each.cpu != model; });
    if (places.empty()) {
        throw std::runtime_error("the baseline is from a core of type " + in_quotes(model) +
                                 ", and none is at hand: save a new one here");
    }
    // Where capacities are not known, the big cores usually come last.
    return *std::max_element(
        places.rbegin(), places.rend(), [](const place& one, const place& other) {
            return capacity_of(*one.cpus.begin()) < capacity_of(*other.cpus.begin());
        });
}

trial_result run_trial(const trial_plan& plan)
{
    const affinity restored;
    if (!affinity::move_to(plan.place.cpus)) {
        fail_in_call(errno, "cannot run on " + name_cpus(plan.place.cpus));
    }
    // Or the first run would take the input from the rest.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> nothing(std::fopen("/dev/null", "r+e"),
                                                                  std::fclose);
    if (!nothing || dup2(fileno(nothing.get()), STDIN_FILENO) < 0) {
        fail_in_call(errno, "cannot open /dev/null");
    }

    std::vector<stat::scope> scopes;
    scopes.reserve(plan.commands.size());
    for (const std::string& command : plan.commands) {
        scopes.push_back({.program = split_command(command)});
    }
    const stat::event_source events = stat::everywhere(plan.events);
    const stat::run_settings settings{.output = plan.shows_output ? STDERR_FILENO
                                                                  : fileno(nothing.get())};

    trial_result result;
    std::vector<std::vector<stat::measurement>> runs(scopes.size());
    progress_bar progress((plan.warmups + plan.runs) * scopes.size(), "runs");
    for (std::uint64_t round = 0; round < plan.warmups + plan.runs; ++round) {
        for (std::size_t turn = 0; turn < scopes.size(); ++turn) {
            // Old, new, new, old: a machine that drifts favours neither.
            const std::size_t index = (round + turn) % scopes.size();
            stat::runner runner(scopes[index], settings);
            stat::measurement next = runner.run(events);
            if (runner.was_interrupted()) {
                progress.erase();
                runner.die_of_signal();
            }
            if (runner.status() != exit_success) {
                throw exit_error(runner.status(),
                                 in_quotes(plan.commands[index]) + " failed with status " +
                                     std::to_string(runner.status()) + ", so nothing was compared");
            }
            if (round >= plan.warmups) {
                runs[index].push_back(std::move(next));
            }
            for (const std::string& note : runner.notes()) {
                stat::add_once(result.notes, note);
            }
            progress.advance(1);
        }
    }

    for (std::size_t index = 0; index < scopes.size(); ++index) {
        result.sides.push_back(
            side_of(plan.commands[index], plan.place, runs[index], result.notes));
    }
    return result;
}

} // namespace chainpmu::cli::comparing
