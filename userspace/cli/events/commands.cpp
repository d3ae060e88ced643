// SPDX-License-Identifier: MIT
#include "commands.hpp"

#include "frame/output.hpp"
#include "metric_list.hpp"
#include "probe.hpp"
#include "report.hpp"
#include "support/error.hpp"

#include <unistd.h>

#include <csignal>

namespace chainpmu::cli {
namespace {

// --cpu, or else this machine.
selection chosen_cpu(const arguments& given)
{
    choose_tables(given);
    if (const std::optional<std::string> cpu = given.text("--cpu")) {
        return {{catalogue_of(*cpu)}};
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

int list(const arguments& given)
{
    const selection from = chosen_cpu(given);
    const event_rows events =
        matching(from, given.text("PATTERN").value_or(""), given.has("--siblings"));

    if (given.has("--json")) {
        print(list_as_json(from, events));
    } else {
        print(given.has("--csv") ? list_as_csv(events) : list_as_text(from, events));
    }
    mention_missing_tables(from);
    return exit_success;
}

int show(const arguments& given)
{
    const selection from = chosen_cpu(given);
    const event_rows events = named(from, given.all("NAME").front());

    if (given.has("--json")) {
        print(show_as_json(events));
    } else {
        print(given.has("--csv") ? list_as_csv(events) : show_as_text(from, events));
    }
    return exit_success;
}

int diff(const arguments& given)
{
    choose_tables(given);
    const comparison lists(catalogue_of(given.all("FIRST_CPU").front()),
                           catalogue_of(given.all("SECOND_CPU").front()));
    if (lists.first.cpu().starts_with("0x") != lists.second.cpu().starts_with("0x")) {
        throw usage_error("the event numbers of arm64 and x86 have nothing in common to compare");
    }
    for (const catalogue& model : {lists.first, lists.second}) {
        if (model.table().empty()) {
            throw exit_error(exit_failure, "cannot compare: " + missing_table(model));
        }
    }

    if (given.has("--json")) {
        print(diff_as_json(lists));
    } else {
        print(given.has("--csv") ? diff_as_csv(lists) : diff_as_text(lists));
    }
    return exit_success;
}

std::vector<std::string> workload_names()
{
    return probe_plan{.workloads = built_in_workloads(), .program = {}}.workload_names();
}

probe_plan plan_of(const arguments& given)
{
    probe_plan plan{.workloads = {}, .program = given.program, .kernel = given.has("--kernel")};
    if (!plan.program.empty()) {
        if (given.has("--workload")) {
            throw usage_error("give either --workload or a command");
        }
        return plan;
    }

    const std::vector<std::string> known = workload_names();
    const std::vector<std::string> wanted =
        given.has("--workload") ? split(fold(join(given.all("--workload"), ",")), ',') : known;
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

// Before a probe that may take minutes.
void check_destination(const std::filesystem::path& destination)
{
    if (destination.empty()) {
        throw usage_error("--save needs a file");
    }
    std::error_code missing;
    const std::filesystem::path folder =
        is_directory(destination, missing) ? destination : absolute(destination).parent_path() / "";
    if (access(folder.c_str(), W_OK) != 0) {
        fail_in_call(errno, "cannot save in " + in_quotes(folder.string()));
    }
}

void save(const std::string& destination, const event_rows& events)
{
    std::map<std::string, std::vector<catalogue_entry>> by_cpu;
    for (const model_event& event : events) {
        // A number can be counted without any table, so only a finding is worth an entry.
        if (event.entry.origin != event_origin::number ||
            event.entry.probed == probe_result::counting) {
            by_cpu[event.model->cpu()].push_back(event.entry);
        }
    }
    complain("saved " + in_quotes(save_event_table(destination, by_cpu).string()));
}

int run_probe(const arguments& given)
{
    const probe_plan plan = plan_of(given);
    const std::optional<std::string> pattern = given.text("PATTERN");
    const std::optional<std::string> ranges = given.text("--range");
    const std::optional<std::string> destination = given.text("--save");
    if (pattern && (ranges || pattern->find('/') != std::string::npos)) {
        throw usage_error(in_quotes(*pattern) +
                          (ranges ? " cannot go with --range" : " is no event") +
                          "; a command goes after '--'");
    }
    if (destination) {
        check_destination(*destination);
    }

    choose_tables(given);
    const selection from{catalogue::of_this_machine()};
    if (from.models.empty()) {
        throw exit_error(exit_failure, "cannot tell which CPU this is: /sys has no MIDR, and "
                                       "/proc/cpuinfo no x86 model");
    }
    event_rows events = ranges ? numbered(from, *ranges)
                               : matching(from, pattern.value_or(""), given.has("--siblings"));
    const bool finished = probe(events, plan);

    // First, since a reader that closes the pipe would end the program. A failure must not lose
    // the report.
    std::exception_ptr failure;
    try {
        if (destination && finished) {
            save(*destination, events);
        }
    } catch (const std::system_error&) {
        failure = std::current_exception();
    }

    const std::vector<std::string> workloads = plan.workload_names();
    if (given.has("--json")) {
        print(probe_as_json(from, events, workloads));
    } else {
        print(given.has("--csv") ? probe_as_csv(events, workloads)
                                 : probe_as_text(from, events, workloads));
    }

    if (failure) {
        std::rethrow_exception(failure);
    }
    if (!finished) {
        throw exit_error(exit_after_signal(SIGINT),
                         destination ? "interrupted, so nothing is saved" : "interrupted");
    }
    return exit_success;
}

// Completion has no way to report a broken table.
std::vector<std::string> names_to_suggest()
{
    try {
        return event_names();
    } catch (const std::system_error&) {
        return {};
    }
}

option cpu_option()
{
    return {.names = "--cpu",
            .value = "ID",
            .help = "Another CPU: a MIDR such as 0x410fd034, or such as AuthenticAMD-23-31"};
}

option pattern_option()
{
    return {.names = "PATTERN",
            .help = "Parts of names or shell patterns, between commas",
            .suggest = names_to_suggest};
}

option siblings_option()
{
    return {.names = "--siblings", .help = "Also what only the vendor's other models list"};
}

command list_command()
{
    return {.name = "list",
            .summary = "List a CPU's events",
            .options = {pattern_option(), cpu_option(), siblings_option(), tables_option(),
                        json_option(), csv_option()},
            .examples = {{"chainpmu events list tlb", "this machine's TLB events"},
                         {"chainpmu events list --cpu 0x410fd0b0 'l2d_*' --csv",
                          "those of a Cortex-A76's L2 cache, for a spreadsheet"}},
            .run = list};
}

command show_command()
{
    return {.name = "show",
            .summary = "Show an event's meaning, its encoding and how perf spells it",
            .options = {{.names = "NAME",
                         .help = "A name, or a number such as 0xc2",
                         .required = true,
                         .suggest = names_to_suggest},
                        cpu_option(),
                        tables_option(),
                        json_option(),
                        csv_option()},
            .examples = {{"chainpmu events show inst_retired", "on each of this machine's cores"},
                         {"chainpmu events show --cpu AuthenticAMD-23-31 --json "
                          "ls_pref_instr_disp.prefetch_nta",
                          "on Zen 2, for a script"}},
            .run = show};
}

command metrics_command()
{
    return {.name = "metrics",
            .summary = "List the ratios that 'stat -M' and 'why' can work out",
            .options = {{.names = "PATTERN", .help = "A metric, a group, or a part of their names"},
                        {.names = "-v,--verbose", .help = "Show each formula and its reasoning"},
                        cpu_option(),
                        tables_option(),
                        metrics_file_option(),
                        json_option(),
                        csv_option()},
            .examples = {{"chainpmu events metrics", "those of this machine's cores"},
                         {"chainpmu events metrics --cpu 0x410fd034 -v Stalls",
                          "how a Cortex-A53's stalls are worked out"}},
            .run = list_metrics};
}

command diff_command()
{
    return {.name = "diff",
            .summary = "Show what two models' lists disagree on",
            .options = {{.names = "FIRST_CPU",
                         .help = "A MIDR such as 0x410fd034, or such as AuthenticAMD-23-31",
                         .required = true},
                        {.names = "SECOND_CPU", .help = "Likewise", .required = true},
                        tables_option(),
                        json_option(),
                        csv_option()},
            .examples = {{"chainpmu events diff 0x410fd030 0x410fd090", "Cortex-A53 and A73"},
                         {"chainpmu events diff AuthenticAMD-23-11 AuthenticAMD-23-31",
                          "Zen 1 and Zen 2"}},
            .run = diff};
}

command probe_command()
{
    return {.name = "probe",
            .summary = "Count each event, and say whether it is counting, silent or refused",
            .options = {pattern_option(),
                        {.names = "--range",
                         .value = "FIRST-LAST",
                         .help = "Raw numbers instead of the listed events",
                         .excludes = {"--siblings"}},
                        siblings_option(),
                        {.names = "-w,--workload",
                         .value = "NAMES",
                         .help = "Only some of " + join(workload_names(), ", "),
                         .repeats = true,
                         .suggest = workload_names},
                        {.names = "--kernel", .help = "Count in the kernel too"},
                        {.names = "-o,--save",
                         .value = "FILE",
                         .help = "Save the result as a table for --tables"},
                        tables_option(),
                        json_option(),
                        csv_option()},
            .takes_program = true,
            .examples = {{"chainpmu events probe", "check every listed event"},
                         {"chainpmu events probe --range 0xc0-0x1ff --save found.json",
                          "look for events that no list has"},
                         {"chainpmu events probe crypto -- sha256sum /bin/sh",
                          "under a command, which runs once for every few events"}},
            .run = run_probe};
}

} // namespace

std::vector<command> event_commands()
{
    return {{.name = "events",
             .summary = "List, show, compare and probe the events of a CPU, and list its metrics",
             .examples = {{"chainpmu events list cache", "find an event"},
                          {"chainpmu events probe", "see which events really count"}},
             .subcommands = {list_command(), show_command(), diff_command(), probe_command(),
                             metrics_command()}}};
}

} // namespace chainpmu::cli
