// SPDX-License-Identifier: MIT
#include "runner.hpp"

#include <cstring>
#include <utility>

namespace chainpmu::cli::stat {
namespace {

double seconds_of(clock::duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

double seconds_of(const timeval& time)
{
    return seconds_of(std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec));
}

} // namespace

option timeout_option()
{
    return {.names = "--timeout", .value = "MS", .help = "Stop after MS milliseconds"};
}

std::chrono::milliseconds milliseconds_of(const arguments& given, const std::string& key,
                                          std::uint64_t least)
{
    return std::chrono::milliseconds(given.number(key, least, longest_wait_ms).value_or(0));
}

runner::runner(stat::scope scope, run_settings settings)
    : scope_(std::move(scope)), settings_(std::move(settings)),
      waiter_(scope_.processes, scope_.follows_cpus(), scope_.threads)
{
}

measurement runner::run(const event_source& events)
{
    std::optional<child_process> program;
    child_process* child =
        scope_.program.empty() ? nullptr : &program.emplace(scope_.program, settings_.output);
    const bool is_delayed = settings_.delay.count() > 0;
    const bool starts_on_exec = scope_.is_program() && !is_delayed;
    counting opened(events, scope_, child != nullptr ? child->pid() : 0,
                    {.children = settings_.children, .start_on_exec = starts_on_exec});

    clock::time_point start = clock::now();
    if (!starts_on_exec && !is_delayed) {
        opened.start();
    }
    if (child != nullptr) {
        child->release();
    }

    measurement last;
    if (is_delayed && !wait_until(child, opened, start + settings_.delay)) {
        last = take(opened);
        const std::string note = "it ended before the delay did; give a shorter one";
        add_once(notes_, note);
        for (reading& each : last.readings) {
            if (each.status == status::counted) {
                each.status = status::not_counted;
                each.note = note;
            }
        }
    } else {
        if (is_delayed) {
            start = clock::now();
            opened.start();
        }
        last = count_intervals(child, opened, start);
    }
    finish(child, last);
    return last;
}

bool runner::wait_until(child_process* child, counting& opened,
                        std::optional<clock::time_point> time)
{
    news next = news::cpus_changed;
    while (next == news::cpus_changed) {
        next = waiter_.wait(child, time);
        opened.follow_cpus();
    }
    return next == news::deadline;
}

measurement runner::count_intervals(child_process* child, counting& opened, clock::time_point start)
{
    const std::chrono::milliseconds interval = settings_.interval;
    constexpr clock::time_point never = clock::time_point::max();
    const clock::time_point end = settings_.timeout.count() > 0 ? start + settings_.timeout : never;

    clock::time_point previous = start;
    for (std::uint64_t number = 1;; ++number) {
        // Multiples of the interval, so that delays do not add up.
        const clock::time_point tick =
            interval.count() == 0
                ? end
                : std::min(end, start + ((clock::now() - start) / interval + 1) * interval);
        const bool is_last =
            !wait_until(child, opened, tick == never ? std::nullopt : std::optional(tick)) ||
            tick == end || number == settings_.most_intervals;
        if (is_last) {
            opened.stop();
        }

        const clock::time_point now = clock::now();
        measurement taken = take(opened);
        taken.elapsed_seconds = seconds_of(now - std::exchange(previous, now));
        if (interval.count() > 0) {
            taken.time = seconds_of(now - start);
        }
        if (is_last) {
            return taken;
        }
        settings_.on_interval(taken);
    }
}

measurement runner::take(counting& opened)
{
    measurement taken{opened.take()};
    for (const std::string& pmu : opened.pmus()) {
        add_once(pmus_, pmu);
    }
    for (const std::string& note : opened.notes()) {
        add_once(notes_, note);
    }
    return taken;
}

void runner::finish(child_process* child, measurement& last)
{
    const std::optional<int> status = child != nullptr ? child->try_wait() : std::nullopt;
    if (!status) {
        status_ = was_interrupted() ? exit_after_signal(waiter_.signal()) : status_;
        return;
    }

    // A later success does not hide a failure.
    status_ = *status != exit_success ? *status : status_;
    if (child->signal() != 0) {
        add_once(notes_,
                 "the command was ended by a signal: " + std::string(strsignal(child->signal())));
    }
    if (scope_.is_program() && settings_.interval.count() == 0) {
        last.user_seconds = seconds_of(child->usage().ru_utime);
        last.system_seconds = seconds_of(child->usage().ru_stime);
    }
}

void runner::die_of_signal() const
{
    die_of(waiter_.signal());
    throw exit_error(exit_after_signal(waiter_.signal()), "interrupted");
}

int runner::conclude() const
{
    if (was_interrupted() && status_ == exit_after_signal(waiter_.signal())) {
        die_of(waiter_.signal());
    }
    return status_;
}

} // namespace chainpmu::cli::stat
