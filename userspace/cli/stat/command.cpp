// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/destination.hpp"
#include "frame/output.hpp"
#include "measure/metric_plan.hpp"
#include "measure/metric_report.hpp"
#include "measure/options.hpp"
#include "metric_only.hpp"
#include "report.hpp"
#include "support/sysfs.hpp"

#include <fmt/format.h>

#include <climits>
#include <csignal>

namespace chainpmu::cli::stat {
namespace {

constexpr std::uint64_t max_runs = 1'000'000;

std::vector<std::string> metric_names()
{
    return metrics::metric_names(metrics::metric_table::of_this_machine({}));
}

struct stat_arguments : arguments {
    option events = add("-e,--event", "EVENTS", "Events to count, in perf's syntax",
                        {.repeats = true, .suggest = event_names});
    option detailed = add_flag("-d,--detailed", "Count the data caches too; -dd and -ddd add more",
                               {.repeats = true});
    option null = add_flag("-n,--null", "Count nothing, and print only the times",
                           {.excludes = {&events, &detailed, &metrics}});
    option metrics =
        add("-M,--metrics", "NAMES", "Metrics, or groups of them, from 'chainpmu events metrics'",
            {.repeats = true, .suggest = metric_names});
    option metric_only = add_flag("--metric-only", "Print only the ratios or metrics, side by side",
                                  {.excludes = {&null, &json, &csv}});
    option metric_files = metrics_file_option(this);
    option rerun = rerun_flag(this, {.needs = &metrics});
    option tables = tables_option(this);
    option all_cpus = add_flag("-a,--all-cpus", "Count on every CPU");
    option cpus = add("-C,--cpu", "CPUS", "Count on these CPUs, such as 0,2-3", {.repeats = true});
    option pids = add("-p,--pid", "PIDS", "Count these running processes",
                      {.repeats = true, .excludes = {&all_cpus, &cpus}});
    option tids = add("-t,--tid", "TIDS", "Count these running threads",
                      {.repeats = true, .excludes = {&all_cpus, &cpus, &pids}});
    option cgroups = add("-G,--cgroup", "NAMES", "Count these cgroups, each by itself",
                         {.repeats = true, .excludes = {&pids, &tids}});
    option per_cpu = add_flag("-A,--no-aggr", "Show each CPU by itself");
    option per_core = add_flag("--per-core", "Show each core by itself", {.excludes = {&per_cpu}});
    option per_thread = add_flag("--per-thread", "Show each thread by itself",
                                 {.excludes = {&per_cpu, &per_core, &repeat, &rerun}});
    option per_core_type = add_flag("--per-core-type", "Show each type of core by itself");
    option no_inherit = add_flag("-i,--no-inherit", "Leave out child processes");
    option repeat = add("-r,--repeat", "N", "Run N times, and print the mean and its spread");
    option interval =
        add("-I,--interval-print,--interval", "MS", "Print the counts of every MS milliseconds",
            {.excludes = {&repeat, &rerun}});
    option interval_count =
        add("--interval-count", "N", "Stop after N intervals", {.needs = &interval});
    option total =
        add_flag("--summary", "Print the total after the intervals", {.needs = &interval});
    option delay = add("-D,--delay", "MS", "Start counting after MS milliseconds");
    option timeout = timeout_option(this);
    option no_scale = add_flag("--no-scale", "Do not scale up events that took turns");
    option big_numbers = add_flag("-B,--big-num", "Put commas in large numbers, as by default");
    option plain_numbers = add_flag("--no-big-num", "Leave them out", {.excludes = {&big_numbers}});
    option output =
        add("-o,--output", "FILE", "Print to FILE, or - for standard output, not standard error");
    option log_fd = add("--log-fd", "N", "Print to that descriptor", {.excludes = {&output}});
    option append = add_flag("--append", "Keep what FILE holds");
    option separator = add("-x,--field-separator", "SEP", "Print the columns of 'perf stat -x'",
                           {.excludes = {&json, &csv}});
    option perf_json = add_flag("-j,--json-output", "Print the lines of 'perf stat -j'",
                                {.excludes = {&json, &csv, &separator}});
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

scope scope_of(const stat_arguments& given, bool has_mixed_metrics)
{
    scope chosen{.program = given.program,
                 .cpus = listed_cpus(given.cpus),
                 .processes = listed_tasks(given.pids),
                 .threads = listed_tasks(given.tids, "thread"),
                 .by_core_type = given.per_core_type.is_given() || has_mixed_metrics};
    if (given.cgroups.is_given()) {
        chosen.cgroups = split(join(given.cgroups.values, ",") + ',', ',');
        chosen.cgroups.pop_back();
    }
    if (chosen.cpus.empty() && (given.all_cpus.is_given() || given.cgroups.is_given())) {
        chosen.cpus = cpus_that_are("online");
        chosen.all_cpus = true;
    }

    if (given.per_cpu.is_given() || given.per_core.is_given()) {
        chosen.division = given.per_cpu.is_given() ? division::by_cpu : division::by_core;
        if (chosen.cpus.empty()) {
            throw usage_error("-A and --per-core divide the counts of CPUs: add -a or -C");
        }
    } else if (given.per_thread.is_given()) {
        chosen.division = division::by_thread;
        if (!chosen.cpus.empty()) {
            throw usage_error("--per-thread divides a command, -p or -t: leave out -a, -C and -G");
        }
    }
    return chosen;
}

std::vector<std::string> listed_metrics(const stat_arguments& given)
{
    std::vector<std::string> names;
    for (const std::string& list : given.metrics.values) {
        for (const std::string& name : split(list.empty() ? "," : list, ',')) {
            if (names.emplace_back(trim(name)).empty()) {
                throw usage_error("--metrics takes names between commas, not " + in_quotes(list));
            }
        }
    }
    return names;
}

std::vector<detail::event_group> events_of(const stat_arguments& given)
{
    std::vector<std::string> lists = given.events.values;
    if (lists.empty() && !given.metrics.is_given() && !given.null.is_given()) {
        lists = {given.all_cpus.is_given() || given.cpus.is_given() || given.cgroups.is_given()
                     ? "cpu-clock"
                     : "task-clock",
                 "context-switches,cpu-migrations,page-faults",
                 "cycles,instructions,branches,branch-misses"};
    }
    constexpr std::array details{
        "L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
        "L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,"
        "iTLB-load-misses",
        "L1-dcache-prefetches,L1-dcache-prefetch-misses"};
    lists.insert(lists.end(), details.begin(),
                 details.begin() + std::min(given.detailed.values.size(), details.size()));

    return parse_event_lists(lists);
}

std::optional<metric_plan> metrics_of(const stat_arguments& given)
{
    if (!given.metrics.is_given()) {
        return std::nullopt;
    }
    std::vector tables = metrics::metric_table::of_this_machine(metric_files(given.metric_files));
    std::vector chosen = metrics::choose_metrics(tables, listed_metrics(given));
    return metric_plan(std::move(tables), std::move(chosen), events_of(given));
}

destination destination_of(const stat_arguments& given)
{
    if (const std::optional<std::uint64_t> number = given.log_fd.number(0, INT_MAX)) {
        std::FILE* const stream =
            *number == STDERR_FILENO ? stderr : fdopen(static_cast<int>(*number), "w");
        if (stream == nullptr) {
            throw usage_error(fmt::format(
                "descriptor {0} is not open for writing: add '{0}>FILE' to the command line",
                *number));
        }
        return destination(stream);
    }
    const std::optional<std::string> path = given.output.text();
    const old_file fate = given.append.is_given()     ? old_file::appended_to
                          : given.interval.is_given() ? old_file::overwritten
                                                      : old_file::replaced;
    return path ? destination(*path, inputs_of(given), fate) : destination();
}

// One use of the command, from its arguments to its reports.
class session {
public:
    explicit session(const stat_arguments& given)
        : given_(given), events_(everywhere(events_of(given))), metrics_(metrics_of(given)),
          repeats_(given.repeat.number(1, max_runs).value_or(1)),
          destination_(destination_of(given)),
          runner_(scope_of(given, metrics_ && metrics_->is_mixed()), settings_of())
    {
    }

