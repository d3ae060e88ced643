// SPDX-License-Identifier: MIT
#include "invocation.hpp"

#include "frame/command.hpp"
#include "frame/shell_words.hpp"

#include <algorithm>
#include <cctype>

namespace chainpmu::cli::compare {
namespace {

bool is_assignment(const std::string& word)
{
    const auto end = std::find_if(word.begin(), word.end(), [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '_';
    });
    return end != word.begin() && end != word.end() && *end == '=';
}

} // namespace

invocation invocation::of(const std::string& line)
{
    const std::vector<std::string> words = split_command(line);
    const auto program = std::find_if_not(words.begin(), words.end(), is_assignment);
    if (program == words.end()) {
        throw usage_error(in_quotes(line) + " sets a variable and runs nothing: put it inside "
                                            "the command's quotes, as in 'NAME=value ./program'");
    }
    return {line, {words.begin(), program}, {program, words.end()}};
}

} // namespace chainpmu::cli::compare
