// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "events/metric_list.hpp"
#include "events/selection.hpp"
#include "frame/destination.hpp"
#include "frame/input.hpp"
#include "frame/shell_words.hpp"
#include "perf_counts.hpp"
#include "report.hpp"
#include "saved_counts.hpp"
#include "stat/metric_plan.hpp"
#include "support/sysfs.hpp"

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

void explain(const observation& seen, const arguments& given)
{
    std::vector<analysis> cores;
    cores.reserve(seen.cores.size());
    for (const core_counts& each : seen.cores) {
        cores.push_back(analyse({each.core, metric_files(given)}, each));
    }
    print(given.has("--json") ? as_json(seen, cores) : screen(seen, cores, given.has("--all")));
    flush();
}

observation read_counts(const arguments& given)
{
    const std::string file = given.all("--from").back();
    const std::string text = read_input(file);
    const std::optional<std::string> cpu = given.text("--cpu");
    const std::uint64_t slots = given.number("--slots", 1, 255).value_or(0);

    if (trim(text, "\xef\xbb\xbf \t\r\n").starts_with('{')) {
        observation seen = read_saved(text, file);
        if (cpu || given.has("--pmu")) {
            throw usage_error(in_quotes(file) + " names its own cores: leave out --cpu and --pmu");
        }
        for (core_counts& each : seen.cores) {
            each.core.slots = slots != 0 ? slots : each.core.slots;
        }
        return seen;
    }
    if (!cpu) {
        throw usage_error("perf's counts do not say which core they are from: add --cpu with its "
                          "/sys/devices/system/cpu/cpu0/regs/identification/midr_el1");
    }
    catalogue_of(*cpu);
    return read_perf_counts(text, file, metrics::core::named(*cpu, slots),
                            given.text("--pmu").value_or(""));
}

stat::metric_plan plan_for(const arguments& given)
{
    std::vector tables = metrics::metric_table::of_this_machine(metric_files(given));
    std::vector<std::vector<metrics::metric>> chosen;
    chosen.reserve(tables.size());
    for (const metrics::metric_table& table : tables) {
        chosen.push_back(given.has("--all") ? table.all() : metrics_to_count(table));
    }
    if (chosen.front().empty()) {
        const metrics::core& core = tables.front().core();
        throw std::runtime_error(
            "there are no metrics for " + core.full_id() + ": " +
            (core.model.is_arm()
                 ? "run 'make install', or name their folder in CHAINPMU_METRICS"
                 : "count on an arm64 machine, and bring the counts here with --from"));
    }
    return {std::move(tables), std::move(chosen)};
}

// So that another machine can give the same reasons for what is absent.
metrics::count_group events_lacking(const metrics::metric_table& table)
{
    std::set<std::string> names;
    for (const metrics::metric& each : table.all()) {
        names.insert(each.events.begin(), each.events.end());
    }
    metrics::count_group lacking;
    for (const std::string& name : names) {
        if (const std::string objection = table.core().objection_to(name); !objection.empty()) {
            lacking.push_back({.event = name, .missing = objection});
        }
    }
    return lacking;
}

