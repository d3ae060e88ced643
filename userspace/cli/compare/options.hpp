// SPDX-License-Identifier: MIT
// The command line of compare, and what its values mean. Bad ones throw usage_error.
#pragma once

#include "invocation.hpp"
#include "measure/options.hpp"
#include "resolve/resolver.hpp"
#include "sequence.hpp"

namespace chainpmu::cli::compare {

struct compare_arguments : arguments {
    option commands = add("COMMAND", "", "The old command and then each new one, each in quotes",
                          {.repeats = true});
    option names =
        add("-n,--name", "NAME", "What to call a command; once for each", {.repeats = true});
    option events =
        add("-e,--event", "EVENTS", "Events, instead of instructions, cycles and task-clock",
            {.repeats = true, .suggest = event_names});
    option runs =
        add("-r,--runs", "N", "Count N runs of each (10), and more if a limit needs them");
    option most_runs = add("--max-runs", "N", "Stop at N runs of each (500)");
    option warmups = add("-w,--warmup", "N", "Run each N times first (1)");
    option prepare = add("--prepare", "SCRIPT",
                         "Have the shell run this before each run, uncounted", {.repeats = true});
    option input = add("--input", "FILE", "Give each run FILE, or - for ours, as standard input",
                       {.is_input = true});
    option statuses = add("--expect-status", "N", "Take this exit status for success, and not 0",
                          {.repeats = true});
    option cpus = add("-C,--cpu", "CPUS", "Run on these CPUs, instead of the fastest type of core",
                      {.repeats = true});
    option confidence = add("--confidence", "PERCENT", "Of the intervals (95)");
    option limits =
        add("--fail-above", "LIMIT", "Exit with 1 after a greater rise, as in instructions=2%",
            {.repeats = true});
    option save =
        add("--save", "FILE", "Keep the last command's counts as a baseline, or each named one's");
    option later_limits =
        add("--precise-for", "LIMIT", "Run until the baseline will do for this limit",
            {.repeats = true, .needs = &save});
    option baseline = add("--baseline", "FILE", "Take the old counts from FILE");
    option show_output = add_flag("--show-output", "Pass the commands' output to standard error");
    option tables = measure::tables_option(this);
    option json = json_flag(this);
    option markdown = add_flag("--markdown", "Print Markdown", {.excludes = {&json}});
    option json_file = add("--export-json", "FILE", "Write JSON to FILE too");
    option markdown_file = add("--export-markdown", "FILE", "Write Markdown to FILE too");
};

std::vector<invocation> commands_of(const compare_arguments& given);
// One for each command. They are all empty, or none is.
std::vector<std::string> names_of(const compare_arguments& given);
// Without its baseline.
gate gate_of(const compare_arguments& given);
run_budget budget_of(const compare_arguments& given);
// Those of -e, or else of the baseline, and any other that a limit names.
std::vector<detail::event_group> events_of(const compare_arguments& given, const gate& rules,
                                           const run_budget& budget);

} // namespace chainpmu::cli::compare
