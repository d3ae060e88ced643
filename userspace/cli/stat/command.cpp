// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "events/metric_list.hpp"
#include "events/selection.hpp"
#include "frame/destination.hpp"
#include "metric_plan.hpp"
#include "metric_report.hpp"
#include "report.hpp"

#include <csignal>

namespace chainpmu::cli::stat {
namespace {

constexpr std::uint64_t max_runs = 1'000'000;

std::vector<detail::event_group> events_of(const arguments& given)
{
    std::vector<std::string> lists = given.all("--event");
    if (lists.empty() && !given.has("--metrics")) {
        lists = {given.has("--all-cpus") || given.has("--cpu") || given.has("--cgroup")
                     ? "cpu-clock"
                     : "task-clock",
                 "context-switches,cpu-migrations,page-faults",
                 "cycles,instructions,branches,branch-misses"};
    }
    if (given.has("--detailed")) {
        lists.emplace_back("L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses");
    }

    return parse_event_lists(lists);
}

std::optional<metric_plan> metrics_of(const arguments& given)
{
    if (!given.has("--metrics")) {
        return std::nullopt;
    }
    std::vector tables = metrics::metric_table::of_this_machine(metric_files(given));
    std::vector chosen = metrics::choose_metrics(tables, listed_metrics(given));
    return metric_plan(std::move(tables), std::move(chosen), events_of(given));
}

// One use of the command, from its arguments to its reports.
class session {
public:
    explicit session(const arguments& given)
        : given_(given), events_(everywhere(events_of(given))), metrics_(metrics_of(given)),
          repeats_(given.number("--repeat", 1, max_runs).value_or(1)),
          runner_(scope_of(), settings_of()),
          destination_(given.text("--output"), given.has("--append"))
    {
    }

    int run()
    {
        std::vector<measurement> runs;
        while (runs.size() < repeats_ && !runner_.was_interrupted()) {
            measurement next =
                metrics_ ? metrics_->count(runner_, given_.has("--rerun")) : runner_.run(events_);
            // A run that was cut short would spoil the mean.
            if (runs.empty() || (!runner_.was_interrupted() &&
                                 next.readings.size() == runs.front().readings.size())) {
                runs.push_back(std::move(next));
            }
            if (given_.has("--rerun") && runner_.status() != exit_success) {
                break;
            }
        }
        report(runs, true);

        if (given_.has("--summary")) {
            context_.is_total = true;
            report({total_}, false);
        }
        return runner_.conclude();
    }

private:
    [[nodiscard]] scope scope_of() const
    {
        scope chosen = scope::of(given_);
        chosen.by_core_type |= metrics_ && metrics_->is_mixed();
        return chosen;
    }

    run_settings settings_of()
    {
        return {.children = !given_.has("--no-inherit"),
                .delay = milliseconds_of(given_, "--delay", 0),
                .timeout = milliseconds_of(given_, "--timeout"),
                .interval = milliseconds_of(given_, "--interval"),
                .most_intervals = given_.number("--interval-count", 1).value_or(UINT64_MAX),
                .on_interval = [this](const measurement& interval) { report({interval}, false); }};
    }

    // Where the report itself goes to standard error, this is a part of it, so that it can still be
    // parsed.
    void say_that_nothing_counted(summary& all)
    {
        const std::string note = "nothing could be counted";
        add_once(context_.notes, note);
        if (destination_.stream() != stderr) {
            complain(note + ": " + all.rows.front().note);
        } else if (given_.has("--csv") || given_.has("--json-output")) {
            // These have notes only on their rows.
            all.rows.back().note += "; " + note;
        }
    }

    void report(const std::vector<measurement>& runs, bool is_last)
    {
        summary all = summarise(runs, !given_.has("--no-scale"));
        context_.time = runs.back().time;
        context_.pmus = runner_.pmus();
        for (const std::string& note : runner_.notes()) {
            add_once(context_.notes, note);
        }
        if (given_.has("--summary") && !context_.is_total) {
            extend(total_, runs.back());
        }

        if (metrics_) {
            metrics_->evaluate(all);
        }
        if (std::any_of(all.metrics.begin(), all.metrics.end(),
                        [](const metric_row& each) { return each.value && each.is_unchecked; })) {
            add_once(context_.notes, std::string(unchecked_note));
        }
        has_counted_ |= std::any_of(all.rows.begin(), all.rows.end(),
                                    [](const row& each) { return each.status == status::counted; });
        if (is_last && !has_counted_) {
            say_that_nothing_counted(all);
        }

        destination_.write(formatted(all));
        context_.is_first = false;
        context_.notes_shown = context_.notes.size();
    }

    [[nodiscard]] std::string formatted(const summary& all) const
    {
        if (given_.has("--json")) {
            return json_report(all, context_);
        }
        if (given_.has("--json-output")) {
            return perf_json_report(all, context_);
        }
        if (given_.has("--csv")) {
            return csv_report(all, context_);
        }
        if (const std::optional<std::string> separator = given_.text("--field-separator")) {
            return separated_report(all, context_, *separator == "\\t" ? "\t" : *separator);
        }
        return text_report(all, context_, destination_.stream());
    }

