// SPDX-License-Identifier: MIT
#include "script_text.hpp"

#include "frame/output.hpp"
#include "recording.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace chainpmu::cli::perf_text {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
// perf cuts its words for a data source short at this length.
constexpr std::size_t longest_words = 82;

// Letters are tested by hand, since find_first_of() makes a library call for each letter.
bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool is_hex_digit(char letter)
{
    return is_digit(letter) || (letter >= 'a' && letter <= 'f') || (letter >= 'A' && letter <= 'F');
}

bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r';
}

void skip_blanks(std::string_view& text)
{
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
}

std::string_view first_word(std::string_view text)
{
    return {text.begin(), std::find_if(text.begin(), text.end(), is_blank)};
}

bool has(std::string_view text, std::string_view part)
{
    return text.find(part) != nowhere;
}

bool take(std::string_view& text, char letter)
{
    const bool is_next = !text.empty() && text.front() == letter;
    text.remove_prefix(is_next ? 1 : 0);
    return is_next;
}

template <typename Number>
bool take_number(std::string_view& text, Number& number, int base)
{
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
    text = {end, text.end()};
    return error == std::errc{};
}

// Does it begin as in "/P/-/-/" or "/PN/-/-/"?
bool starts_with_flags(std::string_view text)
{
    const auto take_flag = [&text](std::string_view letters) {
        return take(text, '/') && !text.empty() && has(letters, text.substr(0, 1)) &&
               take(text, text.front());
    };
    if (!take_flag("MP-")) {
        return false;
    }
    take(text, 'N');
    return take_flag("X-") && take_flag("A-") && take(text, '/');
}

std::size_t find_flags(std::string_view text)
{
    std::size_t slash = text.find('/');
    while (slash != nowhere && !starts_with_flags(text.substr(slash))) {
        slash = text.find('/', slash + 1);
    }
    return slash;
}

// "0x1234/". With the dso field, a file's name in parentheses comes before the slash, after a
// space in perf 6.12. It may hold anything.
bool take_address(std::string_view& text, std::uint64_t& address, bool is_source)
{
    if (!take(text, '0') || !(take(text, 'x') || take(text, 'X')) ||
        !take_number(text, address, 16)) {
        return false;
    }
    if (text.starts_with('(') || text.starts_with(" (")) {
        const std::size_t slash =
            is_source ? text.find("/0x", text.find(")/0x")) : find_flags(text);
        text.remove_prefix(std::min(slash, text.size()));
    }
    return take(text, '/');
}

// Empty if the word is not in the list.
template <std::size_t Size>
std::optional<std::uint8_t> index_in(const std::array<std::string_view, Size>& list,
                                     std::string_view word)
{
    const auto index =
        static_cast<std::size_t>(std::find(list.begin(), list.end(), word) - list.begin());
    return index < Size ? std::optional(static_cast<std::uint8_t>(index)) : std::nullopt;
}

// "TYPE" from perf 6.1, and "TYPE/SPECULATION" from 6.12. Later names and fields are passed over.
bool read_names(std::string_view names, branch_entry& entry)
{
    static constexpr std::array<std::string_view, 15> types{
        "",       "COND",      "UNCOND",   "IND",  "CALL", "IND_CALL", "RET",  "SYSCALL",
        "SYSRET", "COND_CALL", "COND_RET", "ERET", "IRQ",  "SERROR",   "NO_TX"};
    // perf names the last five after the machine that it runs on.
    static constexpr std::array<std::string_view, 13> extended_types{
        "FAULT_ALGN",       "FAULT_DATA",       "FAULT_INST",      "ARCH_1",    "ARCH_2",
        "ARCH_3",           "ARCH_4",           "ARCH_5",          "ARM64_FIQ", "ARM64_DEBUG_HALT",
        "ARM64_DEBUG_EXIT", "ARM64_DEBUG_INST", "ARM64_DEBUG_DATA"};
    static constexpr std::array<std::string_view, 4> speculations{
        "-", "SPEC_WRONG_PATH", "NON_SPEC_CORRECT_PATH", "SPEC_CORRECT_PATH"};

    const std::string_view type = names.substr(0, names.find('/'));
    std::string_view speculation = names.substr(std::min(type.size() + 1, names.size()));
    speculation = speculation.substr(0, speculation.find('/'));

    if (const std::optional<std::uint8_t> index = index_in(types, type)) {
        entry.type = branch_type{*index};
    } else if (const std::optional<std::uint8_t> extended = index_in(extended_types, type)) {
        entry.type = branch_type::extended;
        entry.extended_type =
            static_cast<extended_branch_type>(*extended < 8 ? *extended : *extended - 5);
    }
    entry.speculation = branch_speculation{index_in(speculations, speculation).value_or(0)};

    // An address here is the next entry, whose space has been lost.
    return !has(names, "0x");
}

