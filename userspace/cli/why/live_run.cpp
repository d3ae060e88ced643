// SPDX-License-Identifier: MIT
#include "live_run.hpp"

#include "frame/command.hpp"
#include "frame/shell_words.hpp"
#include "machine_clock.hpp"
#include "process_clock.hpp"
#include "recorder/hot_spots.hpp"
#include "support/sysfs.hpp"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

constexpr std::size_t most_places = 3;

std::string target_of(const measure::scope& scope, const std::vector<std::string>& program)
{
    if (!scope.processes.empty()) {
        return fmt::format("-p {}", fmt::join(scope.processes, ","));
    }
    const std::string command = program.empty() ? "" : "-- " + quote_command(program);
    return scope.all_cpus ? trim("-a " + command) : command;
}

measure::metric_plan plan_for(const live_request& request)
{
    std::vector tables = metrics::metric_table::of_this_machine(request.metric_files);
    std::vector<std::vector<metrics::metric>> chosen;
    chosen.reserve(tables.size());
    for (const metrics::metric_table& table : tables) {
        chosen.push_back(request.counts_all_metrics ? table.all() : metrics_to_count(table));
    }
    return {std::move(tables), std::move(chosen)};
}

// The events that this core lacks, with the reasons. Saved with the counts, they let another
// machine give the same reasons for absent metrics.
metrics::count_group events_lacking(const metrics::metric_table& table)
{
    std::set<std::string> names;
    for (const metrics::metric& each : table.all()) {
        names.insert(each.events.begin(), each.events.end());
    }
    metrics::count_group lacking;
    for (const std::string& name : names) {
        if (const std::string objection = table.core().objection_to(name); !objection.empty()) {
            lacking.push_back({.event = name, .missing = objection});
        }
    }
    return lacking;
}

bool has_row(const measure::summary& all, const measure::part_name* part, measure::status status)
{
    return std::any_of(all.rows.begin(), all.rows.end(), [&](const measure::row& each) {
        return each.status == status && (part == nullptr || each.part == *part);
    });
}

places places_of_sleep(const std::map<std::string, double>& sleeps)
{
    double all = 0;
    for (const auto& [function, seconds] : sleeps) {
        all += seconds;
    }
    places found;
    for (const auto& [function, seconds] : sleeps) {
        found.functions.push_back({function, function, "[kernel]", 100 * seconds / all});
    }
    std::stable_sort(
        found.functions.begin(), found.functions.end(),
        [](const place& one, const place& other) { return one.percent > other.percent; });
    found.functions.resize(std::min(found.functions.size(), most_places));
    return found;
}

bool input_is_pipe()
{
    struct stat input{};
    return fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode);
}

} // namespace

live_run::live_run(live_request request)
    : request_(std::move(request)), input_start_(lseek(STDIN_FILENO, 0, SEEK_CUR))
{
    if (request_.scope.all_cpus) {
        clock_ = std::make_unique<machine_clock>();
    } else {
        clock_ =
            std::make_unique<process_clock>(request_.scope.processes, request_.finds_functions);
    }
}

measure::run_settings live_run::settings() const
{
    return {.output = request_.output, .timeout = request_.timeout, .onlooker = clock_.get()};
}

observation live_run::observe()
{
    const measure::scope& scope = request_.scope;
    observation seen{.subject = scope.all_cpus ? "this machine" : scope.subject(),
                     .target = target_of(scope, scope.program),
                     .counts_kernel = measure::may_count_kernel()};
    try {
        count(seen);
    } catch (const refusal& error) {
        // Events are opened before the program is let go, so it has not run yet.
        if (clock_->time()) {
            throw;
        }
        runner_.emplace(scope, settings()).run(measure::everywhere({}));
        if (!clock_->time()) {
            throw;
        }
        seen.notes.push_back("only the clock was read: " + message_of(error));
        seen.cores = {{metrics::core::of_this_machine().front(),
                       "",
                       {{{{.event = "cycles", .missing = message_of(error)}}}}}};
    }
    seen.time = clock_->time();

    // Notes on events that are missing are left out: each absent metric gives its own reason.
    for (const auto& [what, text] : runner_->journal().notes) {
        if (what == measure::note::kind::caveat || what == measure::note::kind::general) {
            seen.notes.push_back(text);
        }
    }
    if (runner_->status() != exit_success && !runner_->was_interrupted()) {
        seen.notes.push_back("the command failed, with status " +
                             std::to_string(runner_->status()));
    }
    return seen;
}

