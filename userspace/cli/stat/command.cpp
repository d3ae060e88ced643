// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "counters.hpp"
#include "destination.hpp"
#include "events/selection.hpp"
#include "report.hpp"
#include "support/sysfs.hpp"
#include "waiter.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace chainpmu::cli::stat {
namespace {

constexpr std::uint64_t max_runs = 1'000'000;
constexpr std::uint64_t max_interval_ms = 86'400'000;

std::vector<detail::event_group> events_of(const arguments& given)
{
    std::vector<std::string> lists = given.all("--event");
    if (lists.empty()) {
        lists = {given.has("--all-cpus") || given.has("--cpu") ? "cpu-clock" : "task-clock",
                 "context-switches,cpu-migrations,page-faults",
                 "cycles,instructions,branches,branch-misses"};
    }
    if (given.has("--detailed")) {
        lists.emplace_back("L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses");
    }

    std::vector<detail::event_group> groups;
    for (const std::string& list : lists) {
        const std::vector<detail::event_group> some = detail::parse_event_list(list);
        groups.insert(groups.end(), some.begin(), some.end());
    }
    return groups;
}

std::set<int> cpus_of(const arguments& given)
{
    if (!given.has("--cpu")) {
        return given.has("--all-cpus") ? cpus_that_are("online") : std::set<int>{};
    }

    const std::string list = join(given.all("--cpu"), ",");
    const std::optional<std::set<int>> cpus = parse_ranges(list);
    if (!cpus) {
        throw usage_error("--cpu takes a list such as 0,2-3, not " + in_quotes(list));
    }
    const std::set<int> online = cpus_that_are("online");
    for (const int cpu : *cpus) {
        if (!online.contains(cpu)) {
            throw usage_error(name_cpus({cpu}) + " is not online: choose from " +
                              name_cpus(online));
        }
    }
    return *cpus;
}

std::vector<pid_t> processes_of(const arguments& given)
{
    std::set<pid_t> processes;
    for (const std::string& list : given.all("--pid")) {
        // pgrep puts each on a line, and pidof puts spaces between them.
        std::string words = list.empty() ? "," : list;
        std::replace_if(
            words.begin(), words.end(), [](char each) { return each == ' ' || each == '\n'; }, ',');
        for (const std::string& word : split(words, ',')) {
            const std::uint64_t process = parse_number(word).value_or(0);
            if (process == 0 || process > INT_MAX) {
                throw usage_error("--pid takes process IDs, not " + in_quotes(list));
            }
            processes.insert(static_cast<pid_t>(process));
        }
    }
    return {processes.begin(), processes.end()};
}

double seconds_of(clock::duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

double seconds_of(const timeval& time)
{
    return seconds_of(std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec));
}

// One use of the command, from its arguments to its reports.
class session {
public:
    explicit session(const arguments& given)
        : given_(given), events_(events_of(given)),
          repeats_(given.number("--repeat", 1, max_runs).value_or(1)),
          interval_(given.number("--interval", 1, max_interval_ms).value_or(0)),
          cpus_(cpus_of(given)), processes_(processes_of(given)), waiter_(processes_),
          destination_(given.text("--output"), given.has("--append"))
    {
    }

    int run()
    {
        std::vector<measurement> runs;
        while (runs.size() < repeats_ && waiter_.signal() == 0) {
            measurement next = run_once();
            // A run that was cut short would spoil the mean.
            if (waiter_.signal() == 0 || runs.empty()) {
                runs.push_back(std::move(next));
            }
        }
        report(runs);

        if (waiter_.signal() != 0 && status_ == exit_after_signal(waiter_.signal())) {
            waiter_.die_of_signal();
        }
        return status_;
    }

private:
    [[nodiscard]] bool counts_program() const { return cpus_.empty() && processes_.empty(); }

    counters open(const std::optional<child_process>& child)
    {
        std::vector<target> targets;
        std::vector<std::string> ids;
        targets.reserve(cpus_.size());
        for (const int cpu : cpus_) {
            targets.push_back(target::cpu(cpu));
        }
        for (const pid_t process : counts_program() ? std::vector{child->pid()} : processes_) {
            targets.push_back(target::process(process));
            ids.push_back(std::to_string(process));
        }

        counters opened(
            events_, targets,
            {.children = !given_.has("--no-inherit"), .start_on_exec = counts_program()});

        context_.subject = (ids.size() == 1 ? "process " : "processes ") + join(ids, ",");
        if (processes_.empty()) {
            context_.subject =
                cpus_.empty() ? '\'' + join(given_.program, " ") + '\'' : name_cpus(cpus_);
        }
        context_.pmus = {opened.pmus().begin(), opened.pmus().end()};
        context_.notes = opened.notes();
        return opened;
    }

