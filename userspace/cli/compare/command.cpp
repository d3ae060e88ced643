// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "baseline.hpp"
#include "follow_up.hpp"
#include "frame/destination.hpp"
#include "frame/output.hpp"
#include "frame/shell_words.hpp"
#include "frame/supervisor.hpp"
#include "options.hpp"
#include "remarks.hpp"
#include "report.hpp"
#include "support/sysfs.hpp"
#include "trial.hpp"

#include <fmt/format.h>

namespace chainpmu::cli::compare {
namespace {

// A script must be able to tell a regression from everything else, so nothing else gives 1.
constexpr int exit_slower = 1;
constexpr int exit_undecided = 3;
constexpr int exit_broken = 4;

int status_of(standing result)
{
    constexpr std::array statuses{exit_success, exit_undecided, exit_broken, exit_slower};
    return statuses.at(static_cast<std::size_t>(result));
}

// The files are checked before the runs, which may be long.
class output_files {
public:
    output_files(const compare_arguments& given, const std::vector<invocation>& commands)
    {
        refuse_clashes(given);
        std::vector<std::string> words;
        for (const invocation& each : commands) {
            words.insert(words.end(), each.environment.begin(), each.environment.end());
            words.insert(words.end(), each.words.begin() + 1, each.words.end());
        }

        std::vector<std::string> inputs = inputs_of(given, words);
        const auto open_if_given = [&](std::optional<destination>& file, const option& name) {
            if (name.is_given()) {
                file.emplace(name.values.back(), inputs);
            }
        };
        // Saving over the baseline is how it is kept up to date.
        open_if_given(baseline, given.save);
        inputs.push_back(given.baseline.text().value_or(""));
        open_if_given(json, given.json_file);
        open_if_given(markdown, given.markdown_file);
    }