    int run()
    {
        std::vector<measurement> runs;
        while (runs.size() < repeats_ && !runner_.was_interrupted()) {
            measurement next =
                metrics_ ? metrics_->count(runner_, given_.rerun.is_given()) : runner_.run(events_);
            // A run that was cut short would spoil the mean.
            if (runs.empty() || (!runner_.was_interrupted() &&
                                 next.readings.size() == runs.front().readings.size())) {
                runs.push_back(std::move(next));
            }
            if (given_.rerun.is_given() && runner_.status() != exit_success) {
                break;
            }
        }
        report(runs, true);

        if (given_.total.is_given()) {
            context_.is_total = true;
            report({total_}, false);
        }
        return runner_.conclude();
    }

private:
    run_settings settings_of()
    {
        return {.children = !given_.no_inherit.is_given(),
                .delay = milliseconds_of(given_.delay, 0),
                .timeout = milliseconds_of(given_.timeout),
                .interval = milliseconds_of(given_.interval),
                .most_intervals = given_.interval_count.number(1).value_or(UINT64_MAX),
                .on_interval = [this](const measurement& interval) { report({interval}, false); }};
    }

    // Standard error must say so. If the report goes there, the message becomes a note within it,
    // since a stray line would break its format.
    void say_that_nothing_counted(summary& all)
    {
        const note nothing{note::kind::general, "nothing could be counted"};
        add_once(context_.notes, nothing);
        if (destination_.stream() != stderr) {
            complain(nothing.text + ": " + all.rows.front().notes_text());
        } else if (given_.csv.is_given() || given_.perf_json.is_given()) {
            // These formats have notes only on their rows.
            all.rows.back().notes.push_back(nothing);
        }
    }

