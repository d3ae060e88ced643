// SPDX-License-Identifier: MIT
#include "explanation.hpp"

#include "measure/metric_report.hpp"
#include "resolve/resolver.hpp"

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

void rank_by_cycles(std::vector<analysis>& cores)
{
    std::stable_sort(cores.begin(), cores.end(),
                     [](const auto& one, const auto& other) { return one.cycles > other.cycles; });
    double all = 0;
    for (const analysis& each : cores) {
        all += static_cast<double>(each.cycles.value_or(0));
    }
    for (analysis& each : cores) {
        if (all > 0) {
            each.cycles_percent = 100 * static_cast<double>(each.cycles.value_or(0)) / all;
        }
    }
}

// A bare number would count something else on the other types of core.
void tie_to_its_core(analysis& core)
{
    if (const auto number = core.advice ? detail::raw_number(core.advice->event) : std::nullopt) {
        core.advice->event = core.seen->core.events.by_config(*number).perf;
    }
}

std::vector<std::string> notes_on(const observation& seen, const explanation& whole)
{
    std::vector<std::string> notes = seen.notes;
    if (seen.time && seen.time->elapsed < least_telling_seconds) {
        notes.emplace_back("this run is too short to tell much: give it more work, or watch it for "
                           "longer");
    }
    bool is_unchecked = false;
    for (const analysis& core : whole.cores) {
        const std::string& gap = core.seen->gap;
        if (whole.matters(core) && !gap.empty() &&
            std::count(notes.begin(), notes.end(), gap) == 0) {
            notes.push_back(gap);
        }
        is_unchecked |= whole.matters(core) && core.is_unchecked;
    }
    if (is_unchecked) {
        notes.emplace_back(measure::unchecked_note);
    }
    return notes;
}

} // namespace

bool explanation::matters(const analysis& core) const
{
    return core.advice && core.cycles_percent.value_or(100) >= negligible_percent &&
           !(time && time->is_whole_answer);
}

explanation explain(const observation& seen, const std::vector<std::filesystem::path>& metric_files)
{
    // A little over one CPU is within what the clocks disagree by.
    const bool may_share = !seen.time || seen.time->running > 1.05 * seen.time->elapsed;

    explanation whole;
    for (const core_counts& each : seen.cores) {
        whole.cores.push_back(analyse({each.core, metric_files}, each, may_share));
        if (seen.cores.size() > 1) {
            tie_to_its_core(whole.cores.back());
        }
    }
    rank_by_cycles(whole.cores);

    const bool has_cycles = !whole.cores.empty() && whole.cores.front().advice;
    const std::string clock_event = has_cycles ? "cycles" : "cpu-clock";
    if (seen.time && seen.time->elapsed > 0) {
        whole.time = analyse_time(*seen.time, seen.counts_kernel, clock_event);
    }
    whole.answer = whole.time && whole.time->advice ? *whole.time->advice
                   : has_cycles                     ? *whole.cores.front().advice
                                                    : advice{cause::unknown, "", clock_event};
    whole.notes = notes_on(seen, whole);
    return whole;
}

} // namespace chainpmu::cli::why
