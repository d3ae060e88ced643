// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/destination.hpp"
#include "frame/input.hpp"
#include "frame/output.hpp"
#include "live_run.hpp"
#include "measure/options.hpp"
#include "perf_command.hpp"
#include "perf_counts.hpp"
#include "perf_lines.hpp"
#include "report.hpp"
#include "saved_counts.hpp"
#include "support/sysfs.hpp"

namespace chainpmu::cli::why {
namespace {

struct why_arguments : arguments {
    option where = add_flag("--where", "Then sample the cause, and name the functions with most");
    option pids = add("-p,--pid", "PIDS", "Explain these running processes",
                      {.repeats = true, .excludes = {&rerun}});
    option all_cpus =
        add_flag("-a,--all-cpus", "Explain the whole machine", {.excludes = {&pids, &rerun}});
    option timeout = measure::timeout_option(this);
    option rerun = measure::rerun_flag(this);
    option all = add_flag("--all", "Count and show every metric of the core");
    option save = add("--save", "FILE", "Keep the counts, for --from");
    option from = add("--from", "FILE", "Explain the counts of --save, or what 'perf stat' printed",
                      {.excludes = {&where, &pids, &all_cpus, &timeout, &rerun, &save}});
    option perf_command = add_flag(
        "--perf-command", "Print the 'perf stat' line that counts what --from needs",
        {.excludes = {&where, &pids, &all_cpus, &timeout, &rerun, &save, &from, &pmu, &json},
         .needs = &cpu});
    option cpu = add("--cpu", "CORE", "The core of perf's counts: a name, a part number or a MIDR");
    option pmu = add("--pmu", "NAME", "Explain only this one of the PMUs in perf's counts");
    option slots = add("--slots", "N", "That core's caps/slots, if it is not known");
    option metric_files = measure::metrics_file_option(this);
    option tables = measure::tables_option(this);
    option json = json_flag(this);
};

void show(const observation& seen, const explanation& whole, const why_arguments& given)
{
    print(given.json.is_given() ? as_json(seen, whole) : screen(seen, whole, given.all.is_given()));
    flush();
}

perf_hints hints_in(const why_arguments& given)
{
    if (const std::optional<std::string> cpu = given.cpu.text()) {
        measure::catalogue_of(*cpu);
    }
    return {given.cpu.text().value_or(""), given.pmu.text().value_or(""),
            given.slots.number(1, 255).value_or(0)};
}

int print_perf_command(const why_arguments& given)
{
    const perf_hints hints = hints_in(given);
    const metrics::metric_table table(metrics::core::named(hints.cpu, hints.slots),
                                      measure::metric_files(given.metric_files));
    if (!table.core().model.is_arm()) {
        throw usage_error(in_quotes(hints.cpu) + " is no Arm core: name one, such as cortex-a76");
    }
    print(perf_command(table, given.all.is_given(), given.program) + '\n');
    flush();
    print(std::string("# On big.LITTLE, put 'taskset -c' and that core's CPUs before it. Then:\n"
                      "# chainpmu why --from ") +
              perf_command_file + " --cpu " + cpu_argument(table.core().model) + '\n',
          stderr);
    return exit_success;
}

int explain_saved(const std::string& text, const std::string& file, const why_arguments& given)
{
    observation seen = read_saved(text, file);
    if (given.cpu.is_given() || given.pmu.is_given()) {
        throw usage_error(in_quotes(file) + " names its own cores: leave out --cpu and --pmu");
    }
    for (core_counts& each : seen.cores) {
        each.core.slots = given.slots.number(1, 255).value_or(each.core.slots);
    }
    show(seen, explain(seen, measure::metric_files(given.metric_files)), given);
    return exit_success;
}

int explain_file(const why_arguments& given)
{
    if (!given.program.empty()) {
        throw usage_error("give either --from or a command");
    }
    const std::string file = given.from.values.back();
    const std::string text = read_input(file);
    if (is_saved_counts(text) && !is_perf_json(text)) {
        return explain_saved(text, file, given);
    }

    const observation seen = read_perf_counts(text, file, hints_in(given));
    explanation whole = explain(seen, measure::metric_files(given.metric_files));
    for (const analysis& core : whole.cores) {
        if (whole.matters(core) && core.lacks_counts && core.seen->core.model.is_arm()) {
            whole.notes.insert(whole.notes.begin(),
                               "more events would tell more: 'chainpmu why --perf-command --cpu " +
                                   cpu_argument(core.seen->core.model) + "' prints perf's line");
        }
    }
    show(seen, whole, given);
    return exit_success;
}

measure::scope scope_in(const why_arguments& given)
{
    for (const option* each : {&given.cpu, &given.pmu, &given.slots}) {
        if (each->is_given()) {
            throw usage_error(each->name() + " describes counts from elsewhere: add --from");
        }
    }
    if (given.program.empty() && !given.pids.is_given() && !given.all_cpus.is_given()) {
        throw usage_error(
            "nothing to explain: give a command, -p, -a or --from; see 'chainpmu why -h'");
    }
    if (given.program.empty() && given.where.is_given() && !given.timeout.is_given()) {
        throw usage_error("--where watches twice, and must know for how long: add --timeout 5000");
    }
    return {.program = given.program,
            .cpus = given.all_cpus.is_given() ? cpus_that_are("online") : std::set<int>{},
            .all_cpus = given.all_cpus.is_given(),
            .processes = measure::listed_tasks(given.pids)};
}

int explain_live(const why_arguments& given)
{
    const live_request request{.scope = scope_in(given),
                               .metric_files = measure::metric_files(given.metric_files),
                               .timeout = measure::milliseconds_of(given.timeout),
                               .output = given.json.is_given() ? STDERR_FILENO : STDOUT_FILENO,
                               .counts_all_metrics = given.all.is_given(),
                               .reruns = given.rerun.is_given(),
                               .finds_functions = given.where.is_given()};
    std::optional<destination> saved;
    if (given.save.is_given()) {
        saved.emplace(given.save.values.back(), inputs_of(given));
    }

    live_run live(request);
    const observation seen = live.observe();
    const observation shared = without_arguments(seen, request.scope);
    if (saved) {
        saved->write(saved_text(shared));
    }
    explanation whole = explain(seen, request.metric_files);
    if (request.finds_functions) {
        whole.where = live.locate(whole.answer);
    }
    show(given.json.is_given() ? shared : seen, whole, given);
    return live.conclude();
}

int run(const why_arguments& given)
{
    measure::choose_tables(given.tables);
    return given.perf_command.is_given() ? print_perf_command(given)
           : given.from.is_given()       ? explain_file(given)
                                         : explain_live(given);
}

} // namespace

command subcommand()
{
    return {.name = "why",
            .summary = "Say where a program's time and cycles go, and what to do next",
            .takes_program = true,
            .examples = {{"chainpmu why ./program", "run it, and explain"},
                         {"chainpmu why --where ./program", "and name the functions to blame"},
                         {"chainpmu why -p 1234 --timeout 5000 --save counts.json",
                          "watch a process for five seconds, and keep the counts"},
                         {"chainpmu why --from perf.txt --cpu cortex-a76",
                          "explain what perf stat printed on another board"}},
            .run = run};
}

} // namespace chainpmu::cli::why
