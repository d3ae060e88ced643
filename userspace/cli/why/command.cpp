// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/destination.hpp"
#include "frame/input.hpp"
#include "frame/output.hpp"
#include "frame/shell_words.hpp"
#include "measure/metric_plan.hpp"
#include "measure/options.hpp"
#include "perf_counts.hpp"
#include "report.hpp"
#include "saved_counts.hpp"
#include "support/sysfs.hpp"

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

struct why_arguments : arguments {
    option pids = add("-p,--pid", "PIDS", "Explain these running processes",
                      {.repeats = true, .excludes = {&rerun}});
    option timeout = measure::timeout_option(this);
    option rerun = measure::rerun_flag(this);
    option all = add_flag("--all", "Count and show every metric of the core");
    option save = add("--save", "FILE", "Keep the counts, for --from");
    option from = add("--from", "FILE", "Explain the counts of --save or of 'perf stat -x,'",
                      {.excludes = {&pids, &timeout, &rerun, &save}});
    option cpu = add("--cpu", "MIDR", "The core that perf's counts are from");
    option pmu = add("--pmu", "NAME", "Which of the PMUs in perf's counts is that core's");
    option slots = add("--slots", "N", "That core's caps/slots, if it is not known");
    option metric_files = measure::metrics_file_option(this);
    option tables = measure::tables_option(this);
    option json = json_flag(this);
};

void explain(const observation& seen, const why_arguments& given)
{
    std::vector<analysis> cores;
    cores.reserve(seen.cores.size());
    for (const core_counts& each : seen.cores) {
        cores.push_back(analyse({each.core, measure::metric_files(given.metric_files)}, each));
    }
    print(given.json.is_given() ? as_json(seen, cores) : screen(seen, cores, given.all.is_given()));
    flush();
}

observation read_counts(const why_arguments& given)
{
    const std::string file = given.from.values.back();
    const std::string text = read_input(file);
    const std::optional<std::string> cpu = given.cpu.text();
    const std::uint64_t slots = given.slots.number(1, 255).value_or(0);

    if (trim(text, "\xef\xbb\xbf \t\r\n").starts_with('{')) {
        observation seen = read_saved(text, file);
        if (cpu || given.pmu.is_given()) {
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
    measure::catalogue_of(*cpu);
    return read_perf_counts(text, file, metrics::core::named(*cpu, slots),
                            given.pmu.text().value_or(""));
}

measure::metric_plan plan_for(const why_arguments& given)
{
    std::vector tables =
        metrics::metric_table::of_this_machine(measure::metric_files(given.metric_files));
    std::vector<std::vector<metrics::metric>> chosen;
    chosen.reserve(tables.size());
    for (const metrics::metric_table& table : tables) {
        chosen.push_back(given.all.is_given() ? table.all() : metrics_to_count(table));
    }
    if (chosen.front().empty()) {
        const metrics::core& core = tables.front().core();
        throw std::runtime_error(
            "there are no metrics for " + core.model.full_id() + ": " +
            (core.model.is_arm()
                 ? "run 'make install', or name their folder in CHAINPMU_METRICS"
                 : "count on an arm64 machine, and bring the counts here with --from"));
    }
    return {std::move(tables), std::move(chosen)};
}

// The events that this core lacks, with the reasons. Saved with the counts, they let another
// machine give the same reasons for absent metrics.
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

observation observe(const measure::metric_plan& plan, measure::runner& runner, bool rerun)
{
    const measure::summary all = measure::summarise({plan.count(runner, rerun)}, true);
    if (std::none_of(all.rows.begin(), all.rows.end(), [](const measure::row& each) {
            return each.status == measure::status::counted;
        })) {
        throw std::runtime_error("nothing could be counted: " + all.rows.front().notes_text());
    }

    const measure::scope& scope = runner.scope();
    observation seen{scope.subject(), scope.is_program()
                                          ? "-- " + quote_command(scope.program)
                                          : "-p " + std::to_string(scope.processes.front())};
    // Notes on events that are missing are left out: each absent metric gives its own reason.
    bool some_never_ran = false;
    for (const auto& [what, text] : runner.journal().notes) {
        some_never_ran |= what == measure::note::kind::never_ran;
        if (what == measure::note::kind::caveat || what == measure::note::kind::general) {
            seen.notes.push_back(text);
        }
    }
    if (some_never_ran) {
        seen.notes.push_back("some events never got a counter, so this is not the whole picture: " +
                             std::string(!scope.is_program() ? "watch for longer"
                                         : rerun             ? "stop the other profiler"
                                                             : "add --rerun"));
    }
    if (!measure::may_count_kernel()) {
        seen.notes.emplace_back(measure::user_mode_note);
    }
    if (runner.status() != exit_success && !runner.was_interrupted()) {
        seen.notes.push_back("the command failed, with status " + std::to_string(runner.status()));
    }

    for (const measure::part_name& part : measure::parts_in(all)) {
        const metrics::metric_table& table = plan.tables()[plan.type_of(part)];
        const std::vector<int>& cpus = table.core().events.cpus();
        seen.cores.push_back(
            {table.core(), name_cpus({cpus.begin(), cpus.end()}), plan.counts_of(all, part)});
        seen.cores.back().counts.groups.push_back(events_lacking(table));
    }
    return seen;
}

observation without_arguments(observation seen, const measure::scope& scope)
{
    seen.subject = scope.shared_subject();
    if (scope.is_program() && scope.program.size() > 1) {
        seen.target = "-- " + quote_command({scope.program.front(), "ARGUMENTS"});
    }
    return seen;
}

int run(const why_arguments& given)
{
    measure::choose_tables(given.tables);
    if (given.from.is_given()) {
        if (!given.program.empty()) {
            throw usage_error("give either --from or a command");
        }
        explain(read_counts(given), given);
        return exit_success;
    }
    for (const option* each : {&given.cpu, &given.pmu, &given.slots}) {
        if (each->is_given()) {
            throw usage_error(each->name() + " describes counts from elsewhere: add --from");
        }
    }
    if (given.program.empty() && !given.pids.is_given()) {
        throw usage_error(
            "nothing to explain: give a command, -p or --from; see 'chainpmu why -h'");
    }

    measure::scope scope{.program = given.program, .processes = measure::listed_tasks(given.pids)};
    const measure::metric_plan plan = plan_for(given);
    scope.by_core_type = plan.is_mixed();
    std::optional<destination> saved;
    if (given.save.is_given()) {
        saved.emplace(given.save.values.back(), inputs_of(given));
    }
    measure::runner runner(scope, {.output = given.json.is_given() ? STDERR_FILENO : STDOUT_FILENO,
                                   .timeout = measure::milliseconds_of(given.timeout)});

    const observation seen = observe(plan, runner, given.rerun.is_given());
    const observation shared = without_arguments(seen, scope);
    if (saved) {
        saved->write(saved_text(shared));
    }
    explain(given.json.is_given() ? shared : seen, given);
    return runner.conclude();
}

} // namespace

command subcommand()
{
    return {.name = "why",
            .summary = "Say where a program's cycles go, and what to look at next",
            .takes_program = true,
            .examples = {{"chainpmu why ./program", "run it, and explain"},
                         {"chainpmu why -p 1234 --timeout 5000 --save counts.json",
                          "watch a process for five seconds, and keep the counts"},
                         {"chainpmu why --from perf.csv --cpu 0x414fd0b0",
                          "explain perf's counts from a Cortex-A76"}},
            .run = run};
}

} // namespace chainpmu::cli::why
