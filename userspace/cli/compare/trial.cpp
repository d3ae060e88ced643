// SPDX-License-Identifier: MIT
#include "trial.hpp"

#include "frame/command.hpp"
#include "frame/progress_bar.hpp"
#include "frame/shell_words.hpp"
#include "measure/runner.hpp"
#include "measure/summary.hpp"
#include "support/sysfs.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

namespace chainpmu::cli::compare {
namespace {

// The size of the environment moves the stack, and with it a program's speed by a few percent. Left
// alone, a longer path or one more variable would pass for a change in the code. The step is the
// golden section of a page, so that any number of runs covers the page evenly.
std::string padding_for(std::uint64_t run)
{
    constexpr std::uint64_t page = 4096;
    constexpr std::uint64_t step = 2531;
    return "CHAINPMU_PADDING=" + std::string(run * step % page, 'x');
}

// The kernel's peak for a command includes the copy of this process that the command replaced. So
// this is the peak of one that never starts, with a margin for pages that only some copies touch.
double least_peak_bytes()
{
    constexpr long margin_kib = 256;
    child_process copy({"."}, STDOUT_FILENO, {.environment = {padding_for(1)}});
    try {
        copy.release();
    } catch (const exit_error&) { // NOLINT(bugprone-empty-catch): a folder is meant not to run
    }
    return static_cast<double>(copy.wait().usage.ru_maxrss + margin_kib) * 1024;
}

void end_if_interrupted(int signal)
{
    if (signal != 0) {
        throw exit_error(exit_after_signal(signal), "interrupted");
    }
}

std::string failure_of(const invocation& command, int status)
{
    const int signal = status - exit_after_signal(0);
    const std::string ended =
        in_quotes(command.line) + " ended with status " + std::to_string(status) +
        (signal > 0 && signal < SIGRTMIN ? std::string(" (") + strsignal(signal) + ')' : "");
    if (command.expected_status != 0) {
        return ended + " and not " + std::to_string(command.expected_status) +
               ", so nothing was compared: add --show-output to see why";
    }
    return ended + ", so nothing was compared: add --show-output to see why, or --expect-status " +
           std::to_string(status) + " if that is as it should be";
}

} // namespace

trial::trial(const trial_plan& plan, const feed& input)
    : plan_(plan), input_(input), nothing_(open("/dev/null", O_RDWR | O_CLOEXEC)),
      events_(measure::everywhere(plan.events)), tallies_(plan.commands.size())
{
    if (!nothing_.is_open()) {
        fail_in_call(errno, "cannot open /dev/null");
    }
    if (!affinity::move_to(plan.place.cpus)) {
        fail_in_call(errno, "cannot run on " + name_cpus(plan.place.cpus));
    }
}

std::vector<side> trial::run_up_to(const std::vector<std::uint64_t>& totals)
{
    const std::size_t commands = tallies_.size();
    const auto runs_left = [&](std::size_t index) {
        return plan_.warmups + totals[index] - tallies_[index].runs;
    };
    std::uint64_t done = 0;
    std::uint64_t left = 0;
    for (std::size_t index = 0; index < commands; ++index) {
        done += tallies_[index].runs;
        left += runs_left(index);
    }

    progress_bar progress(done + left, done == 0 ? "runs" : "runs, to narrow the interval");
    progress.advance(done);
    for (std::size_t round = 0; left > 0; ++round) {
        for (std::size_t turn = 0; turn < commands; ++turn) {
            // Old, new, new, old: a machine that drifts favours neither.
            const std::size_t index = (round + turn) % commands;
            if (runs_left(index) == 0) {
                continue;
            }
            tally& own = tallies_[index];
            prepare(plan_.commands[index]);
            const measure::measurement run = run_once(plan_.commands[index], own.runs);
            if (++own.runs > plan_.warmups) {
                add(own, run);
            }
            --left;
            progress.advance(1);
        }
    }

    const double least_peak = least_peak_bytes();
    std::vector<side> sides;
    sides.reserve(commands);
    for (std::size_t index = 0; index < commands; ++index) {
        sides.push_back(side_of(index, least_peak));
    }
    return sides;
}

int trial::output() const
{
    return plan_.shows_output ? STDERR_FILENO : nothing_.number();
}

void trial::prepare(const invocation& command) const
{
    if (command.prepare.empty()) {
        return;
    }
    supervisor shell;
    shell.prepare({"/bin/sh", "-c", command.prepare}, output(), {.input = nothing_.number()});
    shell.release();
    shell.wait();
    shell.finish();
    end_if_interrupted(shell.signal());
    if (shell.status() != exit_success) {
        throw std::runtime_error("--prepare " + in_quotes(command.prepare) + " ended with status " +
                                 std::to_string(shell.status()) +
                                 ", so nothing was compared: mend it, or end it with '|| true'");
    }
}

measure::measurement trial::run_once(const invocation& command, std::uint64_t number)
{
    const descriptor input = input_.open();
    surroundings around{input.number(), command.environment};
    around.environment.push_back(padding_for(number));

    measure::runner runner({.program = command.words},
                           {.output = output(), .surroundings = around});
    // Each word of a command that lacks its quotes is taken for a command.
    const std::string hint = plan_.commands.size() > 2 && command.words.size() == 1
                                 ? ". Each command goes in one pair of quotes, with its arguments"
                                 : "";
    measure::measurement run;
    try {
        run = runner.run(events_);
    } catch (const exit_error& cannot_run) {
        throw std::runtime_error(cannot_run.what() + hint);
    }
    end_if_interrupted(runner.signal());
    if (runner.status() != command.expected_status) {
        throw std::runtime_error(failure_of(command, runner.status()) + hint);
    }

    for (const measure::note& note : runner.journal().notes) {
        measure::add_once(notes_, note);
    }
    return run;
}

void trial::add(tally& into, const measure::measurement& run)
{
    into.quantities.clear();
    into.values.resize(run.readings.size() + 2);
    const auto add_next = [&](quantity next, std::optional<std::uint64_t> value) {
        if (value) {
            into.values[into.quantities.size()].push_back(*value);
        }
        into.quantities.push_back(std::move(next));
    };

    for (const measure::row& each : measure::summarise({run}, true).rows) {
        const bool is_counted = each.status == measure::status::counted;
        add_next({each.event.label,
                  each.event.text,
                  std::string(each.is_clock ? nanoseconds_unit : ""),
                  {},
                  each.notes_text()},
                 is_counted ? std::optional(each.value) : std::nullopt);
        if (is_counted && each.coverage_percent < 100) {
            measure::add_once(notes_, {measure::note::kind::caveat,
                                       "the events took turns on the counters, so their counts are "
                                       "estimates: give -e fewer"});
        }
    }
    add_next({std::string(elapsed_name), "", std::string(nanoseconds_unit)},
             static_cast<std::uint64_t>(std::llround(run.elapsed_seconds * 1e9)));
    add_next({std::string(memory_name), "", std::string(bytes_unit)}, run.peak_bytes);
}

side trial::side_of(std::size_t index, double least_peak) const
{
    const invocation& command = plan_.commands[index];
    const tally& own = tallies_[index];
    side measured{plan_.names[index],
                  command.line,
                  quote_command({command.words.front()}),
                  plan_.place.conditions,
                  own.runs - plan_.warmups,
                  own.quantities};
    for (std::size_t row = 0; row < own.values.size(); ++row) {
        if (own.values[row].size() > 1) {
            measured.quantities[row].counted = series::of(own.values[row]);
        }
    }
    quantity& memory = measured.quantities.back();
    memory.is_upper_bound = memory.counted->trimmed_mean <= least_peak;
    return measured;
}

} // namespace chainpmu::cli::compare
