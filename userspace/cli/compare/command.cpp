// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "events/selection.hpp"
#include "frame/destination.hpp"
#include "frame/input.hpp"
#include "report.hpp"
#include "resolve/generic.hpp"
#include "stat/counting.hpp"
#include "support/sysfs.hpp"
#include "trial.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace chainpmu::cli::comparing {
namespace {

struct limit {
    std::string event;
    double percent;
};

std::optional<double> percent_in(const std::string& text)
{
    return parse_real(trim(text.ends_with('%') ? text.substr(0, text.size() - 1) : text, " +"));
}

std::vector<limit> limits_of(const arguments& given)
{
    std::vector<limit> limits;
    for (const std::string& text : given.all("--fail-above")) {
        const std::size_t equals = text.rfind('=');
        const std::optional<double> percent = percent_in(text.substr(equals + 1));
        if (equals == std::string::npos || equals == 0 || !percent ||
            text.find("%,") != std::string::npos) {
            throw usage_error("--fail-above takes one limit such as instructions=2%, not " +
                              in_quotes(text));
        }
        limits.push_back({trim(text.substr(0, equals)), *percent});
    }
    return limits;
}

double confidence_of(const arguments& given)
{
    const std::string text = given.text("--confidence").value_or("95");
    const double percent = percent_in(text).value_or(0);
    if (percent < 50 || percent > 99.99) {
        throw usage_error("--confidence takes a percentage from 50 to 99.99, not " +
                          in_quotes(text));
    }
    return percent;
}

// "instructions" also stands for "instructions:u", which is all that some users may count.
bool stands_for(const std::string& wanted, const std::string& name)
{
    return detail::plain_name(wanted) == detail::plain_name(name) ||
           detail::plain_name(wanted) == detail::plain_name(name.substr(0, name.find(':')));
}

std::vector<detail::event_group> events_of(const arguments& given,
                                           const std::optional<side>& baseline,
                                           const std::vector<limit>& limits)
{
    std::vector<std::string> lists = given.all("--event");
    if (lists.empty() && baseline) {
        for (const quantity& each : baseline->quantities) {
            lists.push_back(each.event);
        }
        std::erase(lists, "");
    }
    std::vector<detail::event_group> groups = stat::parse_event_lists(
        lists.empty() ? std::vector<std::string>{"instructions,cycles,task-clock"} : lists);

    for (const limit& each : limits) {
        const bool is_listed = std::any_of(groups.begin(), groups.end(), [&](const auto& group) {
            return std::any_of(group.events.begin(), group.events.end(), [&](const auto& event) {
                return stands_for(each.event, event.label);
            });
        });
        if (!is_listed && fold(each.event) != elapsed_name) {
            groups.push_back({{detail::parse_event(each.event)}});
        }
    }
    return groups;
}

void judge(outcome& compared, const side& before, const side& after,
           const std::vector<limit>& limits)
{
    for (const quantity& each : after.quantities) {
        verdict next{each};
        const auto same = std::find_if(
            before.quantities.begin(), before.quantities.end(), [&](const auto& other) {
                return detail::plain_name(other.name) == detail::plain_name(each.name);
            });
        if (same != before.quantities.end()) {
            next.before = same->counted;
        } else if (each.counted) {
            compared.notes.push_back("the baseline lacks " + in_quotes(each.name) +
                                     ": save it again");
        }
        if (next.before && each.counted) {
            next.change.emplace(*next.before, *each.counted, compared.confidence_percent / 100);
        }
        for (const auto& [event, percent] : limits) {
            if (stands_for(event, each.name)) {
                next.limit = std::min(percent, next.limit.value_or(percent));
            }
        }
        if (next.limit && next.change && next.change->percent && !next.is_exceeded() &&
            next.change->percent->high > *next.limit) {
            compared.notes.push_back(fmt::format(
                "the runs vary too much to rule out a rise of {:g}% in {}: raise --runs",
                *next.limit, in_quotes(each.name)));
        }
        compared.verdicts.push_back(std::move(next));
    }
}

// A limit that could not be checked has not been kept.
int enforce(const outcome& compared)
{
    int status = exit_success;
    for (const verdict& each : compared.verdicts) {
        if (each.is_exceeded()) {
            complain(
                fmt::format("{} rose by more than {:g}%", in_quotes(each.after.name), *each.limit));
            status = exit_failure;
        } else if (each.limit && !each.change) {
            complain(
                "the limit on " + in_quotes(each.after.name) + " cannot be checked: " +
                (each.after.counted ? "the old command has no count of it" : each.after.missing));
            status = exit_failure;
        }
    }
    return status;
}

void check_commands(const arguments& given)
{
    const std::size_t commands = given.all("COMMAND").size();
    const bool only_saves = commands == 1 && given.has("--save") && !given.has("--baseline");
    if (only_saves && given.has("--fail-above")) {
        throw usage_error("--fail-above needs an old command or --baseline");
    }
    if (!only_saves && commands != (given.has("--baseline") ? 1U : 2U)) {
        throw usage_error("give two commands, each in quotes, or one with --baseline or --save; "
                          "see 'chainpmu compare -h'");
    }
}

int run(const arguments& given)
{
    check_commands(given);
    choose_tables(given);
    const std::vector<limit> limits = limits_of(given);
    const double confidence = confidence_of(given);
    std::optional<side> baseline;
    if (const std::optional<std::string> file = given.text("--baseline")) {
        baseline = read_baseline(read_input(*file), *file);
    }

    const trial_plan plan{
        given.all("COMMAND"),
        events_of(given, baseline, limits),
        choose_place(given.has("--cpu") ? stat::listed_cpus(given) : std::set<int>{},
                     baseline ? baseline->cpu : ""),
        given.number("--runs", 2, 100'000).value_or(10),
        given.number("--warmup", 0, 100'000).value_or(1),
        given.has("--show-output")};
    std::optional<destination> saved;
    if (given.has("--save")) {
        saved.emplace(given.text("--save"), false);
    }
    const trial_result result = run_trial(plan);

    const side& after = result.sides.back();
    side before = baseline.value_or(result.sides.front());
    if (baseline) {
        before.command += " (from " + given.all("--baseline").back() + ')';
    } else if (result.sides.size() == 1) {
        before.command = "none";
        for (quantity& each : before.quantities) {
            each.counted.reset();
        }
    }
    outcome compared{
        before.command, after.command, name_cpus(plan.place.cpus) + " (" + plan.place.cpu + ')',
        plan.runs,      confidence,    {},
        result.notes};
    if (!baseline && result.sides.size() == 1) {
        compared.notes.push_back("to compare with these counts, give --baseline " +
                                 in_quotes(given.all("--save").back()));
    }
    judge(compared, before, after, limits);

    print(given.has("--json")       ? as_json(compared)
          : given.has("--markdown") ? as_markdown(compared)
                                    : as_text(compared));
    const int status = enforce(compared);
    // A regression must not become the next run's baseline.
    if (saved && status == exit_success) {
        saved->write(baseline_text(after));
    } else if (saved) {
        complain("no baseline was saved, since a limit was not kept");
    }
    return status;
}

} // namespace
} // namespace chainpmu::cli::comparing

namespace chainpmu::cli {

command compare_command()
{
    return {.name = "compare",
            .summary = "Say whether a change made a program slower",
            .options =
                {{.names = "COMMAND",
                  .help = "The old and the new command, each in quotes",
                  .repeats = true},
                 {.names = "-e,--event",
                  .value = "EVENTS",
                  .help = "Events, instead of instructions, cycles and task-clock",
                  .repeats = true,
                  .suggest = event_names},
                 {.names = "-r,--runs", .value = "N", .help = "Count N runs of each (10)"},
                 {.names = "-w,--warmup", .value = "N", .help = "Run each N times first (1)"},
                 {.names = "-C,--cpu",
                  .value = "CPUS",
                  .help = "Run on these CPUs, instead of the fastest type of core",
                  .repeats = true},
                 {.names = "--confidence", .value = "PERCENT", .help = "Of the intervals (95)"},
                 {.names = "--fail-above",
                  .value = "LIMIT",
                  .help = "Exit with 1 after a greater rise, as in instructions=2%",
                  .repeats = true},
                 {.names = "--save",
                  .value = "FILE",
                  .help = "Keep the last command's counts as a baseline"},
                 {.names = "--baseline", .value = "FILE", .help = "Take the old counts from FILE"},
                 {.names = "--show-output", .help = "Pass the commands' output to standard error"},
                 tables_option(),
                 json_option(),
                 {.names = "--markdown", .help = "Print Markdown", .excludes = {"--json"}}},
            .examples =
                {{"chainpmu compare './old input' './new input'", "run both in turns"},
                 {"chainpmu compare --save base.json ./program", "keep a baseline"},
                 {"chainpmu compare --baseline base.json --fail-above instructions=2% ./program",
                  "fail a build that needs more instructions"}},
            .run = comparing::run};
}

} // namespace chainpmu::cli
