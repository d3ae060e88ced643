// SPDX-License-Identifier: MIT
#include "remarks.hpp"

#include "frame/shell_words.hpp"
#include "measure/counters.hpp"
#include "sequence.hpp"

#include <fmt/format.h>

#include <cmath>

namespace chainpmu::cli::compare {
namespace {

void say_once(std::vector<std::string>& said, const std::string& next)
{
    if (!next.empty() && std::find(said.begin(), said.end(), next) == said.end()) {
        said.push_back(next);
    }
}

std::string note_on_outliers(const side& measured, const std::string& label)
{
    std::vector<std::string> names;
    outliers most;
    for (const quantity& each : measured.quantities) {
        if (!each.counted || each.is_upper_bound || each.counted->outliers.runs == 0) {
            continue;
        }
        const outliers& own = each.counted->outliers;
        const double usual = each.counted->trimmed_mean;
        names.push_back(
            usual > 0 ? fmt::format("{} ({:+.0f}%)", each.name, 100 * (own.farthest / usual - 1))
                      : each.name);
        most.runs = std::max(most.runs, own.runs);
        most.are_too_many |= own.are_too_many;
    }
    if (names.empty()) {
        return "";
    }
    return fmt::format(
        "{} of the {} runs of {} {} in {}, {}", most.runs, measured.runs, in_quotes(label),
        most.runs == 1 ? "was an outlier" : "were outliers", join(names, ", "),
        most.are_too_many ? "which is too many to leave out: stop other work on the machine"
        : most.runs == 1  ? "and is left out"
                          : "and are left out");
}

std::string note_on_kernel_mode(const side& measured)
{
    std::vector<std::string> names;
    for (const quantity& each : measured.quantities) {
        if (each.counted && leaves_out_kernel(each)) {
            names.push_back(in_quotes(each.name));
        }
    }
    if (names.empty()) {
        return "";
    }
    return "the kernel's part of " + join(names, ", ") +
           " was not counted, so a change there does not show" +
           (measure::may_count_kernel()
                ? ""
                : "; to count it, run 'sudo sysctl kernel.perf_event_paranoid=1'");
}

std::string note_on_change(const char* what, const std::string& before, const std::string& now)
{
    if (before.empty() || before == now) {
        return "";
    }
    return fmt::format("the {} was {} when the baseline was saved, and is {} now, which may change "
                       "the counts by itself: save it again from the old build",
                       what, in_quotes(before), in_quotes(now));
}

std::string why_undecided(const outcome& compared, const verdict& each)
{
    const series& before = *each.before;
    const series& after = *each.after.counted;
    if (compared.rules.baseline.empty() || before.standard_error < after.standard_error ||
        is_precise_for(before, *each.limit, compared.rules.confidence)) {
        return fmt::format("after {} runs it may be on either side of that; raise --max-runs or "
                           "the limit, or stop other work on the machine",
                           after.runs);
    }
    return fmt::format("the baseline's {} runs vary too much; save it again from the old build, "
                       "with --precise-for {}{}",
                       before.runs,
                       quote_command({fmt::format("{}={:g}%", each.after.name, *each.limit)}),
                       before.runs < run_budget{}.most ? "" : " and a higher --max-runs");
}

} // namespace

std::vector<std::string> notes_on(const outcome& compared)
{
    std::vector<std::string> notes;
    for (std::size_t index = 0; index < compared.sides.size(); ++index) {
        say_once(notes, note_on_outliers(compared.sides[index], compared.label_of(index)));
    }
    for (const comparison& each : compared.comparisons) {
        for (const verdict& row : each.verdicts) {
            // A baseline of version 1 has no peak memory, and is none the worse for it.
            say_once(notes, row.after.name == memory_name && !row.limit ? "" : row.old_missing);
        }
    }
    const conditions& now = compared.sides.front().conditions;
    for (const side& benchmark : compared.rules.baseline) {
        say_once(notes, note_on_change("kernel", benchmark.conditions.kernel, now.kernel));
        say_once(notes,
                 note_on_change("frequency governor", benchmark.conditions.governor, now.governor));
    }
    say_once(notes, note_on_kernel_mode(compared.sides.back()));
    return notes;
}

std::vector<std::string> complaints_about(const outcome& compared)
{
    std::vector<std::string> complaints;
    for (const comparison& each : compared.comparisons) {
        const std::string whose = compared.comparisons.size() > 1
                                      ? " of " + in_quotes(compared.label_of(each.index))
                                      : "";
        for (const verdict& row : each.verdicts) {
            const std::string what = in_quotes(row.after.name) + whose;
            if (row.standing == standing::exceeded) {
                say_once(complaints, fmt::format("{} rose by more than {:g}%", what, *row.limit));
            } else if (row.standing == standing::undecided) {
                say_once(complaints,
                         fmt::format("cannot tell whether {} rose by more than {:g}%: {}", what,
                                     *row.limit, why_undecided(compared, row)));
            } else if (row.standing == standing::unchecked) {
                say_once(complaints, "the limit on " + what + " cannot be checked: " +
                                         (row.after.counted ? row.old_missing : row.after.missing));
            }
        }
        for (const std::string& event : each.stray_limits) {
            say_once(complaints,
                     "the limit on " + in_quotes(event) +
                         " cannot be checked: no count has that name; give one from the table");
        }
    }
    return complaints;
}

} // namespace chainpmu::cli::compare
