// SPDX-License-Identifier: MIT
#include "event_spec.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::detail {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

constexpr std::string_view counting_modifiers = "ukhGHI";
// W is for the group. The others are perf record's, and get copied from its command lines.
constexpr std::string_view other_modifiers = "WpPS";

// ENOENT says that the text names no event, and EINVAL that one of its terms is wrong.
[[noreturn]] void misspelt(std::string_view text, const std::string& why, int code = ENOENT)
{
    throw mistake(code, "cannot read the event " + in_quotes(text) + ": " + why);
}

// The first of these characters that is not in quotes, nor between slashes that open after `from`.
std::size_t find_outside(std::string_view text, std::string_view wanted, std::size_t from = 0)
{
    bool in_terms = false;
    bool quoted = false;

    for (std::size_t place = from; place < text.size(); ++place) {
        if (!in_terms && !quoted && wanted.find(text[place]) != nowhere) {
            return place;
        }
        quoted = quoted != (text[place] == '\'');
        in_terms = in_terms != (text[place] == '/' && !quoted);
    }
    if (quoted || in_terms) {
        misspelt(text, quoted ? "add the closing quote" : "add the closing '/'");
    }
    return nowhere;
}

// At the commas that are not in quotes, between slashes or in braces.
std::vector<std::string> split_items(std::string_view list)
{
    std::vector<std::string> items;
    std::size_t start = 0;
    bool in_group = false;

    for (std::size_t place = 0; (place = find_outside(list, ",{}", place)) != nowhere; ++place) {
        if (list[place] != ',') {
            if (in_group == (list[place] == '{')) {
                misspelt(list, "braces must pair up, and cannot be nested");
            }
            in_group = !in_group;
        } else if (!in_group) {
            items.push_back(trim(list.substr(start, place - start)));
            start = place + 1;
        }
    }
    if (in_group) {
        misspelt(list, "add the closing '}'");
    }
    items.push_back(trim(list.substr(start)));
    if (std::count(items.begin(), items.end(), "") > 0) {
        misspelt(list, "a name is missing; remove the comma, or add one");
    }
    return items;
}

// What follows a name, a closing slash or a closing brace.
std::string letters_from(std::string_view item, std::size_t from)
{
    std::string letters = trim(item.substr(std::min(from, item.size())));
    letters = trim(letters.substr(letters.starts_with(':') ? 1 : 0));

    const std::string known = std::string(counting_modifiers).append(other_modifiers);
    const std::size_t unknown = letters.find_first_not_of(known);
    if (unknown == nowhere) {
        return letters;
    }
    // Several letters that are not all perf's make a name, as in "sched:sched_switch".
    if (letters.find_first_not_of(known + "DebR") != nowhere && letters.size() > 3) {
        misspelt(item, "tracepoints and breakpoints need perf");
    }
    misspelt(item,
             "the modifier " + in_quotes(letters.substr(unknown, 1)) + " is not one of " + known);
}

std::string counting_modifiers_among(std::string_view letters)
{
    std::string modifiers(counting_modifiers);
    std::erase_if(modifiers, [&](char letter) { return letters.find(letter) == nowhere; });
    return modifiers;
}

struct written_term {
    std::string key;
    std::optional<std::string> value;
};

std::vector<written_term> split_terms(std::string_view terms, std::string_view event)
{
    std::vector<written_term> written;
    if (trim(terms).empty()) {
        return written;
    }
    for (std::size_t start = 0; start <= terms.size();) {
        const std::size_t end = std::min(find_outside(terms, ",", start), terms.size());
        const std::string_view term = terms.substr(start, end - start);
        const std::size_t equals = term.find('=');
        written.push_back({trim(term.substr(0, equals)), std::nullopt});
        if (equals != nowhere) {
            written.back().value = trim(trim(term.substr(equals + 1)), "'");
        }
        // A comma at the very end does no harm.
        if (written.back().key.empty() && (equals != nowhere || end < terms.size())) {
            misspelt(event, "a term has no name; write it as in 'event=0x8'", EINVAL);
        }
        start = end + 1;
    }
    std::erase_if(written, [](const written_term& term) { return term.key.empty(); });
    return written;
}

