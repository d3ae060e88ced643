// SPDX-License-Identifier: MIT
#include "event_list.hpp"

#include "frame/command.hpp"
#include "frame/output.hpp"

#include <algorithm>

namespace chainpmu::cli::stat {
namespace {

constexpr std::string_view counting_modifiers = "ukhGHI";
// W is for the group. The others matter only to sampling, and get copied from "perf record" lines.
constexpr std::string_view other_modifiers = "WpPS";

[[noreturn]] void refuse(const std::string& text, const std::string& why)
{
    throw usage_error("cannot read the event " + in_quotes(text) + ": " + why);
}

std::string trimmed(std::string text)
{
    constexpr const char* blanks = " \t\r\n";
    return text.erase(text.find_last_not_of(blanks) + 1).erase(0, text.find_first_not_of(blanks));
}

// At the commas that are neither between slashes nor in braces.
std::vector<std::string> split_list(const std::string& list)
{
    std::vector<std::string> items(1);
    bool in_terms = false;
    bool in_group = false;

    for (const char letter : list) {
        if (letter == '/') {
            in_terms = !in_terms;
        } else if (letter == '{' || letter == '}') {
            if (in_group == (letter == '{')) {
                refuse(list, "braces must pair up, and cannot be nested");
            }
            in_group = !in_group;
        }
        if (letter == ',' && !in_terms && !in_group) {
            items.emplace_back();
        } else {
            items.back() += letter;
        }
    }
    if (in_terms || in_group) {
        refuse(list, in_terms ? "a closing '/' is missing" : "a closing '}' is missing");
    }

    std::transform(items.begin(), items.end(), items.begin(), trimmed);
    if (std::count(items.begin(), items.end(), "") > 0) {
        refuse(list, "a name is missing");
    }
    return items;
}

// What follows a name, a closing slash or a closing brace.
std::string letters_in(const std::string& item, std::size_t from)
{
    std::string letters = item.substr(std::min(from, item.size()));
    letters.erase(0, letters.starts_with(':') ? 1 : 0);

    const std::string known = std::string(counting_modifiers).append(other_modifiers);
    const std::size_t unknown = letters.find_first_not_of(known);
    if (unknown == std::string::npos) {
        return letters;
    }
    // Several letters that are not all perf's make a name, as in "sched:sched_switch".
    if (letters.find_first_not_of(known + "DebR") != std::string::npos && letters.size() > 3) {
        refuse(item, "tracepoints and breakpoints need perf");
    }
    refuse(item,
           "the modifier " + in_quotes(letters.substr(unknown, 1)) + " is not one of " + known);
}

// Moves the name= of "PMU/TERM,name=LABEL/" to the label.
void take_name_term(listed_event& event)
{
    const std::vector<std::string> parts = split(event.name, '/');
    std::vector<std::string> terms;
    for (const std::string& written : split(parts.at(1), ',')) {
        const std::string term = trimmed(written);
        if (term.starts_with("name=")) {
            event.label = term.substr(term.find('=') + 1);
        } else {
            terms.push_back(term);
        }
    }
    event.name = parts[0] + '/' + join(terms, ",") + '/';
}

listed_event parse_event(const std::string& item, const std::string& group_letters)
{
    const bool has_terms = item.find('/') != std::string::npos;
    const std::size_t end = has_terms ? item.find('/', item.find('/') + 1) + 1 : item.find(':');
    if (end == 0) {
        refuse(item, "a name is missing");
    }
    const std::string own_letters = letters_in(item, end);

    listed_event event{.name = item.substr(0, end), .modifiers = "", .label = item};
    if (event.name == "duration_time" || event.name == "user_time" || event.name == "system_time") {
        refuse(item, "it is perf's own; the text and --json reports always have that time");
    }
    for (const char letter : counting_modifiers) {
        const bool is_own = own_letters.find(letter) != std::string::npos;
        if (is_own || group_letters.find(letter) != std::string::npos) {
            event.modifiers += letter;
            if (!is_own) {
                event.label += event.label == event.name && !has_terms ? ":" : "";
                event.label += letter;
            }
        }
    }
    if (has_terms) {
        take_name_term(event);
    }
    return event;
}

listed_group parse_group(const std::string& item)
{
    const std::size_t closing = item.find('}');
    if (closing == std::string::npos) {
        return {.events = {parse_event(item, "")}};
    }
    if (!item.starts_with('{')) {
        refuse(item, "a comma is missing before '{'");
    }

    const std::string letters = letters_in(item, closing + 1);
    listed_group group{.events = {}, .weak = letters.find('W') != std::string::npos};
    for (const std::string& member : split_list(item.substr(1, closing - 1))) {
        group.events.push_back(parse_event(member, letters));
    }
    return group;
}

} // namespace

std::vector<listed_group> parse_event_list(const std::string& list)
{
    std::vector<listed_group> groups;
    for (const std::string& item : split_list(list)) {
        groups.push_back(parse_group(item));
    }
    return groups;
}

} // namespace chainpmu::cli::stat
