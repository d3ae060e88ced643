// SPDX-License-Identifier: MIT
// What the metrics mean to a programmer. It knows them by name, whichever file defines them.
#pragma once

#include <span>
#include <string_view>

namespace chainpmu::cli::why {

enum class topic { fetch, memory, branches, dependencies, stores, work };

// What to try when that is where the cycles go.
std::string_view advice_on(topic topic);

// A bar of a breakdown.
struct share_rule {
    std::string_view metric;
    std::string_view title;
    why::topic topic;
    // Above 0, it is a part of the nearest one before it that is less deep.
    int depth = 0;
};

struct layout {
    std::string_view heading;
    // Whether those of depth 0 can count the same cycle.
    bool overlaps;
    // A core has the layout if it has the first.
    std::span<const share_rule> shares;
};

// The most telling first.
std::span<const layout> layouts();

// A rate that can explain a share.
struct clue {
    std::string_view metric;
    why::topic topic;
    // A rule of thumb: from this value on, it is worth a look. 0 if it is only shown.
    double notable = 0;
    std::string_view advice{};
};

std::span<const clue> clues();

} // namespace chainpmu::cli::why