    const arguments& given_;
    const event_source events_;
    const std::optional<metric_plan> metrics_;
    const std::uint64_t repeats_;
    runner runner_;
    destination destination_;
    context context_{.subject = runner_.scope().subject()};
    // Of the intervals so far.
    measurement total_{};
    bool has_counted_ = false;
};

int run(const arguments& given)
{
    for (const std::string key : {"--repeat", "--rerun"}) {
        if (given.program.empty() && given.has(key)) {
            throw usage_error(key + " needs a command to run");
        }
    }
    for (const auto& [key, needed] :
         {std::pair{"--interval-count", "--interval"}, std::pair{"--summary", "--interval"},
          std::pair{"--rerun", "--metrics"}}) {
        if (given.has(key) && !given.has(needed)) {
            throw usage_error(std::string(key) + " needs " + needed);
        }
    }
    if (given.program.empty() && scope::of(given).is_program()) {
        throw usage_error("nothing to count: give a command, -a, -C or -p; see 'chainpmu stat -h'");
    }
    if (given.text("--field-separator") == "") {
        throw usage_error("--field-separator cannot be empty");
    }
    choose_tables(given);
    try {
        return session(given).run();
    } catch (const std::system_error& error) {
        // By now the command has been ended.
        if (error.code().value() == EPIPE) {
            die_of(SIGPIPE);
        }
        throw;
    }
}

} // namespace
} // namespace chainpmu::cli::stat

namespace chainpmu::cli {

command stat_command()
{
    return {
        .name = "stat",
        .summary = "Count the events of a command, a process or some CPUs",
        .options =
            {{.names = "-e,--event",
              .value = "EVENTS",
              .help = "Events to count, in perf's syntax",
              .repeats = true,
              .suggest = event_names},
             {.names = "-d,--detailed", .help = "Count cache loads and misses too"},
             stat::metrics_option(),
             metrics_file_option(),
             stat::rerun_option(),
             tables_option(),
             {.names = "-a,--all-cpus", .help = "Count on every CPU"},
             {.names = "-C,--cpu",
              .value = "CPUS",
              .help = "Count on these CPUs, such as 0,2-3",
              .repeats = true},
             {.names = "-p,--pid",
              .value = "PIDS",
              .help = "Count these running processes",
              .repeats = true,
              .excludes = {"--all-cpus", "--cpu"}},
             {.names = "-t,--tid",
              .value = "TIDS",
              .help = "Count these running threads",
              .repeats = true,
              .excludes = {"--all-cpus", "--cpu", "--pid"}},
             {.names = "-G,--cgroup",
              .value = "NAMES",
              .help = "Count these cgroups, each by itself",
              .repeats = true,
              .excludes = {"--pid", "--tid"}},
             {.names = "-A,--no-aggr", .help = "Show each CPU by itself"},
             {.names = "--per-core", .help = "Show each core by itself", .excludes = {"--no-aggr"}},
             {.names = "--per-thread",
              .help = "Show each thread of -p or -t by itself",
              .excludes = {"--no-aggr", "--per-core", "--repeat", "--rerun"}},
             {.names = "--per-core-type", .help = "Show each type of core by itself"},
             {.names = "-i,--no-inherit", .help = "Leave out child processes"},
             {.names = "-r,--repeat",
              .value = "N",
              .help = "Run N times, and print the mean and its spread"},
             {.names = "-I,--interval-print,--interval",
              .value = "MS",
              .help = "Print the counts of every MS milliseconds",
              .excludes = {"--repeat", "--rerun"}},
             {.names = "--interval-count", .value = "N", .help = "Stop after N intervals"},
             {.names = "--summary", .help = "Print the total after the intervals"},
             {.names = "-D,--delay", .value = "MS", .help = "Start counting after MS milliseconds"},
             stat::timeout_option(),
             {.names = "--no-scale", .help = "Do not scale up events that took turns"},
             {.names = "-o,--output",
              .value = "FILE",
              .help = "Print to FILE, or - for standard output, not standard error"},
             {.names = "--append", .help = "Keep what FILE holds"},
             {.names = "-x,--field-separator",
              .value = "SEP",
              .help = "Print the columns of 'perf stat -x'",
              .excludes = {"--json", "--csv"}},
             {.names = "-j,--json-output",
              .help = "Print the lines of 'perf stat -j'",
              .excludes = {"--json", "--csv", "--field-separator"}},
             json_option(),
             csv_option()},
        .takes_program = true,
        .examples = {{"chainpmu stat ./program", "count the default events"},
                     {"chainpmu stat -r 10 -e '{cycles,instructions}:u' -- gzip -kf data",
                      "count two events together, in user mode, over ten runs"},
                     {"chainpmu stat -M ipc,MPKI ./program", "work out ratios"},
                     {"chainpmu stat -a -I 1000 -e l1d_cache,l1d_cache_refill",
                      "watch every CPU, each second, until Ctrl-C"},
                     {"chainpmu stat -p 1234 --json -o counts.json -- sleep 5",
                      "count a running process for five seconds"}},
        .run = stat::run};
}

} // namespace chainpmu::cli
