// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "events/selection.hpp"
#include "flame_graph.hpp"
#include "frame/destination.hpp"
#include "frame/json.hpp"
#include "frame/table.hpp"
#include "recorder.hpp"
#include "stat/runner.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <climits>

namespace chainpmu::cli::profiling {
namespace {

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
    table rows(
        {{"self", table::align::right}, {"total", table::align::right}, {"file"}, {"function"}});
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

recording_plan plan_of(const arguments& given)
{
    if (given.program.empty() && !given.has("--pid")) {
        throw usage_error("nothing to sample: give a command or -p; see 'chainpmu record -h'");
    }
    const std::string event = given.text("--event").value_or("");
    if (given.has("--event")) {
        const std::vector<detail::event_group> groups = detail::parse_event_list(event);
        if (groups.size() > 1 || groups.front().events.size() > 1) {
            throw usage_error("--event takes one event here, not " + in_quotes(event));
        }
    }
    return {event,
            {.period = given.number("--count", 1, INT64_MAX).value_or(0),
             .frequency = given.number("--freq", 1, 100'000).value_or(1000),
             .call_chain = true,
             .mappings = true},
            given.program,
            static_cast<pid_t>(given.number("--pid", 1, INT_MAX).value_or(0)),
            stat::milliseconds_of(given, "--timeout"),
            given.has("--json") || given.text("--output") == "-" || given.text("--folded") == "-"
                ? STDERR_FILENO
                : STDOUT_FILENO};
}

int run(const arguments& given)
{
    choose_tables(given);
    const recording_plan plan = plan_of(given);
    const std::uint64_t top = given.number("--top", 1).value_or(15);
    const std::string picture_name = given.text("--output").value_or("flamegraph.svg");
    if (given.text("--folded") == picture_name) {
        throw usage_error("--folded and --output need a file each");
    }
    destination picture(picture_name, false);
    std::optional<destination> stacks_file;
    if (given.has("--folded")) {
        stacks_file.emplace(given.text("--folded"), false);
    }

    recorded result = take_samples(plan);
    const named_stacks stacks = name_stacks(result.collected);
    if (stacks.empty()) {
        throw exit_error(
            result.status != exit_success ? result.status : exit_failure,
            "there are no samples of " + in_quotes(result.event) +
                ": run for longer, raise -F, or ask 'chainpmu doctor' whether sampling works");
    }
    add_notes(result, stacks);

    const stat::scope whom{.program = plan.program,
                           .processes = stat::listed_tasks(given, "--pid")};
    const std::uint64_t samples = result.collected.samples();
    findings found{fmt::format("{} sample{} of {} in {}", with_commas(samples),
                               samples == 1 ? "" : "s", result.event, whom.subject()),
                   total_of(stacks), hottest(stacks), picture_name};
    found.functions.resize(std::min<std::size_t>(found.functions.size(), top));

    picture.write(flame_graph(stacks, found.title, result.event));
    if (stacks_file) {
        stacks_file->write(folded(stacks));
    }
    // A pipe gets the one thing that was asked for.
    const bool is_taken =
        picture.stream() == stdout || (stacks_file && stacks_file->stream() == stdout);
    print(given.has("--json") ? as_json(found, result) : as_text(found, result),
          is_taken ? stderr : stdout);
    flush();

    if (result.signal != 0 && result.status == exit_after_signal(result.signal)) {
        die_of(result.signal);
    }
    return result.status;
}

} // namespace
} // namespace chainpmu::cli::profiling

namespace chainpmu::cli {

command record_command()
{
    return {
        .name = "record",
        .summary = "Show a program's hottest functions, and draw a flame graph",
        .options = {{.names = "-e,--event",
                     .value = "EVENT",
                     .help = "What to sample, instead of cycles",
                     .suggest = event_names},
                    {.names = "-F,--freq",
                     .value = "N",
                     .help = "Take about N samples a second (1000)"},
                    {.names = "-c,--count",
                     .value = "N",
                     .help = "Take a sample every N events",
                     .excludes = {"--freq"}},
                    {.names = "-p,--pid", .value = "PID", .help = "Sample this running process"},
                    stat::timeout_option(),
                    {.names = "-o,--output",
                     .value = "FILE",
                     .help = "Write the flame graph to FILE (flamegraph.svg)"},
                    {.names = "--folded", .value = "FILE", .help = "Write folded stacks too"},
                    {.names = "-n,--top", .value = "N", .help = "Show N functions (15)"},
                    tables_option(),
                    json_option()},
        .takes_program = true,
        .examples = {{"chainpmu record ./program", "see where its cycles go"},
                     {"chainpmu record -e l1d_cache_refill -p 1234 --timeout 5000",
                      "see where a process misses the cache"}},
        .run = profiling::run};
}

} // namespace chainpmu::cli
