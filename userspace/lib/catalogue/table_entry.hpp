// SPDX-License-Identifier: MIT
// The entries of a table's JSON, and their fields. What the fields mean is in table.cpp.
#pragma once

#include "files.hpp"
#include "support/text.hpp"

#include <nlohmann/json_fwd.hpp>

#include <cerrno>
#include <filesystem>
#include <functional>
#include <map>

namespace chainpmu::detail {

// An object's keys are folded, and a key that is given twice keeps both of its values.
using table_json = nlohmann::basic_json<std::multimap>;

// One entry, or a saved table's header. It knows where it is, for the sake of messages.
class table_entry {
public:
    // Entries are numbered from 1, and the header is 0.
    table_entry(const table_json& value, const std::filesystem::path& file, std::size_t number)
        : value_(value), file_(file), number_(number)
    {
    }

    // "FILE: entry 3 ('name')".
    [[nodiscard]] std::string place() const;
    // Refuses it unless its Format and Version are ones that this release reads.
    void check_format(const file_format& format) const;
    [[noreturn]] void refuse(const std::string& cause, int error = EINVAL) const;

    // These are empty if the key is absent or null. A JSON number's text is in decimal.
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] std::optional<std::uint64_t> number(std::string_view key) const;
    // Not negative.
    [[nodiscard]] std::optional<double> real(std::string_view key) const;
    [[nodiscard]] std::map<std::string, std::uint64_t> numbers(std::string_view key) const;

    // One of an enumeration's values up to `last`, or its first if the key is absent.
    template <typename Enum>
    [[nodiscard]] Enum choice(std::string_view key, Enum last) const
    {
        const std::string given = fold(text(key));
        std::vector<std::string> names;
        for (int value = 0; value <= static_cast<int>(last); ++value) {
            if (names.emplace_back(to_string(static_cast<Enum>(value))) == given || given.empty()) {
                return static_cast<Enum>(value);
            }
        }
        refuse(std::string(key) + ' ' + in_quotes(given) + " is none of " + join(names, ", ") +
               "; write one of those");
    }

private:
    [[nodiscard]] std::uint64_t to_number(std::string_view key, const std::string& given) const;

    const table_json& value_;
    const std::filesystem::path& file_;
    std::size_t number_;
};

// What to do with a file that is neither an array of entries nor a saved table.
enum class other_json { refuse, ignore };

// `file` is for messages.
void for_each_entry(const std::string& text, const std::filesystem::path& file, other_json other,
                    const std::function<void(const table_entry&)>& visit);

// For an object of this format with at least one of Events. `header` gets the object, first.
void for_each_saved_entry(const std::string& text, const std::filesystem::path& file,
                          const file_format& format,
                          const std::function<void(const table_entry&)>& header,
                          const std::function<void(const table_entry&)>& visit);

} // namespace chainpmu::detail
