// SPDX-License-Identifier: MIT
#include "runner.hpp"

#include <cstring>
#include <utility>

namespace chainpmu::cli::measure {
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

runner::runner(measure::scope scope, run_settings settings)
    : supervisor(scope.processes, scope.follows_cpus(), scope.threads), scope_(std::move(scope)),
      settings_(std::move(settings))
{
}

measurement runner::run(const event_source& events)
{
    const pid_t child = prepare(scope_.program, settings_.output, settings_.surroundings);
    const bool is_delayed = settings_.delay.count() > 0;
    const bool starts_on_exec = scope_.is_program() && !is_delayed;
    counting opened(events, scope_, child,
                    {.children = settings_.children, .start_on_exec = starts_on_exec}, journal_);
    if (scope_.follows_threads()) {
        trace_threads(settings_.children, opened);
    }

    if (settings_.onlooker != nullptr) {
        settings_.onlooker->begin(child);
    }
    clock::time_point start = clock::now();
    if (!starts_on_exec && !is_delayed) {
        opened.start();
    }
    release();

    measurement last;
    if (is_delayed && !wait_until(opened, start + settings_.delay)) {
        last.readings = opened.take();
        const note too_late{note::kind::never_ran,
                            "it ended before the delay did; give a shorter one"};
        add_once(journal_.notes, too_late);
        for (reading& each : last.readings) {
            if (each.status == status::counted) {
                each.status = status::not_counted;
                each.notes = {too_late};
            }
        }
    } else {
        if (is_delayed) {
            start = clock::now();
            opened.start();
        }
        last = count_intervals(opened, start);
    }
    take_ending(last);
    return last;
}

bool runner::wait_until(counting& opened, clock::time_point time)
{
    onlooker* const other = settings_.onlooker;
    for (;;) {
        const clock::time_point wake = other != nullptr ? std::min(time, other->next_look()) : time;
        const news next = wait(wake);
        if (next == news::deadline && other != nullptr && wake != time) {
            other->look();
            continue;
        }
        opened.follow_cpus();
        if (next != news::cpus_changed) {
            return next == news::deadline;
        }
    }
}

measurement runner::count_intervals(counting& opened, clock::time_point start)
{
    const std::chrono::milliseconds interval = settings_.interval;
    const clock::time_point end = settings_.timeout.count() > 0 ? start + settings_.timeout : never;

    clock::time_point previous = start;
    for (std::uint64_t number = 1;; ++number) {
        // Multiples of the interval, so that delays do not add up.
        const clock::time_point tick =
            interval.count() == 0
                ? end
                : std::min(end, start + ((clock::now() - start) / interval + 1) * interval);
        const bool is_last =
            !wait_until(opened, tick) || tick == end || number == settings_.most_intervals;
        if (is_last) {
            opened.stop();
        }

        const clock::time_point now = clock::now();
        measurement taken{opened.take()};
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

void runner::take_ending(measurement& last)
{
    if (settings_.onlooker != nullptr) {
        settings_.onlooker->look();
    }
    const std::optional<child_process::ending> ended = finish();
    if (settings_.onlooker != nullptr) {
        const bool has_usage = ended && scope_.is_program();
        settings_.onlooker->end(last.elapsed_seconds,
                                has_usage ? std::optional(ended->usage) : std::nullopt);
    }
    if (ended && ended->signal != 0) {
        add_once(journal_.notes, {note::kind::general, "the command was ended by a signal: " +
                                                           std::string(strsignal(ended->signal))});
    }
    if (ended && scope_.is_program() && settings_.interval.count() == 0) {
        last.user_seconds = seconds_of(ended->usage.ru_utime);
        last.system_seconds = seconds_of(ended->usage.ru_stime);
        last.peak_bytes = static_cast<std::uint64_t>(ended->usage.ru_maxrss) * 1024;
    }
}

} // namespace chainpmu::cli::measure