    void report(const std::vector<measurement>& runs, bool is_last)
    {
        summary all = summarise(runs, !given_.no_scale.is_given());
        context_.time = runs.back().time;
        context_.pmus.assign(runner_.journal().pmus.begin(), runner_.journal().pmus.end());
        for (const note& each : runner_.journal().notes) {
            add_once(context_.notes, each);
        }
        if (given_.total.is_given() && !context_.is_total) {
            extend(total_, runs.back());
        }

        if (metrics_) {
            metrics_->evaluate(all);
        }
        if (std::any_of(all.metrics.begin(), all.metrics.end(),
                        [](const metric_row& each) { return each.value && each.is_unchecked; })) {
            add_once(context_.notes, {note::kind::general, unchecked_note});
        }
        if (given_.metric_only.is_given()) {
            add_metric_notes(all, context_.notes);
        }
        has_counted_ |= std::any_of(all.rows.begin(), all.rows.end(),
                                    [](const row& each) { return each.status == status::counted; });
        if (is_last && !has_counted_ && !given_.null.is_given()) {
            say_that_nothing_counted(all);
        }

        destination_.write(formatted(all));
        context_.is_first = false;
        context_.notes_shown = context_.notes.size();
    }

    [[nodiscard]] std::string formatted(const summary& all)
    {
        const bool is_metric_only = given_.metric_only.is_given();
        if (given_.json.is_given()) {
            return json_report(all, context_);
        }
        if (given_.perf_json.is_given()) {
            return is_metric_only ? metric_only::as_json(all, context_)
                                  : perf_json_report(all, context_);
        }
        if (given_.csv.is_given()) {
            return csv_report(all, context_);
        }
        if (const std::optional<std::string> given = given_.separator.text()) {
            const std::string separator = *given == "\\t" ? "\t" : *given;
            return is_metric_only ? metric_only_.as_separated(all, context_, separator)
                                  : separated_report(all, context_, separator);
        }
        std::FILE* const stream = destination_.stream();
        return text_report(is_metric_only ? metric_only_.as_text(all, context_, stream)
                                          : text_parts(all, context_, stream),
                           all, context_, stream);
    }

    const stat_arguments& given_;
    const event_source events_;
    const std::optional<metric_plan> metrics_;
    const std::uint64_t repeats_;
    destination destination_;
    runner runner_;
    context context_{.subject = given_.output.is_given() || given_.log_fd.is_given() ||
                                        given_.json.is_given()
                                    ? runner_.scope().shared_subject()
                                    : runner_.scope().subject(),
                     .has_commas = !given_.plain_numbers.is_given()};
    metric_only metric_only_;
    // The sum of the intervals so far, for --summary.
    measurement total_{};
    bool has_counted_ = false;
};

int run(const stat_arguments& given)
{
    for (const option* each : {&given.repeat, &given.rerun}) {
        if (given.program.empty() && each->is_given()) {
            throw usage_error(each->name() + " needs a command to run");
        }
    }
    if (given.program.empty() && scope_of(given, false).is_program()) {
        throw usage_error("nothing to count: give a command, -a, -C or -p; see 'chainpmu stat -h'");
    }
    if (given.separator.text() == "") {
        throw usage_error("--field-separator cannot be empty");
    }
    choose_tables(given.tables);
    try {
        return session(given).run();
    } catch (const std::system_error& error) {
        // By now the command has been ended.
        if (error.code().value() == EPIPE) {
            let_signal_through(SIGPIPE);
        }
        throw;
    }
}

} // namespace

command subcommand()
{
    return {.name = "stat",
            .summary = "Count the events of a command, a process or some CPUs",
            .takes_program = true,
            .examples = {{"chainpmu stat ./program", "count the default events"},
                         {"chainpmu stat -r 10 -e '{cycles,instructions}:u' -- gzip -kf data",
                          "count two events together, in user mode, over ten runs"},
                         {"chainpmu stat -M ipc,MPKI ./program", "work out ratios"},
                         {"chainpmu stat -a -I 1000 -e l1d_cache,l1d_cache_refill",
                          "watch every CPU, each second, until Ctrl-C"},
                         {"chainpmu stat -p 1234 --json -o counts.json -- sleep 5",
                          "count a running process for five seconds"}},
            .run = run};
}

} // namespace chainpmu::cli::stat
