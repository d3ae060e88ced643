// SPDX-License-Identifier: MIT
#include "trial.hpp"

#include "frame/command.hpp"
#include "frame/progress_bar.hpp"
#include "frame/shell_words.hpp"
#include "measure/runner.hpp"
#include "measure/summary.hpp"
#include "metrics/metric_table.hpp"
#include "support/affinity.hpp"
#include "support/sysfs.hpp"

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::compare {
namespace {

side side_of(const std::string& command, const place& where,
             const std::vector<measure::measurement>& runs, std::vector<measure::note>& notes)
{
    side measured{command, where.cpu};
    for (const measure::row& each : measure::summarise(runs, true).rows) {
        const bool is_counted = each.values.size() > 1;
        measured.quantities.push_back(
            {each.event.label, each.event.text, each.is_clock,
             is_counted ? std::optional(series::of(each.values)) : std::nullopt,
             each.notes_text()});
        if (is_counted && each.coverage_percent < 100) {
            measure::add_once(
                notes, {measure::note::kind::caveat,
                        "the events took turns, so their counts are estimates: compare fewer"});
        }
    }

    std::vector<std::uint64_t> times;
    times.reserve(runs.size());
    for (const measure::measurement& run : runs) {
        times.push_back(static_cast<std::uint64_t>(std::llround(run.elapsed_seconds * 1e9)));
    }
    measured.quantities.push_back({std::string(elapsed_name), "", true, series::of(times)});
    return measured;
}

} // namespace

place choose_place(const std::set<int>& listed, const std::string& model)
{
    const affinity allowed;
    std::vector<detail::online_model> places;
    for (const detail::metrics::core& core : detail::metrics::core::of_this_machine()) {
        const std::vector<int>& own = core.events.cpus();
        const std::set<int> online = cpus_that_are("online");
        detail::online_model next{core.model,
                                  own.empty() ? std::vector(online.begin(), online.end()) : own};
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
                          name_cpus({places.back().cpus.begin(), places.back().cpus.end()}));
    }

    std::erase_if(places,
                  [&](const auto& each) { return !model.empty() && each.model.id != model; });
    if (places.empty()) {
        throw std::runtime_error("the baseline is from a core of type " + in_quotes(model) +
                                 ", and none is at hand: save a new one here");
    }
    const detail::online_model fastest = detail::fastest_of(places, "/");
    return {fastest.model.id, {fastest.cpus.begin(), fastest.cpus.end()}};
}

trial_result run_trial(const trial_plan& plan)
{
    const affinity restored;
    if (!affinity::move_to(plan.place.cpus)) {
        fail_in_call(errno, "cannot run on " + name_cpus(plan.place.cpus));
    }
    // The commands read /dev/null, or the first run would take the input from the rest.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> nothing(std::fopen("/dev/null", "r+e"),
                                                                  std::fclose);
    if (!nothing || dup2(fileno(nothing.get()), STDIN_FILENO) < 0) {
        fail_in_call(errno, "cannot open /dev/null");
    }

    std::vector<measure::scope> scopes;
    scopes.reserve(plan.commands.size());
    for (const std::string& command : plan.commands) {
        scopes.push_back({.program = split_command(command)});
    }
    const measure::event_source events = measure::everywhere(plan.events);
    const measure::run_settings settings{.output = plan.shows_output ? STDERR_FILENO
                                                                     : fileno(nothing.get())};

    trial_result result;
    std::vector<std::vector<measure::measurement>> runs(scopes.size());
    progress_bar progress((plan.warmups + plan.runs) * scopes.size(), "runs");
    for (std::uint64_t round = 0; round < plan.warmups + plan.runs; ++round) {
        for (std::size_t turn = 0; turn < scopes.size(); ++turn) {
            // Old, new, new, old: a machine that drifts favours neither.
            const std::size_t index = (round + turn) % scopes.size();
            measure::runner runner(scopes[index], settings);
            measure::measurement next = runner.run(events);
            if (runner.was_interrupted()) {
                progress.erase();
                let_signal_through(runner.signal());
                throw exit_error(exit_after_signal(runner.signal()), "interrupted");
            }
            if (runner.status() != exit_success) {
                throw exit_error(runner.status(),
                                 in_quotes(plan.commands[index]) + " failed with status " +
                                     std::to_string(runner.status()) + ", so nothing was compared");
            }
            if (round >= plan.warmups) {
                runs[index].push_back(std::move(next));
            }
            for (const measure::note& note : runner.journal().notes) {
                measure::add_once(result.notes, note);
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

} // namespace chainpmu::cli::compare
