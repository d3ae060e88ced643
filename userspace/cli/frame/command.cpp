// SPDX-License-Identifier: MIT
#include "command.hpp"

namespace chainpmu::cli {

const std::vector<std::string>& arguments::all(const std::string& key) const
{
    const auto found = values.find(key);
    if (found == values.end()) {
        throw std::logic_error("the option " + key + " was not declared");
    }
    return found->second;
}

std::optional<std::string> arguments::text(const std::string& key) const
{
    return has(key) ? std::optional(all(key).back()) : std::nullopt;
}

std::optional<std::uint64_t> arguments::number(const std::string& key, std::uint64_t least,
                                               std::uint64_t most) const
{
    if (!has(key)) {
        return std::nullopt;
    }
    const std::optional<std::uint64_t> number = parse_number(all(key).back());
    if (!number || *number < least || *number > most) {
        throw usage_error(key + " takes a number from " + std::to_string(least) + " to " +
                          std::to_string(most) + ", not " + in_quotes(all(key).back()));
    }
    return number;
}

const command* command::subcommand(const std::string& word) const
{
    for (const command& each : subcommands) {
        if (each.name == word) {
            return &each;
        }
    }
    return nullptr;
}

option json_option()
{
    return {.names = "--json", .help = "Print JSON"};
}

option csv_option()
{
    return {.names = "--csv", .help = "Print CSV, with a header", .excludes = {"--json"}};
}

} // namespace chainpmu::cli
