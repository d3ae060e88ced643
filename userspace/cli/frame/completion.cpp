// SPDX-License-Identifier: MIT
#include "completion.hpp"

#include "output.hpp"

#include <algorithm>

namespace chainpmu::cli {
namespace {

// The shell inserts a candidate as it is, and some come from users' tables.
bool is_plain_word(const std::string& word)
{
    return std::all_of(word.begin(), word.end(), [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-.,:/+").find(static_cast<char>(letter)) != std::string::npos;
    });
}

std::string offer(const std::vector<std::string>& candidates, const std::string& typed)
{
    const std::string earlier = typed.substr(0, typed.rfind(',') + 1);
    std::string answer = "words\n";
    for (const std::string& candidate : candidates) {
        if ((earlier + candidate).starts_with(typed) && is_plain_word(candidate)) {
            answer.append(earlier).append(candidate).append("\n");
        }
    }
    return answer;
}

std::string offer_value(const option& option, const std::string& typed)
{
    const std::string& kind = option.is_positional() ? option.names : option.value_name;
    if (kind == "FILE" || kind == "DIR") {
        return kind == "FILE" ? "file\n" : "directory\n";
    }
    return offer(option.rules.suggest ? option.rules.suggest() : std::vector<std::string>{}, typed);
}

std::string offer_names(const command& command, const std::string& typed)
{
    std::vector<std::string> names;
    names.reserve(command.subcommands.size());
    for (const cli::command& each : command.subcommands) {
        names.push_back(each.name);
    }
    if (typed.starts_with('-') || names.empty()) {
        for (const option* each : command.options()) {
            if (!each->is_positional()) {
                names.push_back(each->name());
            }
        }
        names.emplace_back("--help");
    }
    return offer(names, typed);
}

const option* option_with_value(const command& command, const std::string& word)
{
    for (const option* each : command.options()) {
        const std::vector<std::string> names = split(each->names, ',');
        if (!each->value_name.empty() && std::count(names.begin(), names.end(), word) > 0) {
            return each;
        }
    }
    return nullptr;
}

const option* positional(const command& command, std::size_t index)
{
    for (const option* each : command.options()) {
        if (each->is_positional() && (index-- == 0 || each->rules.repeats)) {
            return each;
        }
    }
    return nullptr;
}

} // namespace

std::string complete(const command& root, std::vector<std::string> words)
{
    // Bash makes three words of "--tables=DIR".
    const std::string typed = words.empty() || words.back() == "=" ? "" : words.back();
    words.resize(words.empty() ? 0 : words.size() - 1);
    std::erase(words, "=");

    const command* chosen = &root;
    const option* awaited = nullptr;
    std::size_t positionals = 0;
    for (const std::string& word : words) {
        if (awaited != nullptr) {
            awaited = nullptr;
        } else if (chosen->subcommand(word) != nullptr) {
            chosen = chosen->subcommand(word);
        } else if (word == "--" && chosen->takes_program) {
            return &word == &words.back() ? "command\n" : "file\n";
        } else if (word.starts_with('-')) {
            awaited = option_with_value(*chosen, word);
        } else if (positional(*chosen, positionals++) == nullptr && chosen->takes_program) {
            return "file\n";
        }
    }

    if (awaited == nullptr && !typed.starts_with('-')) {
        awaited = positional(*chosen, positionals);
        if (awaited == nullptr && chosen->takes_program) {
            return "command\n";
        }
    }
    return awaited != nullptr ? offer_value(*awaited, typed) : offer_names(*chosen, typed);
}

} // namespace chainpmu::cli
