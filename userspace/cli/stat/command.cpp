// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "counting.hpp"
#include "destination.hpp"
#include "events/selection.hpp"
#include "report.hpp"
#include "waiter.hpp"

#include <csignal>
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
          interval_(given.number("--interval", 1, max_interval_ms).value_or(0)), scope_(given),
          waiter_(scope_.processes(), scope_.follows_cpus()),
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
            die_of(waiter_.signal());
        }
        return status_;
    }

private:
    // Reports every interval but the last, which it returns. Without -I, that is the whole run.
    measurement run_once()
    {
        std::optional<child_process> child;
        if (!given_.program.empty()) {
            child.emplace(given_.program);
        }
        counting opened(
            events_, scope_, child ? child->pid() : 0,
            {.children = !given_.has("--no-inherit"), .start_on_exec = scope_.is_program()});

        const clock::time_point start = clock::now();
        if (!scope_.is_program()) {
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
            measurement taken{opened.take(), seconds_of(now - std::exchange(previous, now))};
            context_.pmus = opened.pmus();
            for (const std::string& note : opened.notes()) {
                add_once(context_.notes, note);
            }
            return taken;
        };

        std::optional<clock::time_point> tick = next_tick(start);
        for (news next{}; (next = waiter_.wait(child ? &*child : nullptr, tick)) != news::end;) {
            opened.follow_cpus();
            if (next == news::deadline) {
                report({take()});
                tick = next_tick(start);
            }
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
            add_once(context_.notes, "the command was ended by a signal: " +
                                         std::string(strsignal(child->signal())));
        }
        if (scope_.is_program() && interval_.count() == 0) {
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
        context_.notes_shown = context_.notes.size();
    }

    const arguments& given_;
    const std::vector<detail::event_group> events_;
    const std::uint64_t repeats_;
    const std::chrono::milliseconds interval_;
    const scope scope_;
    waiter waiter_;
    destination destination_;
    context context_{.subject = scope_.subject()};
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
                        {.names = "--per-core-type", .help = "Show each type of core by itself"},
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
