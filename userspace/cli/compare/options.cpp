// SPDX-License-Identifier: MIT
#include "options.hpp"

#include "measure/counting.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

constexpr std::uint64_t highest_runs = 100'000;

std::optional<double> percent_in(const std::string& text)
{
    return parse_real(trim(text.ends_with('%') ? text.substr(0, text.size() - 1) : text, " +"));
}

std::vector<limit> limits_in(const option& given)
{
    std::vector<limit> limits;
    for (const std::string& text : given.values) {
        const std::size_t equals = text.rfind('=');
        const std::optional<double> percent = percent_in(text.substr(equals + 1));
        if (equals == std::string::npos || equals == 0 || !percent ||
            text.find("%,") != std::string::npos) {
            throw usage_error(given.name() + " takes one limit such as instructions=2%, not " +
                              in_quotes(text) + "; for several, repeat it");
        }
        limits.push_back({trim(text.substr(0, equals)), *percent});
    }
    return limits;
}

double confidence_of(const compare_arguments& given)
{
    const std::string text = given.confidence.text().value_or("95");
    const double percent = percent_in(text).value_or(0);
    if (percent < 50 || percent > 99.99) {
        throw usage_error("--confidence takes a percentage from 50 to 99.99, not " +
                          in_quotes(text));
    }
    return percent / 100;
}

// Of an option that is given once for all commands, or once for each.
std::vector<std::string> one_for_each(const option& given, std::size_t commands,
                                      const char* otherwise)
{
    if (given.values.size() <= 1) {
        std::vector<std::string> copies(commands, given.text().value_or(otherwise));
        return copies;
    }
    if (given.values.size() != commands) {
        throw usage_error(fmt::format("give {} once, or once for each of the {} commands",
                                      given.name(), commands));
    }
    return given.values;
}

} // namespace

std::vector<invocation> commands_of(const compare_arguments& given)
{
    const std::vector<std::string>& lines = given.commands.values;
    if (lines.size() < (given.save.is_given() || given.baseline.is_given() ? 1U : 2U)) {
        throw usage_error("give two commands or more, each in quotes, or one with --baseline or "
                          "--save; see 'chainpmu compare -h'");
    }

    const std::vector<std::string> scripts = one_for_each(given.prepare, lines.size(), "");
    const std::vector<std::string> statuses = one_for_each(given.statuses, lines.size(), "0");
    std::vector<invocation> commands;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::optional<std::uint64_t> status = parse_number(statuses[index]);
        if (!status || *status > 255) {
            throw usage_error("--expect-status takes a number from 0 to 255, not " +
                              in_quotes(statuses[index]));
        }
        invocation& next = commands.emplace_back(invocation::of(lines[index]));
        next.prepare = scripts[index];
        next.expected_status = static_cast<int>(*status);
    }
    return commands;
}

std::vector<std::string> names_of(const compare_arguments& given)
{
    const std::size_t commands = given.commands.values.size();
    if (!given.names.is_given()) {
        if (given.baseline.is_given() && commands > 1) {
            throw usage_error("a baseline's benchmarks go by their names: give --name for each "
                              "command, or put a command and its arguments in one pair of quotes");
        }
        return std::vector<std::string>(commands);
    }
    if (given.names.values.size() != commands) {
        throw usage_error(fmt::format(
            "give --name once for each command: there are {} of those, and {} of --name", commands,
            given.names.values.size()));
    }

    std::vector<std::string> names;
    for (const std::string& text : given.names.values) {
        const std::string name = trim(text);
        if (name.empty() || printable(name) != name ||
            std::find(names.begin(), names.end(), name) != names.end()) {
            throw usage_error("--name takes printable text that no other command has, not " +
                              in_quotes(text));
        }
        names.push_back(name);
    }
    return names;
}

gate gate_of(const compare_arguments& given)
{
    const bool has_old = given.baseline.is_given() || given.commands.values.size() > 1;
    if (!has_old && given.limits.is_given()) {
        throw usage_error("--fail-above needs an old command or --baseline; to save a baseline "
                          "for a later limit, give --precise-for instead");
    }
    // Named commands that are saved are benchmarks of their own, unless a limit ties them together.
    const bool are_benchmarks = given.save.is_given() && given.names.is_given() &&
                                !given.baseline.is_given() && !given.limits.is_given();
    return {.limits = limits_in(given.limits),
            .confidence = confidence_of(given),
            .only_saves = !has_old || are_benchmarks};
}

run_budget budget_of(const compare_arguments& given)
{
    run_budget budget;
    const std::optional<std::uint64_t> first = given.runs.number(2, highest_runs);
    const std::optional<std::uint64_t> most =
        given.most_runs.number(first.value_or(2), highest_runs);
    budget.first = first.value_or(std::min(budget.first, most.value_or(budget.first)));
    budget.most = most.value_or(std::max(budget.most, budget.first));

    if (given.save.is_given()) {
        budget.first_saved = given.names.is_given() ? 0 : given.commands.values.size() - 1;
        budget.later_limits = limits_in(given.later_limits);
        budget.guesses_limit = !first && !given.later_limits.is_given() && !given.limits.is_given();
    }
    return budget;
}

std::vector<detail::event_group> events_of(const compare_arguments& given, const gate& rules,
                                           const run_budget& budget)
{
    std::vector<std::string> lists = given.events.values;
    for (const side& benchmark : rules.baseline) {
        for (const quantity& each : benchmark.quantities) {
            if (!given.events.is_given() && !each.event.empty() &&
                std::find(lists.begin(), lists.end(), each.event) == lists.end()) {
                lists.push_back(each.event);
            }
        }
    }
    std::vector<detail::event_group> groups = measure::parse_event_lists(
        lists.empty() ? std::vector<std::string>{"instructions,cycles,task-clock"} : lists);

    std::vector<limit> limits = rules.limits;
    limits.insert(limits.end(), budget.later_limits.begin(), budget.later_limits.end());
    for (const limit& each : limits) {
        const bool is_listed = std::any_of(groups.begin(), groups.end(), [&](const auto& group) {
            return std::any_of(group.events.begin(), group.events.end(), [&](const auto& event) {
                return each.covers({event.label, event.text});
            });
        });
        if (!is_listed && !each.covers({std::string(elapsed_name)}) &&
            !each.covers({std::string(memory_name)})) {
            groups.push_back({{detail::parse_event(each.event)}});
        }
    }
    return groups;
}

} // namespace chainpmu::cli::compare
