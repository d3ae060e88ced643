// SPDX-License-Identifier: MIT
// Two profiles of one event, side by side.
#pragma once

#include "profile.hpp"

namespace chainpmu::cli::profiles {

struct difference {
    // Matches functions by name alone, since two builds seldom have one path, and tasks without
    // their IDs. Throws if the events differ.
    difference(const profile& old_profile, const profile& new_profile);

    struct row {
        const label* before;
        const label* after;

        [[nodiscard]] double change() const;
        // Whether two recordings of one program would often differ by as much.
        [[nodiscard]] bool is_within_noise() const;
    };

    // Those of the profiles' grouping, with the largest change first.
    [[nodiscard]] std::vector<row> rows() const;

    const profile& before;
    const profile& after;
    // One index means the same function in both, with the weights of that profile.
    std::vector<label> old_labels;
    std::vector<label> new_labels;
    // The stacks of both, with the new weights; and for each of its nodes the old one.
    call_tree tree;
    std::vector<std::uint64_t> old_weights;
};

// "+1,234" or "-5".
std::string change_text(std::uint64_t before, std::uint64_t after);

} // namespace chainpmu::cli::profiles
