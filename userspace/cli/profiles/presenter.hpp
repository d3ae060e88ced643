// SPDX-License-Identifier: MIT
// The options and the outputs that "chainpmu record" and "chainpmu report" share.
#pragma once

#include "builder.hpp"
#include "frame/destination.hpp"
#include "tables.hpp"

#include <exception>

namespace chainpmu::cli::profiles {

struct view_options {
    explicit view_options(arguments* owner);

    option by;
    option top;
    option full_names;
    option output;
    option folded;
    option json;
};

// An output, by the name that the user gave, or else by its default name.
struct output_name {
    output_name(const option& given, const std::string& otherwise);

    // Whether writing either would spoil the other.
    [[nodiscard]] bool clashes_with(const output_name& other) const;

    std::string path;
    old_file fate;
};

class presenter {
public:
    // Throws if an output cannot be written, so that a long run is not wasted. `data` is the
    // recording's, if one is written too.
    presenter(const view_options& given, const std::vector<std::string>& inputs,
              const output_name* data = nullptr);
    presenter(const presenter&) = delete;
    presenter& operator=(const presenter&) = delete;

    // It writes the folded stacks through this presenter.
    [[nodiscard]] request wanted();
    // Whether a program's own output would spoil what goes there.
    [[nodiscard]] bool needs_standard_output() const;

    // Both write the picture and print the table. If a file fails, they throw after printing.
    // `subject` is for the terminal alone. `data` is the recording's file, or empty, and `advice`
    // is the text's last lines.
    void show(const profile& shown, const std::string& subject, const std::string& data,
              const std::string& advice = "");
    void show(const difference& shown, std::vector<std::string> notes);

private:
    [[nodiscard]] std::FILE* stream() const;
    [[nodiscard]] table_form form() const;
    void write(destination& to, std::string_view content);
    // Returns the text that follows the table.
    std::string draw(const std::string& svg, std::vector<std::string>& notes);
    void finish(const std::string& report);

    const view_options& given_;
    grouping by_;
    std::size_t rows_;
    output_name picture_name_;
    std::optional<destination> picture_;
    std::optional<destination> folded_;
    std::exception_ptr failure_;
};

} // namespace chainpmu::cli::profiles
