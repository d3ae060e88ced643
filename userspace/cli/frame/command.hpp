// SPDX-License-Identifier: MIT
// How a command describes itself. Parsing, --help and completion all follow from this.
#pragma once

#include "support/text.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace chainpmu::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

constexpr int exit_after_signal(int signal)
{
    return 128 + signal;
}

// Ends the program with a message and a status. A `mistake` gives exit_usage, and any other
// exception exit_failure.
class exit_error : public std::runtime_error {
public:
    exit_error(int status, const std::string& message) : runtime_error(message), status_(status) {}

    [[nodiscard]] int status() const noexcept { return status_; }

private:
    int status_;
};

// The command line is wrong.
struct usage_error : exit_error {
    explicit usage_error(const std::string& message) : exit_error(exit_usage, message) {}
};

struct option;

struct option_rules {
    bool required = false;
    // Every occurrence is kept. Otherwise the last one wins.
    bool repeats = false;
    // The value names a file to read, which no output may then replace.
    bool is_input = false;
    std::vector<const option*> excludes{};
    const option* needs = nullptr;
    // Values for completion to offer, also after a comma.
    std::function<std::vector<std::string>()> suggest{};
};

// An option or a positional argument, and once the command line is parsed, what was given for it.
struct option {
    option(std::vector<option*>& list, std::string names, std::string value_name, std::string help,
           option_rules rules);
    option(const option&) = delete;
    option& operator=(const option&) = delete;

    // The last of the names, which messages use.
    [[nodiscard]] std::string name() const { return names.substr(names.rfind(',') + 1); }
    [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }

    [[nodiscard]] bool is_given() const { return !values.empty(); }
    [[nodiscard]] std::optional<std::string> text() const;
    // Decimal, or hexadecimal after "0x". Anything else, or out of range, is a usage_error.
    [[nodiscard]] std::optional<std::uint64_t> number(std::uint64_t least,
                                                      std::uint64_t most = UINT64_MAX) const;

    // "-e,--event" or "--json". With no dash, such as "PATTERN", it is a positional argument.
    std::string names;
    // What --help calls the value. Empty for a flag, and for a positional argument.
    // A value or a positional argument that is called FILE or DIR is completed as one.
    std::string value_name;
    std::string help;
    option_rules rules;
    std::vector<std::string> values;
};

// The base of a command's arguments, which declares each of its options as a member:
//
//     struct sort_arguments : arguments {
//         option reverse = add_flag("-r,--reverse", "Put the largest first");
//     };
struct arguments {
    arguments() = default;
    arguments(const arguments&) = delete;
    arguments& operator=(const arguments&) = delete;

    // Each returns a member, constructed in place and entered in `options`.
    option add(std::string names, std::string value_name, std::string help,
               option_rules rules = {});
    option add_flag(std::string names, std::string help, option_rules rules = {});

    // The members, in the order of their declarations, which is that of --help.
    std::vector<option*> options;
    // The program to run and its arguments, untouched, if the command takes one.
    std::vector<std::string> program;
};

// A function that returns an exit status, together with the arguments that it takes.
struct action {
    action() = default;
    template <typename Arguments>
    action(int (*function)(const Arguments&))
        : given(std::make_shared<Arguments>()),
          call([function, own = static_cast<const Arguments*>(given.get())] {
              return function(*own);
          })
    {
    }

    std::shared_ptr<arguments> given = std::make_shared<arguments>();
    std::function<int()> call;
};

struct example {
    std::string line;
    std::string purpose;
};

// Has either `run` or `subcommands`.
struct command {
    std::string name;
    std::string summary;
    // Ends in "[--] COMMAND [ARGUMENT...]".
    bool takes_program = false;
    std::vector<example> examples{};
    action run{};
    std::vector<command> subcommands{};

    [[nodiscard]] const std::vector<option*>& options() const { return run.given->options; }
    // Null if there is none of that name.
    [[nodiscard]] const command* subcommand(const std::string& word) const;
};

option json_flag(arguments* owner);
option csv_flag(arguments* owner, const option& json);

} // namespace chainpmu::cli
