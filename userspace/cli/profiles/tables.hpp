// SPDX-License-Identifier: MIT
// A profile or a difference, as text and as JSON.
#pragma once

#include "difference.hpp"

#include <cstdio>
#include <optional>

namespace chainpmu::cli::profiles {

struct table_form {
    std::size_t rows;
    bool has_full_names;
    // Where the text will go.
    std::FILE* stream;
};

// For JSON, which names them.
struct written_files {
    std::string picture;
    // Empty if the recording was not kept.
    std::string data;
};

// "1,234 samples of cycles in SUBJECT".
std::string title_of(const profile& shown, const std::string& subject);
std::string title_of(const difference& shown);

// Each ends in a newline, and has neither title nor notes.
std::string table_of(const profile& shown, const table_form& form);
std::string table_of(const difference& shown, const table_form& form);

std::string json_of(const profile& shown, std::size_t rows, const std::vector<std::string>& notes,
                    const written_files& files);
std::string json_of(const difference& shown, std::size_t rows,
                    const std::vector<std::string>& notes, const written_files& files);

} // namespace chainpmu::cli::profiles