void live_run::count(observation& seen)
{
    const measure::metric_plan plan = plan_for(request_);
    measure::scope scope = request_.scope;
    scope.by_core_type = plan.is_mixed();
    const measure::summary all =
        measure::summarise({plan.count(runner_.emplace(scope, settings()), request_.reruns)}, true);
    add_counts(seen, plan, all);

    const detail::cpu_model& model = plan.tables().front().core().model;
    if (plan.tables().front().all().empty()) {
        seen.notes.push_back("only the clock was read: the formulas for cycles are for Arm cores, "
                             "and this is " +
                             model.full_id());
    } else if (!has_row(all, nullptr, measure::status::counted)) {
        seen.notes.push_back("only the clock was read: " + all.rows.front().notes_text());
    } else if (cycles_in(seen.cores.front().counts) == nullptr && all.rows.size() == 1) {
        seen.notes.emplace_back("only the clock was read: 'chainpmu doctor' says why the counters "
                                "do not work");
    } else if (!seen.counts_kernel) {
        seen.notes.emplace_back(measure::user_mode_note);
    }
}

void live_run::add_counts(observation& seen, const measure::metric_plan& plan,
                          const measure::summary& all) const
{
    const std::string remedy = !request_.scope.is_program() ? "watch for longer"
                               : request_.reruns            ? "stop the other profiler"
                                                            : "add --rerun";
    for (const measure::part_name& part : measure::parts_in(all)) {
        const metrics::metric_table& table = plan.tables()[plan.type_of(part)];
        const std::vector<int>& cpus = table.core().events.cpus();
        seen.cores.push_back(
            {table.core(), name_cpus({cpus.begin(), cpus.end()}), plan.counts_of(all, part),
             has_row(all, &part, measure::status::not_counted)
                 ? "some events never got a counter, so this is not the whole picture: " + remedy
                 : ""});
        seen.cores.back().counts.groups.push_back(events_lacking(table));
    }
}

places live_run::locate(const advice& answer)
{
    if (answer.event.empty()) {
        places found = answer.cause == cause::no_cpu ? places{} : places_of_sleep(clock_->sleeps());
        if (found.functions.empty()) {
            found.notes.emplace_back("no function is named, as the time was not spent running");
        }
        return found;
    }
    if (answer.needs_root) {
        return {.event = answer.event,
                .notes = {"no function is named, as this user may not sample the kernel: run this "
                          "with sudo"}};
    }
    if (runner_->was_interrupted()) {
        return {.event = answer.event,
                .notes = {"no function is named, as the run was interrupted: end it with --timeout "
                          "instead"}};
    }
    try {
        return sample(answer.event);
    } catch (const std::runtime_error& error) {
        // The diagnosis stands without it.
        sampling_failed_ = true;
        return {.event = answer.event, .notes = {"no function is named: " + message_of(error)}};
    }
}

places live_run::sample(const std::string& event)
{
    lseek(STDIN_FILENO, input_start_, SEEK_SET);
    const recorder::hot_spots hot =
        recorder::find_hot_spots(event, request_.scope, sampling_.emplace(request_.scope.processes),
                                 request_.timeout, request_.output);

    // On the whole machine this command is sampled too, and is not what the user asks about.
    std::error_code unknown;
    const std::filesystem::path own_file =
        request_.scope.all_cpus ? std::filesystem::read_symlink("/proc/self/exe", unknown) : "";

    places found{event, hot.samples, {}, hot.notes};
    for (const recorder::hot_spot& each : hot.functions) {
        if (found.functions.size() < most_places && each.weight > 0 &&
            (own_file.empty() || each.file != own_file)) {
            found.functions.push_back(
                {each.name, each.full_name, each.file,
                 100 * static_cast<double>(each.weight) / static_cast<double>(hot.weight)});
        }
    }
    if (found.functions.empty()) {
        found.notes.push_back("no function is named, as there was no sample of " +
                              in_quotes(event) + ": give it more work");
    }
    if (request_.scope.is_program() && input_is_pipe()) {
        found.notes.emplace_back("if the command reads its input, the run that was sampled found "
                                 "the pipe empty: give it a file with '<'");
    }
    return found;
}

int live_run::conclude() const
{
    const int counted = runner_->conclude();
    const int sampled = sampling_failed_ ? exit_failure : sampling_ ? sampling_->conclude() : 0;
    return counted != exit_success ? counted : sampled;
}

observation without_arguments(observation seen, const measure::scope& scope)
{
    seen.subject = scope.all_cpus ? seen.subject : scope.shared_subject();
    if (scope.program.size() > 1) {
        seen.target = target_of(scope, {scope.program.front(), "ARGUMENTS"});
    }
    return seen;
}

} // namespace chainpmu::cli::why
