// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "flame_graph.hpp"
#include "frame/destination.hpp"
#include "frame/json.hpp"
#include "frame/output.hpp"
#include "frame/table.hpp"
#include "measure/options.hpp"
#include "measure/scope.hpp"
#include "recorder/recorder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <climits>

namespace chainpmu::cli::record {
namespace {

struct record_arguments : arguments {
    option event =
        add("-e,--event", "EVENT", "What to sample, instead of cycles", {.suggest = event_names});
    option frequency = add("-F,--freq", "N", "Take about N samples a second (1000)");
    option period =
        add("-c,--count", "N", "Take a sample every N events", {.excludes = {&frequency}});
    option pid = add("-p,--pid", "PID", "Sample this running process");
    option timeout = measure::timeout_option(this);
    option output = add("-o,--output", "FILE", "Write the flame graph to FILE (flamegraph.svg)");
    option folded = add("--folded", "FILE", "Write folded stacks too");
    option top = add("-n,--top", "N", "Show N functions (15)");
    option tables = measure::tables_option(this);
    option json = json_flag(this);
};

struct findings {
    std::string title;
    std::uint64_t total;
    std::vector<hot_function> functions;
    std::string picture;
};

void add_notes(recorded& result, const named_stacks& stacks)
{
    if (result.lost > 0) {
        result.notes.push_back(with_commas(result.lost) +
                               " records were lost: lower -F, or raise -c");
    }
    if (result.collected.was_throttled()) {
        result.notes.emplace_back(
            "the kernel paused sampling, which was too fast: lower -F, or raise -c");
    }
    std::uint64_t without_callers = 0;
    for (const auto& [frames, weight] : stacks) {
        without_callers += frames.size() <= 2 ? weight : 0;
    }
    if (without_callers > total_of(stacks) / 2) {
        result.notes.emplace_back(
            "most samples have no callers: build with -fno-omit-frame-pointer");
    }
}

double percent_of(std::uint64_t weight, const findings& found)
{
    return 100 * static_cast<double>(weight) / static_cast<double>(found.total);
}

std::string as_text(const findings& found, const recorded& result)
{
    table rows({{"self", align::right}, {"total", align::right}, {"file"}, {"function"}});
    for (const auto& [where, self, total] : found.functions) {
        rows.add({{fmt::format("{:6.2f}%", percent_of(self, found)), style::bold},
                  fmt::format("{:.2f}%", percent_of(total, found)),
                  {std::filesystem::path(where.file).filename().string(), style::dim},
                  where.name});
    }
    std::string text = '\n' + printable(found.title) + "\n\n" + rows.text() + '\n';
    for (const std::string& note : result.notes) {
        text += wrapped("Note: ", note);
    }
    return text + "The flame graph is in " + in_quotes(found.picture) + ": open it in a browser.\n";
}

std::string as_json(const findings& found, const recorded& result)
{
    json functions = json::array();
    for (const auto& [where, self, total] : found.functions) {
        functions.push_back({{"function", where.name},
                             {"file", where.file},
                             {"self", self},
                             {"self_percent", percent_of(self, found)},
                             {"total", total},
                             {"total_percent", percent_of(total, found)}});
    }
    return json_text({{"event", result.event},
                      {"samples", result.collected.samples()},
                      {"weight", found.total},
                      {"lost", result.lost},
                      {"flame_graph", found.picture},
                      {"functions", functions},
                      {"notes", result.notes}});
}

recording_plan plan_of(const record_arguments& given)
{
    if (given.program.empty() && !given.pid.is_given()) {
        throw usage_error("nothing to sample: give a command or -p; see 'chainpmu record -h'");
    }
    const std::string event = given.event.text().value_or("");
    if (given.event.is_given()) {
        const std::vector<detail::event_group> groups = detail::parse_event_list(event);
        if (groups.size() > 1 || groups.front().events.size() > 1) {
            throw usage_error("--event takes one event here, not " + in_quotes(event));
        }
    }
    sampling how = measure::stack_sampling();
    how.period = given.period.number(1, INT64_MAX).value_or(0);
    how.frequency = given.frequency.number(1, 100'000).value_or(how.frequency);
    return {event, how, given.program, static_cast<pid_t>(given.pid.number(1, INT_MAX).value_or(0)),
            measure::milliseconds_of(given.timeout)};
}

int run(const record_arguments& given)
{
    measure::choose_tables(given.tables);
    recording_plan plan = plan_of(given);
    const std::uint64_t top = given.top.number(1).value_or(15);
    const std::string picture_name = given.output.text().value_or("flamegraph.svg");
    const old_file fate = given.output.is_given() ? old_file::replaced : old_file::set_aside;
    const std::optional<std::string> stacks_name = given.folded.text();
    if (stacks_name && (are_one_output(picture_name, *stacks_name) ||
                        (fate == old_file::set_aside &&
                         is_one_file(name_set_aside(picture_name), *stacks_name)))) {
        throw usage_error("--folded and the flame graph need a file each");
    }
    destination picture(picture_name, inputs_of(given), fate);
    std::optional<destination> stacks_file;
    if (stacks_name) {
        stacks_file.emplace(*stacks_name, inputs_of(given));
    }
    // A pipe gets the one thing that was asked for.
    const bool is_taken =
        picture.stream() == stdout || (stacks_file && stacks_file->stream() == stdout);
    plan.output = is_taken || given.json.is_given() ? STDERR_FILENO : STDOUT_FILENO;

    const measure::scope whom{.program = plan.program,
                              .processes = measure::listed_tasks(given.pid)};
    supervisor program(whom.processes);
    recorded result = take_samples(plan, program);
    const named_stacks stacks = name_stacks(result.collected);
    if (stacks.empty()) {
        throw exit_error(
            program.status() != exit_success ? program.status() : exit_failure,
            "there are no samples of " + in_quotes(result.event) +
                ": run for longer, raise -F, or ask 'chainpmu doctor' whether sampling works");
    }
    add_notes(result, stacks);

    const std::uint64_t samples = result.collected.samples();
    const std::string title = fmt::format("{} sample{} of {} in ", with_commas(samples),
                                          samples == 1 ? "" : "s", result.event);
    findings found{title + whom.subject(), total_of(stacks), hottest(stacks), picture_name};
    found.functions.resize(std::min<std::size_t>(found.functions.size(), top));

    picture.write(flame_graph(stacks, title + whom.shared_subject(), result.event));
    if (picture.has_set_aside()) {
        result.notes.push_back("the previous flame graph is now " +
                               in_quotes(name_set_aside(picture_name).string()));
    }
    if (stacks_file) {
        stacks_file->write(folded(stacks));
    }
    print(given.json.is_given() ? as_json(found, result) : as_text(found, result),
          is_taken ? stderr : stdout);
    flush();
    return program.conclude();
}

} // namespace

command subcommand()
{
    return {.name = "record",
            .summary = "Show a program's hottest functions, and draw a flame graph",
            .takes_program = true,
            .examples = {{"chainpmu record ./program", "see where its cycles go"},
                         {"chainpmu record -e l1d_cache_refill -p 1234 --timeout 5000",
                          "see where a process misses the cache"}},
            .run = run};
}

} // namespace chainpmu::cli::record
