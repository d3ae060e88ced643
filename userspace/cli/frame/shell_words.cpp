// SPDX-License-Identifier: MIT
#include "shell_words.hpp"

#include "command.hpp"

#include <algorithm>
#include <cctype>

namespace chainpmu::cli {
namespace {

bool is_among(char letter, std::string_view letters)
{
    return letters.find(letter) != std::string_view::npos;
}

// Takes one word off the front of `rest`, which is the end of `line`.
std::string take_word(std::string_view& rest, std::string_view line)
{
    std::string word;
    char quote = 0;
    for (; !rest.empty() && (quote != 0 || !is_among(rest.front(), " \t\r\n"));
         rest.remove_prefix(1)) {
        const char letter = rest.front();
        if (letter == quote || (quote == 0 && is_among(letter, "'\""))) {
            quote = quote == 0 ? letter : '\0';
        } else if (letter == '\\' && quote != '\'' && rest.size() > 1 &&
                   (quote == 0 || is_among(rest[1], "\"\\$`"))) {
            rest.remove_prefix(1);
            word += rest.front();
        } else if (quote != '\'' && is_among(letter, quote == 0 ? "$`|&;<>()*?" : "$`")) {
            throw usage_error("the " + in_quotes({&letter, 1}) + " in " + in_quotes(line) +
                              " needs a shell: quote it, or write \"sh -c '...'\"");
        } else {
            word += letter;
        }
    }
    if (quote != 0) {
        throw usage_error("add the closing quote to " + in_quotes(line));
    }
    return word;
}

} // namespace

std::vector<std::string> split_command(std::string_view line)
{
    std::vector<std::string> words;
    for (std::string_view rest = line; !rest.empty();) {
        if (is_among(rest.front(), " \t\r\n")) {
            rest.remove_prefix(1);
        } else {
            words.push_back(take_word(rest, line));
        }
    }
    if (words.empty()) {
        throw usage_error("a command cannot be empty");
    }
    return words;
}

std::string quote_command(const std::vector<std::string>& words)
{
    std::vector<std::string> quoted;
    for (const std::string& word : words) {
        const bool is_plain = !word.empty() && std::all_of(word.begin(), word.end(), [](char each) {
            return std::isalnum(static_cast<unsigned char>(each)) != 0 ||
                   is_among(each, "_-+=.,/:@%");
        });
        quoted.push_back(is_plain ? word : '\'' + join(split(word, '\''), "'\\''") + '\'');
    }
    return join(quoted, " ");
}

} // namespace chainpmu::cli
