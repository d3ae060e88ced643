// SPDX-License-Identifier: MIT
#include "command.hpp"

namespace chainpmu::cli {

option::option(std::vector<option*>& list, std::string names, std::string value_name,
               std::string help, option_rules rules)
    : names(std::move(names)), value_name(std::move(value_name)), help(std::move(help)),
      rules(std::move(rules))
{
    list.push_back(this);
}

option arguments::add(std::string names, std::string value_name, std::string help,
                      option_rules rules)
{
    return {options, std::move(names), std::move(value_name), std::move(help), std::move(rules)};
}

option arguments::add_flag(std::string names, std::string help, option_rules rules)
{
    return add(std::move(names), "", std::move(help), std::move(rules));
}

std::optional<std::string> option::text() const
{
    return is_given() ? std::optional(values.back()) : std::nullopt;
}

std::optional<std::uint64_t> option::number(std::uint64_t least, std::uint64_t most) const
{
    if (!is_given()) {
        return std::nullopt;
    }
    const std::optional<std::uint64_t> number = parse_number(values.back());
    if (!number || *number < least || *number > most) {
        throw usage_error(name() + " takes a number from " + std::to_string(least) + " to " +
                          std::to_string(most) + ", not " + in_quotes(values.back()));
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

option json_flag(arguments* owner)
{
    return owner->add_flag("--json", "Print JSON");
}

option csv_flag(arguments* owner, const option& json)
{
    return owner->add_flag("--csv", "Print CSV, with a header", {.excludes = {&json}});
}

} // namespace chainpmu::cli
