// SPDX-License-Identifier: MIT
#pragma once

#include "output.hpp"
#include "support/columns.hpp"
#include "support/csv.hpp"

namespace chainpmu::cli {

// Rows of any text. Both renderings make it printable.
class table {
public:
    struct column {
        std::string heading;
        align alignment = align::left;
    };

    struct cell {
        cell(std::string text, cli::style style = style::plain)
            : text(std::move(text)), style(style)
        {
        }
        cell(const char* text) : text(text) {}

        std::string text;
        cli::style style = style::plain;
    };

    explicit table(std::vector<column> columns) : columns_(std::move(columns)) {}

    // One cell for each column.
    void add(std::vector<cell> row);
    [[nodiscard]] bool empty() const noexcept { return rows_.empty(); }

    // Aligned, and styled if `stream` is a terminal. Headings that are all empty get no line.
    [[nodiscard]] std::string text(std::FILE* stream = stdout) const;
    [[nodiscard]] std::string csv() const;

private:
    std::vector<column> columns_;
    std::vector<std::vector<cell>> rows_;
};

} // namespace chainpmu::cli
