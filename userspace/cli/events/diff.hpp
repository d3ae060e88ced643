// SPDX-License-Identifier: MIT
// What two models' lists disagree on.
#pragma once

#include <chainpmu/catalogue.hpp>

namespace chainpmu::cli::events {

// A name that one list lacks, or that the two number differently.
struct difference {
    std::string name;
    std::optional<std::uint64_t> first;
    std::optional<std::uint64_t> second;
    // If one list lacks the name: what that list calls the same number.
    std::string listed_as{};
    // If one list lacks the name: the architecture has it, so the core may too.
    bool architected = false;

    // "only_first", "only_second" or "renumbered".
    [[nodiscard]] std::string kind() const;
};

struct comparison {
    comparison(const catalogue& first, const catalogue& second);

    catalogue first;
    catalogue second;
    // By name.
    std::vector<difference> differences;
    std::size_t agreed = 0;
};

} // namespace chainpmu::cli::events
