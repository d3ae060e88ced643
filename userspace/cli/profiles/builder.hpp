// SPDX-License-Identifier: MIT
// Makes a profile of a recording, in one pass and in memory that does not grow with its length.
#pragma once

#include "file_finder.hpp"
#include "folded.hpp"

namespace chainpmu::cli::profiles {

struct request {
    grouping by = grouping::function;
    // Empty for the first.
    std::string event{};
    // A folder with programs or their debug files, or empty.
    std::string symbols{};
    // If it is set, it gets every stack.
    text_sink folded{};
};

// Its subject is empty for a recording of perf's. Damage that the reader finds is among its notes.
profile build_profile(perf_data::reader& recording, const request& wanted);

// For the recorder: names come from `held`, and are added to `names` for later reports.
profile build_profile(perf_data::reader& recording, const request& wanted, const held_files& held,
                      perf_data::supplement& names);

} // namespace chainpmu::cli::profiles
