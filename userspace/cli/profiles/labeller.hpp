// SPDX-License-Identifier: MIT
// Gives a number to each function, line, file and task that a profile shows.
#pragma once

#include "namer.hpp"

namespace chainpmu::cli::profiles {

class labeller {
public:
    // An address, as labels.
    struct location {
        // Innermost first, with those that are inlined.
        std::vector<label_id> functions;
        label_id file;
        // Only if lines were asked for.
        label_id line;
        std::size_t file_number;
        bool is_named;
    };

    // It appends to `labels`.
    labeller(namer& names, bool wants_lines, std::vector<label>& labels)
        : names_(names), wants_lines_(wants_lines), labels_(labels)
    {
    }

    // It stays valid. Only the first call for an address looks it up.
    const location& at(std::size_t file, std::uint64_t offset);
    // Of anything but code. With an `id`, tasks of one name stay apart.
    label_id group(grouping kind, const std::string& name, int id = 0);

private:
    location look_up(std::size_t file, std::uint64_t offset);
    label_id enter(label next);

    namer& names_;
    bool wants_lines_;
    std::vector<label>& labels_;
    std::deque<location> locations_;
    // For each file, by offset.
    std::vector<symbols::number_map<const location*>> known_;
    // By kind, ID, full name and file.
    std::map<std::tuple<grouping, int, std::string, std::string>, label_id, std::less<>> ids_;
};

} // namespace chainpmu::cli::profiles