event_term to_numeric(const written_term& term, std::string_view event)
{
    const std::optional<std::uint64_t> number = parse_number(term.value.value_or(""));
    if (term.value && !number) {
        misspelt(event,
                 "the term " + in_quotes(term.key + '=' + *term.value) +
                     " needs a number, such as 0x1b or 27",
                 EINVAL);
    }
    return {term.key, number};
}

// perf's own terms go to their members, and the PMU's to `terms`.
void take_terms(event_spec& spec, std::string_view terms)
{
    for (const written_term& term : split_terms(terms, spec.text)) {
        const bool is_rate = term.key == "period" || term.key == "freq";
        if ((is_rate || term.key == "name") && term.value.value_or("").empty()) {
            misspelt(spec.text, "give the term " + in_quotes(term.key) + " a value", EINVAL);
        }

        if (term.key == "name") {
            spec.label = term.value.value_or("");
        } else if (is_rate) {
            spec.period = spec.frequency = std::nullopt;
            (term.key == "period" ? spec.period : spec.frequency) =
                to_numeric(term, spec.text).value;
        } else if (term.key != "percore" && term.key != "metric-id") {
            // Those two change only how perf lays out a report.
            spec.terms.push_back(to_numeric(term, spec.text));
        }
    }
}

event_group parse_group(const std::string& item)
{
    const std::size_t opening = find_outside(item, "{");
    if (opening == nowhere) {
        return {.events = {parse_event(item)}};
    }
    // A group may have a name, which perf stat does not print either.
    if (item.find_first_of(":/") < opening) {
        misspelt(item, "add a comma before '{'");
    }

    const std::size_t closing = find_outside(item, "}", opening);
    const std::string letters = letters_from(item, closing + 1);
    event_group group{.events = {}, .weak = letters.find('W') != nowhere};
    for (const std::string& member : split_items(item.substr(opening + 1, closing - opening - 1))) {
        group.events.push_back(parse_event(member));
        group.events.back().add_modifiers(letters);
    }
    return group;
}

} // namespace

void event_spec::add_modifiers(std::string_view letters)
{
    const bool is_named = label != text;
    for (const char letter : counting_modifiers_among(letters)) {
        if (modifiers.find(letter) == nowhere) {
            text += text.find_first_of(":/") == nowhere ? ":" : "";
            text += letter;
        }
    }
    modifiers = counting_modifiers_among(std::string(modifiers).append(letters));
    label = is_named ? label : text;
}

event_spec parse_event(std::string_view text)
{
    event_spec spec{.text = trim(text)};
    spec.label = spec.text;

    std::size_t end = spec.text.find_first_of(":/");
    const std::string head = trim(spec.text.substr(0, end));
    if (head.empty()) {
        misspelt(text, "a name is missing; 'chainpmu events list' has this machine's");
    }
    if (head == "duration_time" || head == "user_time" || head == "system_time") {
        misspelt(text, "it is perf's own; the text and --json reports always have that time");
    }

    if (end != nowhere && spec.text[end] == '/') {
        const std::size_t first = end + 1;
        end = find_outside(spec.text, "/", first);
        if (end == nowhere) {
            misspelt(text, "add the closing '/'");
        }
        spec.pmu = head;
        take_terms(spec, std::string_view(spec.text).substr(first, end++ - first));
    } else {
        spec.name = head;
    }
    spec.modifiers = counting_modifiers_among(letters_from(spec.text, end));
    return spec;
}

std::vector<event_group> parse_event_list(std::string_view list)
{
    std::vector<event_group> groups;
    for (const std::string& item : split_items(list)) {
        groups.push_back(parse_group(item));
    }
    return groups;
}

std::vector<event_term> parse_terms(std::string_view terms, std::string_view event)
{
    std::vector<event_term> parsed;
    for (const written_term& term : split_terms(terms, event)) {
        parsed.push_back(to_numeric(term, event));
    }
    return parsed;
}

} // namespace chainpmu::detail
