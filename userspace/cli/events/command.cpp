// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "catalogue/saved_files.hpp"
#include "frame/destination.hpp"
#include "frame/output.hpp"
#include "machine/machine.hpp"
#include "measure/options.hpp"
#include "metric_list.hpp"
#include "probe.hpp"
#include "report.hpp"
#include "support/error.hpp"

#include <csignal>

namespace chainpmu::cli::events {
namespace {

// Completion has no way to report a broken table.
std::vector<std::string> names_to_suggest()
{
    try {
        return event_names();
    } catch (const std::system_error&) {
        return {};
    }
}

std::vector<std::string> workload_names()
{
    return probe_plan{.workloads = built_in_workloads(), .program = {}}.workload_names();
}

option pattern_option(arguments* owner)
{
    return owner->add("PATTERN", "", "Parts of names or shell patterns, between commas",
                      {.suggest = names_to_suggest});
}

option siblings_flag(arguments* owner)
{
    return owner->add_flag("--siblings", "Also what only the vendor's other models list");
}

struct list_arguments : arguments {
    option pattern = pattern_option(this);
    option cpu = cpu_option(this);
    option siblings = siblings_flag(this);
    option tables = measure::tables_option(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

struct show_arguments : arguments {
    option name = add("NAME", "", "A name, or a number such as 0xc2",
                      {.required = true, .suggest = names_to_suggest});
    option cpu = cpu_option(this);
    option tables = measure::tables_option(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

struct diff_arguments : arguments {
    option first = add("FIRST_CPU", "", "A MIDR such as 0x410fd034, or such as AuthenticAMD-23-31",
                       {.required = true});
    option second = add("SECOND_CPU", "", "Likewise", {.required = true});
    option tables = measure::tables_option(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

struct probe_arguments : arguments {
    option pattern = pattern_option(this);
    option range = add("--range", "FIRST-LAST", "Raw numbers instead of the listed events",
                       {.excludes = {&siblings}});
    option siblings = siblings_flag(this);
    option workloads = add("-w,--workload", "NAMES", "Only some of " + join(workload_names(), ", "),
                           {.repeats = true, .suggest = workload_names});
    option kernel = add_flag("--kernel", "Count in the kernel too");
    option save = add("-o,--save", "FILE", "Save the result as a table for --tables");
    option tables = measure::tables_option(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

// The CPU that is given, or else this machine's.
selection chosen_cpu(const option& cpu, const option& tables)
{
    measure::choose_tables(tables);
    if (cpu.is_given()) {
        return {{measure::catalogue_of(cpu.values.back())}};
    }
    return {catalogue::of_this_machine(), generic_events()};
}

void mention_missing_tables(const selection& from)
{
    for (const catalogue& model : from.models) {
        if (model.table().empty()) {
            complain("note: " + missing_table(model));
        }
    }
}

int list(const list_arguments& given)
{
    const selection from = chosen_cpu(given.cpu, given.tables);
    const event_rows events =
        matching(from, given.pattern.text().value_or(""), given.siblings.is_given());

    if (given.json.is_given()) {
        print(list_as_json(from, events));
    } else {
        print(given.csv.is_given() ? list_as_csv(events) : list_as_text(from, events));
    }
    mention_missing_tables(from);
    return exit_success;
}

int show(const show_arguments& given)
{
    const selection from = chosen_cpu(given.cpu, given.tables);
    const event_rows events = named(from, given.name.values.front());

    if (given.json.is_given()) {
        print(show_as_json(events));
    } else {
        print(given.csv.is_given() ? list_as_csv(events) : show_as_text(from, events));
    }
    return exit_success;
}

int diff(const diff_arguments& given)
{
    measure::choose_tables(given.tables);
    const comparison lists(measure::catalogue_of(given.first.values.front()),
                           measure::catalogue_of(given.second.values.front()));
    if (detail::model_named(lists.first.cpu()).is_arm() !=
        detail::model_named(lists.second.cpu()).is_arm()) {
        throw usage_error("the event numbers of arm64 and x86 have nothing in common to compare");
    }
    for (const catalogue& model : {lists.first, lists.second}) {
        if (model.table().empty()) {
            throw exit_error(exit_failure, "cannot compare: " + missing_table(model));
        }
    }

    if (given.json.is_given()) {
        print(diff_as_json(lists));
    } else {
        print(given.csv.is_given() ? diff_as_csv(lists) : diff_as_text(lists));
    }
    return exit_success;
}

probe_plan plan_of(const probe_arguments& given)
{
    probe_plan plan{.workloads = {}, .program = given.program, .kernel = given.kernel.is_given()};
    if (!plan.program.empty()) {
        if (given.workloads.is_given()) {
            throw usage_error("give either --workload or a command");
        }
        return plan;
    }

    const std::vector<std::string> known = workload_names();
    const std::vector<std::string> wanted =
        given.workloads.is_given() ? split(fold(join(given.workloads.values, ",")), ',') : known;
    for (const std::string& name : wanted.empty() ? std::vector<std::string>{""} : wanted) {
        if (std::count(known.begin(), known.end(), name) == 0) {
            throw usage_error("there is no workload " + in_quotes(name) + ": choose from " +
                              join(known, ", "));
        }
    }
    std::copy_if(built_in_workloads().begin(), built_in_workloads().end(),
                 std::back_inserter(plan.workloads), [&](const workload& each) {
                     return std::count(wanted.begin(), wanted.end(), each.name) > 0;
                 });
    return plan;
}

void save(const event_rows& events, const std::string& file, destination& saved)
{
    std::map<std::string, std::vector<catalogue_entry>> by_cpu;
    for (const model_event& event : events) {
        // A number can be counted without any table, so only a finding is worth an entry.
        if (event.entry.origin != event_origin::number ||
            event.entry.probed == probe_result::counting) {
            by_cpu[event.model->cpu()].push_back(event.entry);
        }
    }
    saved.write(detail::saved_table_text(by_cpu, file));
    complain("saved " + in_quotes(file));
}

int run_probe(const probe_arguments& given)
{
    const probe_plan plan = plan_of(given);
    const std::optional<std::string> pattern = given.pattern.text();
    const std::optional<std::string> ranges = given.range.text();
    if (pattern && (ranges || pattern->find('/') != std::string::npos)) {
        throw usage_error(in_quotes(*pattern) +
                          (ranges ? " cannot go with --range" : " is no event") +
                          "; a command goes after '--'");
    }
    if (given.save.text() == "") {
        throw usage_error("--save needs a file");
    }
    const std::string file = detail::saved_table_file(given.save.text().value_or(""));
    std::optional<destination> saved;
    if (given.save.is_given()) {
        saved.emplace(file, inputs_of(given));
    }

    measure::choose_tables(given.tables);
    const selection from{catalogue::of_this_machine()};
    if (from.models.empty()) {
        throw exit_error(exit_failure, "cannot tell which CPU this is: /sys has no MIDR, and "
                                       "/proc/cpuinfo no x86 model");
    }
    event_rows events = ranges ? numbered(from, *ranges)
                               : matching(from, pattern.value_or(""), given.siblings.is_given());
    const bool finished = probe(events, plan);

    // The table is saved before the report is printed, since a closed pipe would end this program.
    // A failure to save is thrown only afterwards, so that it does not lose the report.
    std::exception_ptr failure;
    try {
        if (saved && finished) {
            save(events, file, *saved);
        }
    } catch (const std::system_error&) {
        failure = std::current_exception();
    }

    const std::vector<std::string> workloads = plan.workload_names();
    if (given.json.is_given()) {
        print(probe_as_json(from, events, workloads));
    } else {
        print(given.csv.is_given() ? probe_as_csv(events, workloads)
                                   : probe_as_text(from, events, workloads));
    }

    if (failure) {
        std::rethrow_exception(failure);
    }
    if (!finished) {
        throw exit_error(exit_after_signal(SIGINT),
                         saved ? "interrupted, so nothing is saved" : "interrupted");
    }
    return exit_success;
}

command list_command()
{
    return {.name = "list",
            .summary = "List a CPU's events",
            .examples = {{"chainpmu events list tlb", "this machine's TLB events"},
                         {"chainpmu events list --cpu 0x410fd0b0 'l2d_*' --csv",
                          "those of a Cortex-A76's L2 cache, for a spreadsheet"}},
            .run = list};
}

command show_command()
{
    return {.name = "show",
            .summary = "Show an event's meaning, its encoding and how perf spells it",
            .examples = {{"chainpmu events show inst_retired", "on each of this machine's cores"},
                         {"chainpmu events show --cpu AuthenticAMD-23-31 --json "
                          "ls_pref_instr_disp.prefetch_nta",
                          "on Zen 2, for a script"}},
            .run = show};
}

command diff_command()
{
    return {.name = "diff",
            .summary = "Show what two models' lists disagree on",
            .examples = {{"chainpmu events diff 0x410fd030 0x410fd090", "Cortex-A53 and A73"},
                         {"chainpmu events diff AuthenticAMD-23-11 AuthenticAMD-23-31",
                          "Zen 1 and Zen 2"}},
            .run = diff};
}

command probe_command()
{
    return {.name = "probe",
            .summary = "Count each event, and say whether it is counting, silent or refused",
            .takes_program = true,
            .examples = {{"chainpmu events probe", "check every listed event"},
                         {"chainpmu events probe --range 0xc0-0x1ff --save found.json",
                          "look for events that no list has"},
                         {"chainpmu events probe crypto -- sha256sum /bin/sh",
                          "under a command, which runs once for every few events"}},
            .run = run_probe};
}

} // namespace

command subcommand()
{
    return {.name = "events",
            .summary = "List, show, compare and probe the events of a CPU, and list its metrics",
            .examples = {{"chainpmu events list cache", "find an event"},
                         {"chainpmu events probe", "see which events really count"}},
            .subcommands = {list_command(), show_command(), diff_command(), probe_command(),
                            metrics_command()}};
}

} // namespace chainpmu::cli::events
