// SPDX-License-Identifier: MIT
// What the metrics mean to a programmer. It knows them by name, whichever file defines them.
#pragma once

#include "advice.hpp"

#include <vector>

namespace chainpmu::cli::why {

// What a share of the cycles may be due to.
struct topic {
    // The diagnosis unless a miss rate accounts for the share.
    cause plain;
    // The causes whose miss rates could.
    std::vector<cause> suspects{};
    // The diagnosis if those rates were counted, and are too low.
    cause if_cleared = plain;
    // For a formula of several events: those that are worth sampling, if it has them.
    std::vector<std::string_view> events{};
};

// A bar of a breakdown.
struct share_rule {
    [[nodiscard]] bool is_loss() const { return topic.plain != cause::busy; }

    // Metrics that give it, the best first.
    std::vector<std::string_view> metrics;
    std::string_view title;
    why::topic topic;
    // Above 0, it is a part of the nearest one before it that is less deep.
    int depth = 0;
    // It has no metric, but is what the bar before it leaves of their parent.
    bool is_rest = false;
};

struct layout {
    // A core has the layout if it has this metric.
    std::string_view key;
    std::string_view heading;
    // "cycles" or "issue slots".
    std::string_view unit;
    std::vector<share_rule> shares;
    // The useful share from which a core is busy, or 0 if the shares overlap and have no total.
    double busy_percent = 0;
    // Its last share counts wrong paths too.
    bool hides_wrong_paths = false;

    [[nodiscard]] bool overlaps() const { return busy_percent == 0; }
};

// The most telling first.
const std::vector<layout>& layouts();

// Misses in 1000 instructions, which can explain a share.
struct clue {
    std::string_view metric;
    why::cause cause;
    // The cycles that one miss typically costs. 0 for a ratio that is only shown.
    double penalty = 0;
    // Where no stall event confirms a cost, the rate from which it is believed.
    double notable = 0;
};

std::span<const clue> clues();

} // namespace chainpmu::cli::why
