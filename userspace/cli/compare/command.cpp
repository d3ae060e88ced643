// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/destination.hpp"
#include "frame/input.hpp"
#include "frame/output.hpp"
#include "frame/shell_words.hpp"
#include "judgement.hpp"
#include "measure/counting.hpp"
#include "measure/options.hpp"
#include "support/sysfs.hpp"
#include "trial.hpp"

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

struct compare_arguments : arguments {
    option commands =
        add("COMMAND", "", "The old and the new command, each in quotes", {.repeats = true});
    option events =
        add("-e,--event", "EVENTS", "Events, instead of instructions, cycles and task-clock",
            {.repeats = true, .suggest = event_names});
    option runs = add("-r,--runs", "N", "Count N runs of each (10)");
    option warmups = add("-w,--warmup", "N", "Run each N times first (1)");
    option cpus = add("-C,--cpu", "CPUS", "Run on these CPUs, instead of the fastest type of core",
                      {.repeats = true});
    option confidence = add("--confidence", "PERCENT", "Of the intervals (95)");
    option limits =
        add("--fail-above", "LIMIT", "Exit with 1 after a greater rise, as in instructions=2%",
            {.repeats = true});
    option save = add("--save", "FILE", "Keep the last command's counts as a baseline");
    option baseline = add("--baseline", "FILE", "Take the old counts from FILE");
    option show_output = add_flag("--show-output", "Pass the commands' output to standard error");
    option tables = measure::tables_option(this);
    option json = json_flag(this);
    option markdown = add_flag("--markdown", "Print Markdown", {.excludes = {&json}});
};

std::optional<double> percent_in(const std::string& text)
{
    return parse_real(trim(text.ends_with('%') ? text.substr(0, text.size() - 1) : text, " +"));
}

std::vector<limit> limits_of(const compare_arguments& given)
{
    std::vector<limit> limits;
    for (const std::string& text : given.limits.values) {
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

double confidence_of(const compare_arguments& given)
{
    const std::string text = given.confidence.text().value_or("95");
    const double percent = percent_in(text).value_or(0);
    if (percent < 50 || percent > 99.99) {
        throw usage_error("--confidence takes a percentage from 50 to 99.99, not " +
                          in_quotes(text));
    }
    return percent;
}

std::vector<detail::event_group> events_of(const compare_arguments& given,
                                           const std::optional<side>& baseline,
                                           const std::vector<limit>& limits)
{
    std::vector<std::string> lists = given.events.values;
    if (lists.empty() && baseline) {
        for (const quantity& each : baseline->quantities) {
            lists.push_back(each.event);
        }
        std::erase(lists, "");
    }
    std::vector<detail::event_group> groups = measure::parse_event_lists(
        lists.empty() ? std::vector<std::string>{"instructions,cycles,task-clock"} : lists);

    for (const limit& each : limits) {
        const bool is_listed = std::any_of(groups.begin(), groups.end(), [&](const auto& group) {
            return std::any_of(group.events.begin(), group.events.end(), [&](const auto& event) {
                return each.covers({event.label, event.text});
            });
        });
        if (!is_listed && fold(each.event) != elapsed_name) {
            groups.push_back({{detail::parse_event(each.event)}});
        }
    }
    return groups;
}

void check_commands(const compare_arguments& given)
{
    const std::size_t commands = given.commands.values.size();
    const bool only_saves = commands == 1 && given.save.is_given() && !given.baseline.is_given();
    if (only_saves && given.limits.is_given()) {
        throw usage_error("--fail-above needs an old command or --baseline");
    }
    if (!only_saves && commands != (given.baseline.is_given() ? 1U : 2U)) {
        throw usage_error("give two commands, each in quotes, or one with --baseline or --save; "
                          "see 'chainpmu compare -h'");
    }
}

// The baseline is not among the inputs, since saving over it is how it is kept up to date.
std::vector<std::string> inputs_of_commands(const compare_arguments& given)
{
    std::vector<std::string> words;
    for (const std::string& command : given.commands.values) {
        const std::vector<std::string> program = split_command(command);
        words.insert(words.end(), program.begin() + 1, program.end());
    }
    return inputs_of(given, words);
}

int run(const compare_arguments& given)
{
    check_commands(given);
    measure::choose_tables(given.tables);
    const std::vector<limit> limits = limits_of(given);
    const double confidence = confidence_of(given);
    std::optional<side> baseline;
    if (const std::optional<std::string> file = given.baseline.text()) {
        baseline = read_baseline(read_input(*file), *file);
    }

    const trial_plan plan{
        given.commands.values,
        events_of(given, baseline, limits),
        choose_place(measure::listed_cpus(given.cpus), baseline ? baseline->cpu : ""),
        given.runs.number(2, 100'000).value_or(10),
        given.warmups.number(0, 100'000).value_or(1),
        given.show_output.is_given()};
    std::optional<destination> saved;
    if (given.save.is_given()) {
        saved.emplace(given.save.values.back(), inputs_of_commands(given));
    }
    const trial_result result = run_trial(plan);

    side after = result.sides.back();
    side before = baseline.value_or(result.sides.front());
    if (given.json.is_given() || given.markdown.is_given()) {
        before.command = before.program();
        after.command = after.program();
    }
    if (baseline) {
        before.command += " (from " + given.baseline.values.back() + ')';
    } else if (result.sides.size() == 1) {
        before.command = "none";
        for (quantity& each : before.quantities) {
            each.counted.reset();
        }
    }
    outcome compared{before.command,
                     after.command,
                     name_cpus(plan.place.cpus) + " (" + plan.place.cpu + ')',
                     plan.runs,
                     confidence,
                     {},
                     measure::texts_of(result.notes)};
    if (!baseline && result.sides.size() == 1) {
        compared.notes.push_back("to compare with these counts, give --baseline " +
                                 in_quotes(given.save.values.back()));
    }
    judge(compared, before, after, limits);

    print(given.json.is_given()       ? as_json(compared)
          : given.markdown.is_given() ? as_markdown(compared)
                                      : as_text(compared));
    const int status = enforce(compared, limits);
    // A regression must not become the next run's baseline.
    if (saved && status == exit_success) {
        saved->write(baseline_text(result.sides.back()));
    } else if (saved) {
        complain("no baseline was saved, since a limit was not kept");
    }
    return status;
}

} // namespace

command subcommand()
{
    return {.name = "compare",
            .summary = "Say whether a change made a program slower",
            .examples =
                {{"chainpmu compare './old input' './new input'", "run both in turns"},
                 {"chainpmu compare --save base.json ./program", "keep a baseline"},
                 {"chainpmu compare --baseline base.json --fail-above instructions=2% ./program",
                  "fail a build that needs more instructions"}},
            .run = run};
}

} // namespace chainpmu::cli::compare