    // Reports every interval but the last, which it returns. Without -I, that is the whole run.
    measurement run_once()
    {
        std::optional<child_process> child;
        if (!given_.program.empty()) {
            child.emplace(given_.program);
        }
        counters opened = open(child);

        const clock::time_point start = clock::now();
        if (!counts_program()) {
            opened.start();
        }
        if (child) {
            child->release();
        }

        clock::time_point previous = start;
        const auto take = [&] {
            const clock::time_point now = clock::now();
            if (interval_.count() > 0) {
                context_.time = seconds_of(now - start);
            }
            return measurement{opened.take(), seconds_of(now - std::exchange(previous, now))};
        };
        while (!waiter_.wait(child ? &*child : nullptr, next_tick(start))) {
            report({take()});
        }
        opened.stop();

        measurement last = take();
        finish(child, last);
        return last;
    }

    // Multiples of the interval, so that delays do not add up.
    [[nodiscard]] std::optional<clock::time_point> next_tick(clock::time_point start) const
    {
        if (interval_.count() == 0) {
            return std::nullopt;
        }
        return start + ((clock::now() - start) / interval_ + 1) * interval_;
    }

    void finish(std::optional<child_process>& child, measurement& last)
    {
        const std::optional<int> status = child ? child->try_wait() : std::nullopt;
        if (!status) {
            status_ = waiter_.signal() != 0 ? exit_after_signal(waiter_.signal()) : exit_success;
            return;
        }

        // A later success does not hide a failure.
        status_ = *status != exit_success ? *status : status_;
        if (child->signal() != 0) {
            context_.notes.push_back("the command was ended by a signal: " +
                                     std::string(strsignal(child->signal())));
        }
        if (counts_program() && interval_.count() == 0) {
            last.user_seconds = seconds_of(child->usage().ru_utime);
            last.system_seconds = seconds_of(child->usage().ru_stime);
        }
    }

    void report(const std::vector<measurement>& runs)
    {
        const summary all = summarise(runs, !given_.has("--no-scale"));
        const std::optional<std::string> separator = given_.text("--field-separator");

        if (given_.has("--json")) {
            destination_.write(json_report(all, context_));
        } else if (given_.has("--json-output")) {
            destination_.write(perf_json_report(all, context_));
        } else if (given_.has("--csv")) {
            destination_.write(csv_report(all, context_));
        } else if (separator) {
            destination_.write(
                separated_report(all, context_, *separator == "\\t" ? "\t" : *separator));
        } else {
            destination_.write(text_report(all, context_, destination_.stream()));
        }
        context_.is_first = false;
    }

    const arguments& given_;
    const std::vector<detail::event_group> events_;
    const std::uint64_t repeats_;
    const std::chrono::milliseconds interval_;
    const std::set<int> cpus_;
    const std::vector<pid_t> processes_;
    waiter waiter_;
    destination destination_;
    context context_;
    int status_ = exit_success;
};

int run(const arguments& given)
{
    if (given.program.empty() && given.has("--repeat")) {
        throw usage_error("--repeat needs a command to run");
    }
    if (given.program.empty() && !given.has("--all-cpus") && !given.has("--cpu") &&
        !given.has("--pid")) {
        throw usage_error("nothing to count: give a command, -a, -C or -p; see 'chainpmu stat -h'");
    }
    if (given.text("--field-separator") == "") {
        throw usage_error("--field-separator cannot be empty");
    }
    choose_tables(given);
    return session(given).run();
}

} // namespace
} // namespace chainpmu::cli::stat

namespace chainpmu::cli {

command stat_command()
{
    return {.name = "stat",
            .summary = "Count the events of a command, a process or some CPUs",
            .options = {{.names = "-e,--event",
                         .value = "EVENTS",
                         .help = "Events to count, in perf's syntax",
                         .repeats = true,
                         .suggest = event_names},
                        {.names = "-d,--detailed", .help = "Count cache loads and misses too"},
                        {.names = "--tables",
                         .value = "DIR",
                         .help = "Event tables to use instead of those installed"},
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
                        {.names = "-i,--no-inherit", .help = "Leave out child processes"},
                        {.names = "-r,--repeat",
                         .value = "N",
                         .help = "Run N times, and print the mean and its spread"},
                        {.names = "-I,--interval-print,--interval",
                         .value = "MS",
                         .help = "Print the counts of every MS milliseconds",
                         .excludes = {"--repeat"}},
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
                         {"chainpmu stat -a -I 1000 -e l1d_cache,l1d_cache_refill",
                          "watch every CPU, each second, until Ctrl-C"},
                         {"chainpmu stat -p 1234 --json -o counts.json -- sleep 5",
                          "count a running process for five seconds"}},
            .run = stat::run};
}

} // namespace chainpmu::cli