observation observe(const stat::metric_plan& plan, stat::runner& runner, bool rerun)
{
    const stat::summary all = stat::summarise({plan.count(runner, rerun)}, true);
    if (std::none_of(all.rows.begin(), all.rows.end(),
                     [](const stat::row& each) { return each.status == stat::status::counted; })) {
        throw std::runtime_error("nothing could be counted: " + all.rows.front().note);
    }

    const stat::scope& scope = runner.scope();
    observation seen{scope.subject(), "-- " + quote_command(scope.program), runner.notes()};
    if (!scope.is_program()) {
        seen.target = "-p " + std::to_string(scope.processes.front());
    }
    // Each absent metric has its own reason.
    std::erase_if(seen.notes, [&](const std::string& note) {
        return std::any_of(all.rows.begin(), all.rows.end(), [&](const stat::row& each) {
            return each.status != stat::status::counted && note.ends_with(each.note);
        });
    });
    if (std::any_of(all.rows.begin(), all.rows.end(), [](const stat::row& each) {
            return each.status == stat::status::not_counted && each.enabled_ns > 0;
        })) {
        seen.notes.push_back("some events never got a counter, so this is not the whole picture: " +
                             std::string(!scope.is_program() ? "watch for longer"
                                         : rerun             ? "stop the other profiler"
                                                             : "add --rerun"));
    }
    if (all.rows.front().event.modifiers == "u") {
        seen.notes.emplace_back(
            "only user mode was counted, as this user may not count the kernel");
    }
    if (runner.status() != exit_success && !runner.was_interrupted()) {
        seen.notes.push_back("the command failed, with status " + std::to_string(runner.status()));
    }

    for (const stat::part_name& part : stat::parts_in(all)) {
        const metrics::metric_table& table = plan.tables()[plan.type_of(part)];
        const std::vector<int>& cpus = table.core().events.cpus();
        seen.cores.push_back(
            {table.core(), name_cpus({cpus.begin(), cpus.end()}), plan.counts_of(all, part)});
        seen.cores.back().counts.groups.push_back(events_lacking(table));
    }
    return seen;
}

int run(const arguments& given)
{
    choose_tables(given);
    if (given.has("--from")) {
        if (!given.program.empty()) {
            throw usage_error("give either --from or a command");
        }
        explain(read_counts(given), given);
        return exit_success;
    }
    for (const std::string key : {"--cpu", "--pmu", "--slots"}) {
        if (given.has(key)) {
            throw usage_error(key + " describes counts from elsewhere: add --from");
        }
    }
    if (given.program.empty() && !given.has("--pid")) {
        throw usage_error(
            "nothing to explain: give a command, -p or --from; see 'chainpmu why -h'");
    }

    stat::scope scope{.program = given.program, .processes = stat::listed_tasks(given, "--pid")};
    const stat::metric_plan plan = plan_for(given);
    scope.by_core_type = plan.is_mixed();
    std::optional<destination> saved;
    if (given.has("--save")) {
        saved.emplace(given.text("--save"), false);
    }
    stat::runner runner(scope, {.output = given.has("--json") ? STDERR_FILENO : STDOUT_FILENO,
                                .timeout = stat::milliseconds_of(given, "--timeout")});

    const observation seen = observe(plan, runner, given.has("--rerun"));
    if (saved) {
        saved->write(saved_text(seen));
    }
    explain(seen, given);
    return runner.conclude();
}

} // namespace
} // namespace chainpmu::cli::why

namespace chainpmu::cli {

command why_command()
{
    return {.name = "why",
            .summary = "Say where a program's cycles go, and what to look at next",
            .options = {{.names = "-p,--pid",
                         .value = "PIDS",
                         .help = "Explain these running processes",
                         .repeats = true,
                         .excludes = {"--rerun"}},
                        stat::timeout_option(),
                        stat::rerun_option(),
                        {.names = "--all", .help = "Count and show every metric of the core"},
                        {.names = "--save", .value = "FILE", .help = "Keep the counts, for --from"},
                        {.names = "--from",
                         .value = "FILE",
                         .help = "Explain the counts of --save or of 'perf stat -x,'",
                         .excludes = {"--pid", "--timeout", "--rerun", "--save"}},
                        {.names = "--cpu",
                         .value = "MIDR",
                         .help = "The core that perf's counts are from"},
                        {.names = "--pmu",
                         .value = "NAME",
                         .help = "Which of the PMUs in perf's counts is that core's"},
                        {.names = "--slots",
                         .value = "N",
                         .help = "That core's caps/slots, if it is not known"},
                        metrics_file_option(),
                        tables_option(),
                        json_option()},
            .takes_program = true,
            .examples = {{"chainpmu why ./program", "run it, and explain"},
                         {"chainpmu why -p 1234 --timeout 5000 --save counts.json",
                          "watch a process for five seconds, and keep the counts"},
                         {"chainpmu why --from perf.csv --cpu 0x414fd0b0",
                          "explain perf's counts from a Cortex-A76"}},
            .run = why::run};
}

} // namespace chainpmu::cli
