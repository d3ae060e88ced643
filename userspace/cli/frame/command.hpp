// SPDX-License-Identifier: MIT
// How a command describes itself. Parsing, --help and completion all follow from this.
#pragma once

#include "support/text.hpp"

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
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

struct option {
    // "-e,--event" or "--json". With no dash, such as "PATTERN", it is a positional argument.
    std::string names;
    // What --help calls its value. Empty for a flag, and for a positional argument.
    // A value or a positional argument that is called FILE or DIR is completed as one.
    std::string value{};
    std::string help{};
    bool required = false;
    // Every occurrence is kept. Otherwise the last one wins.
    bool repeats = false;
    // The keys of options that cannot be given with this one.
    std::vector<std::string> excludes{};
    // Values for completion to offer, also after a comma.
    std::function<std::vector<std::string>()> suggest{};

    // The last of its names, by which `arguments` knows it.
    [[nodiscard]] std::string key() const { return names.substr(names.rfind(',') + 1); }
    [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
};

// What the user gave, by each option's key. A key that was not declared is a std::logic_error.
struct arguments {
    [[nodiscard]] bool has(const std::string& key) const { return !all(key).empty(); }
    [[nodiscard]] const std::vector<std::string>& all(const std::string& key) const;
    [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
    // Decimal, or hexadecimal after "0x". Anything else, or out of range, is a usage_error.
    [[nodiscard]] std::optional<std::uint64_t>
    number(const std::string& key, std::uint64_t least = 0,
           std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;

    std::map<std::string, std::vector<std::string>> values;
    // The program to run and its arguments, untouched, if the command takes one.
    std::vector<std::string> program;
};

struct example {
    std::string line;
    std::string purpose;
};

// Has either `run` or `subcommands`.
struct command {
    std::string name;
    std::string summary;
    std::vector<option> options{};
    // Ends in "[--] COMMAND [ARGUMENT...]".
    bool takes_program = false;
    std::vector<example> examples{};
    // Returns the exit status.
    std::function<int(const arguments&)> run{};
    std::vector<command> subcommands{};

    // Null if there is none of that name.
    [[nodiscard]] const command* subcommand(const std::string& word) const;
};

option json_option();
// Needs json_option() beside it.
option csv_option();

} // namespace chainpmu::cli