    std::optional<destination> baseline;
    std::optional<destination> json;
    std::optional<destination> markdown;

private:
    static void refuse_clashes(const compare_arguments& given)
    {
        for (const option* one : {&given.json_file, &given.markdown_file}) {
            if (one->is_given() && are_one_output(one->values.back(), "-")) {
                throw usage_error(one->name() + " names standard output, which has the table: "
                                                "name a file, or use --json or --markdown");
            }
            for (const option* other : {&given.save, &given.json_file}) {
                if (one != other && one->is_given() && other->is_given() &&
                    are_one_output(one->values.back(), other->values.back())) {
                    throw usage_error(one->name() + " and " + other->name() +
                                      " name one file: give each its own");
                }
            }
        }
    }
};

void add_saving_notes(outcome& compared, const compare_arguments& given, const run_budget& budget)
{
    for (std::size_t index = budget.first_saved; index < compared.sides.size(); ++index) {
        for (const quantity& each : compared.sides[index].quantities) {
            const std::optional<double> limit = lowest_limit_on(each, budget.later_limits);
            if (limit && each.counted && !each.is_upper_bound &&
                !is_precise_for(*each.counted, *limit, compared.rules.confidence)) {
                compared.notes.push_back(fmt::format(
                    "after {} runs {} of {} still varies so much that a limit of {:g}% may stay "
                    "undecided: raise --max-runs, or stop other work on the machine",
                    each.counted->runs, in_quotes(each.name), in_quotes(compared.label_of(index)),
                    *limit));
            }
        }
    }
    if (compared.rules.only_saves) {
        compared.notes.push_back(
            "these counts are the baseline: to compare with them, give --baseline " +
            quote_command({given.save.values.back()}) +
            (given.names.is_given() ? " and the same --name" : ""));
    }
}

void save_baseline(destination& file, const outcome& compared, const compare_arguments& given,
                   const run_budget& budget)
{
    std::vector<side> measured(compared.sides.begin() +
                                   static_cast<std::ptrdiff_t>(budget.first_saved),
                               compared.sides.end());
    // A file's only benchmark needs no --name, and keeps the name that it has.
    if (!given.names.is_given() && !compared.rules.baseline.empty()) {
        measured.front().name = compared.rules.baseline.front().name;
    }
    file.write(baseline_text(file.stream() != nullptr ? std::vector<side>{}
                                                      : benchmarks_to_keep(given.save.values.back(),
                                                                           given.names.is_given()),
                             measured));
}

int compare_commands(const compare_arguments& given)
{
    const std::vector<invocation> commands = commands_of(given);
    const std::vector<std::string> names = names_of(given);
    const run_budget budget = budget_of(given);
    gate rules = gate_of(given);
    const bool is_stdin_free = given.baseline.text() != "-";
    if (!is_stdin_free && given.input.text() == "-") {
        throw usage_error(
            "--baseline and --input cannot both be standard input: name a file for one");
    }
    measure::choose_tables(given.tables);
    if (const std::optional<std::string> file = given.baseline.text()) {
        rules.baseline = benchmarks_named(names, read_baseline(*file), *file);
    }

    const trial_plan plan{commands,
                          names,
                          events_of(given, rules, budget),
                          choose_place(measure::listed_cpus(given.cpus), rules.baseline),
                          given.warmups.number(0, 100'000).value_or(1),
                          given.show_output.is_given()};
    output_files files(given, commands);
    if (files.baseline && files.baseline->stream() == nullptr) {
        benchmarks_to_keep(given.save.values.back(), given.names.is_given());
    }

    const feed input(given.input.text(), is_stdin_free);
    trial runs(plan, input);
    outcome compared{rules,
                     run_until_decided(rules, commands.size(), budget,
                                       [&](const auto& totals) { return runs.run_up_to(totals); })};
    compared.baseline_file = given.baseline.text().value_or("");
    compared.where = name_cpus(plan.place.cpus) + " (" + plan.place.conditions.cpu + ')';
    compared.next = follow_up_on(compared, commands, input.name());
    compared.notes = measure::texts_of(runs.notes());
    if (input.withholds_stdin()) {
        compared.notes.emplace_back("the commands did not get what was piped to standard input: to "
                                    "give it to each run, add '--input -'");
    }
    const std::vector<std::string> remarks = notes_on(compared);
    compared.notes.insert(compared.notes.end(), remarks.begin(), remarks.end());
    add_saving_notes(compared, given, budget);

    print(given.json.is_given()       ? as_json(compared)
          : given.markdown.is_given() ? as_markdown(compared)
                                      : as_text(compared));
    flush();
    for (const std::string& complaint : complaints_about(compared)) {
        complain(complaint);
    }
    if (files.json) {
        files.json->write(as_json(compared));
    }
    if (files.markdown) {
        files.markdown->write(as_markdown(compared));
    }

    // A regression must not become the next run's baseline.
    const standing result = worst_of(compared.comparisons);
    if (files.baseline && result == standing::kept) {
        save_baseline(*files.baseline, compared, given, budget);
    } else if (files.baseline) {
        complain("no baseline was saved, since the gate did not pass: to accept these counts, "
                 "leave out --fail-above");
    }
    return status_of(result);
}

int run(const compare_arguments& given)
{
    try {
        return compare_commands(given);
    } catch (const exit_error& error) {
        // Only now, so that the progress bar has been erased.
        if (error.status() > exit_after_signal(0)) {
            let_signal_through(error.status() - exit_after_signal(0));
        }
        throw;
    } catch (const mistake&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw exit_error(exit_broken, "out of memory: free some, or raise 'ulimit -v'");
    } catch (const std::exception& error) {
        throw exit_error(exit_broken, message_of(error));
    }
}

} // namespace

command subcommand()
{
    return {.name = "compare",
            .summary = "Say whether a change made a program slower",
            .examples =
                {{"chainpmu compare './old input' './new input'", "run both in turns"},
                 {"chainpmu compare --input data -n fast 'gzip -1' -n usual gzip -n best 'gzip -9'",
                  "compare several with the first"},
                 {"chainpmu compare --save base.json ./program", "keep a baseline"},
                 {"chainpmu compare --baseline base.json --fail-above instructions=2% ./program",
                  "exit with 1 if it is slower, 3 if that stays undecided, 4 if something broke"}},
            .run = run};
}

} // namespace chainpmu::cli::compare
