// SPDX-License-Identifier: MIT
#include "selection.hpp"

#include "frame/output.hpp"
#include "resolve/resolver.hpp"

#include <linux/chainpmu.h>

#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <system_error>

namespace chainpmu::cli::events {
namespace {

// As many as PMUv3 has event numbers.
constexpr std::size_t most_numbers = 0x10000;

bool matches(const std::string& pattern, const catalogue_entry& entry)
{
    const std::string name = fold(entry.name);
    if (pattern.find_first_of("*?[") == std::string::npos) {
        return name.find(fold(pattern)) != std::string::npos;
    }
    // Between brackets, '-' makes a range.
    const bool has_set = pattern.find('[') != std::string::npos;
    return fnmatch((has_set ? pattern : fold(pattern)).c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

std::vector<model_event> all_events(const selection& from, bool with_siblings)
{
    std::vector<model_event> events;
    for (const catalogue& model : from.models) {
        for (const catalogue_entry& entry : model.events()) {
            events.push_back({&model, entry});
        }
        for (auto& entry :
             with_siblings ? model.sibling_events() : std::vector<catalogue_entry>{}) {
            events.push_back({&model, std::move(entry)});
        }
    }
    for (const catalogue_entry& entry : from.generic) {
        events.push_back({nullptr, entry});
    }
    return events;
}

catalogue_entry entry_for_number(const catalogue& model, std::uint64_t number)
{
    try {
        return model.by_config(number);
    } catch (const std::system_error& error) {
        throw usage_error(message_of(error));
    }
}

[[noreturn]] void fail_to_find(const selection& from, const std::string& what,
                               const std::string& name)
{
    std::set<std::string> near;
    std::string advice;
    for (const catalogue& model : from.models) {
        const std::vector<std::string> names = model.nearest_names(name);
        near.insert(names.begin(), names.end());
        advice = model.table().empty() ? "; " + missing_table(model) : advice;
    }
    throw exit_error(exit_failure, what + (name.empty() ? "" : ' ' + in_quotes(name)) +
                                       (near.empty() ? ""
                                                     : "; the nearest names are " +
                                                           join({near.begin(), near.end()}, ", ")) +
                                       advice);
}

} // namespace

option cpu_option(arguments* owner)
{
    return owner->add("--cpu", "ID",
                      "Another CPU: a MIDR such as 0x410fd034, or such as AuthenticAMD-23-31");
}

std::string missing_table(const catalogue& model)
{
    if (const detail::cpu_model kind = detail::model_named(model.cpu());
        !kind.is_arm() && !kind.is_amd()) {
        return "there are tables for arm64 and AMD only, not for " + model.cpu();
    }
    if (event_tables().empty()) {
        return "no vendor tables are installed: run 'make install', or give --tables the "
               "kernel's tools/perf/pmu-events/arch";
    }
    return event_tables().string() + " has no table for " + model.cpu();
}

std::vector<model_event> matching(const selection& from, const std::string& patterns,
                                  bool with_siblings)
{
    std::vector<model_event> events = all_events(from, with_siblings);
    const auto finds = [&](const std::string& pattern) {
        return std::any_of(events.begin(), events.end(),
                           [&](const model_event& event) { return matches(pattern, event.entry); });
    };

    std::vector<std::string> wanted = split(patterns, ',');
    std::erase(wanted, "");
    if (wanted.empty()) {
        wanted.emplace_back();
    }
    std::set<std::string> of_siblings;
    for (const std::string& pattern : wanted) {
        if (with_siblings || !finds(pattern)) {
            of_siblings.insert(pattern);
        }
    }
    if (!with_siblings && !of_siblings.empty()) {
        events = all_events(from, true);
    }

    for (const std::string& pattern : wanted) {
        if (!finds(pattern)) {
            fail_to_find(from, pattern.empty() ? "no event is listed" : "no event matches",
                         pattern);
        }
    }
    std::erase_if(events, [&](const model_event& event) {
        // A saved table's own entries can be from a sibling, too.
        const bool is_borrowed = event.entry.origin == event_origin::sibling &&
                                 event.entry.probed == probe_result::not_probed;
        return std::none_of(wanted.begin(), wanted.end(), [&](const std::string& pattern) {
            return matches(pattern, event.entry) && (!is_borrowed || of_siblings.contains(pattern));
        });
    });
    return events;
}

std::vector<model_event> named(const selection& from, const std::string& name)
{
    // In sysfs, and so in perf's list, the module's names have this prefix.
    constexpr std::string_view prefix = CHAINPMU_EVENT_NAME_PREFIX;
    const std::string key = fold(name).substr(fold(name).starts_with(prefix) ? prefix.size() : 0);
    std::vector<model_event> found = all_events(from, false);
    std::erase_if(found, [&](const model_event& event) { return fold(event.entry.name) != key; });
    if (!found.empty()) {
        return found;
    }

    const std::optional<std::uint64_t> number = detail::raw_number(key);
    for (const catalogue& model : from.models) {
        if (const auto entry = number ? entry_for_number(model, *number) : model.find(key)) {
            found.push_back({&model, *entry});
        }
    }
    if (found.empty()) {
        fail_to_find(from, "unknown event", name);
    }
    return found;
}

std::vector<model_event> numbered(const selection& from, const std::string& ranges)
{
    std::set<std::uint64_t> numbers;
    for (const std::string& range : ranges.empty() ? std::vector{ranges} : split(ranges, ',')) {
        const std::size_t dash = range.find('-');
        const std::optional<std::uint64_t> first = parse_number(range.substr(0, dash));
        const std::optional<std::uint64_t> last = parse_number(range.substr(dash + 1));
        if (!first || !last || *last < *first) {
            throw usage_error("--range takes FIRST-LAST, such as 0xc0-0xff, not " +
                              in_quotes(range));
        }
        for (std::uint64_t step = 0; step <= *last - *first; ++step) {
            numbers.insert(*first + step);
            if (numbers.size() > most_numbers) {
                throw usage_error("--range takes at most " + with_commas(most_numbers) +
                                  " numbers");
            }
        }
    }

    std::vector<model_event> events;
    for (const catalogue& model : from.models) {
        for (const std::uint64_t number : numbers) {
            events.push_back({&model, entry_for_number(model, number)});
        }
    }
    return events;
}

} // namespace chainpmu::cli::events