// Returns what is wrong with it, or null.
const char* take_entry(std::string_view& text, branch_text& branch)
{
    branch_entry& entry = branch.entry;
    if (!take_address(text, entry.from, true) || !take_address(text, entry.to, false)) {
        return "it does not begin with two 64-bit addresses";
    }

    entry.mispredicted = take(text, 'M');
    entry.predicted = !entry.mispredicted && take(text, 'P');
    const bool has_prediction = entry.mispredicted || entry.predicted || take(text, '-');
    branch.not_taken = take(text, 'N');
    if (!has_prediction || !take(text, '/')) {
        return "the prediction is not M, P or -, with or without N";
    }
    entry.in_transaction = take(text, 'X');
    if (!(entry.in_transaction || take(text, '-')) || !take(text, '/')) {
        return "the transaction flag is not X or -";
    }
    entry.abort = take(text, 'A');
    if (!(entry.abort || take(text, '-')) || !take(text, '/')) {
        return "the abort flag is not A or -";
    }
    if (!take_number(text, entry.cycles, 10) ||
        !(take(text, '/') || text.empty() || is_blank(text.front()))) {
        return "the cycles are not a number below 65536";
    }

    const std::string_view names = first_word(text);
    text.remove_prefix(names.size());
    return read_names(names, entry) ? nullptr : "it runs into the next";
}

// Other fields have words that begin with 0x too.
bool is_meant_as_entry(std::string_view text, bool follows_entry, bool is_first)
{
    const std::string_view word = first_word(text);
    return find_flags(word) != nowhere ||
           (word.starts_with("0x") && (follows_entry || has(word, "/") ||
                                       (is_first && (word.size() == text.size() ||
                                                     text.substr(word.size()).starts_with(" (")))));
}

[[noreturn]] void fail_at_entry(std::string_view word, const char* fault)
{
    if (has(word, "+0x") || (has(word, "[unknown]/") && !word.starts_with("0x"))) {
        throw damaged_line("the branches are symbols, not addresses",
                           "print them with 'perf script -F brstack'");
    }
    throw damaged_line("damaged branch " + in_quotes(word) + ": " + fault);
}

// The last of data_src's words hold no number of their own.
void read_next_column(std::string_view words, access_text& access)
{
    constexpr std::size_t weight_width = 16;
    std::string_view rest = words.substr(words.rfind('|'));

    while (!rest.empty()) {
        const std::size_t before = rest.size();
        skip_blanks(rest);
        std::string_view word = first_word(rest);
        rest.remove_prefix(word.size());

        // "Addr", cut short, looks hexadecimal.
        const bool has_digit = std::ranges::any_of(word, is_digit);
        if (word.empty() || (!has_digit && words.size() - rest.size() <= longest_words)) {
            continue;
        }
        const bool is_number = std::ranges::all_of(word, is_hex_digit);
        const bool is_page_size = has("KMG", word.substr(word.size() - 1));
        if (is_digit(word.front()) && !is_number && !is_page_size) {
            throw damaged_line("damaged weight or address " + in_quotes(word));
        }
        if (is_number) {
            if (!take_number(word, access.number, 10) || !word.empty()) {
                access.number_is = access_text::column::address;
            } else if (before - rest.size() <= weight_width ||
                       (access.number > 0 && access.number < 1000)) {
                // An ip's column is one wider, and no code lies that low.
                access.number_is = access_text::column::weight;
            }
            return;
        }
    }
}

} // namespace

void parse_branch_stack(std::string_view line, std::vector<branch_text>& branches)
{
    branches.clear();
    bool is_first = true;

    for (skip_blanks(line); !line.empty(); skip_blanks(line), is_first = false) {
        std::string_view rest = line;
        branch_text branch;
        const char* const fault = take_entry(rest, branch);

        if (fault == nullptr) {
            branches.push_back(branch);
            line = rest;
        } else if (is_meant_as_entry(line, !branches.empty(), is_first)) {
            fail_at_entry(first_word(line), fault);
        } else {
            line.remove_prefix(first_word(line).size());
        }
    }
}

std::optional<access_text> parse_access(std::string_view line)
{
    constexpr std::size_t word_width = 16;

    const std::size_t start = line.find("|OP ");
    if (start == nowhere) {
        if (has(line, " |O") || has(line, "|LVL ") || has(line, "|TLB ") || has(line, "|BLK ")) {
            throw damaged_line("damaged data source: a part of it is missing");
        }
        return std::nullopt;
    }

    const std::string_view words = line.substr(start);
    if (!has(words, "|LCK ") && words.size() < longest_words - 1) {
        throw damaged_line("damaged data source: it is cut short");
    }
    if (has(words.substr(1), "|OP ")) {
        throw damaged_line("damaged data source: it runs into the next line");
    }

    // A word of full width touches the address before it.
    std::string_view columns = line.substr(0, start);
    while (!columns.empty() && is_blank(columns.back())) {
        columns.remove_suffix(1);
    }
    std::string_view word(std::find_if(columns.rbegin(), columns.rend(), is_blank).base(),
                          columns.end());
    word.remove_prefix(word.size() > word_width ? word.size() - word_width : 0);

    std::uint64_t value = 0;
    std::string_view rest = word.substr(word.starts_with("0x") ? 2 : 0);
    if (!take_number(rest, value, 16) || !rest.empty()) {
        throw damaged_line("damaged data source: " + in_quotes(word) + " is not hexadecimal");
    }

    const std::size_t event = columns.find("memory: ");
    access_text access{.source = data_source(value),
                       .is_spe_memory =
                           event == 0 || (event != nowhere && is_blank(columns[event - 1]))};
    read_next_column(words, access);
    return access;
}

} // namespace chainpmu::cli::perf_text
