// SPDX-License-Identifier: MIT
#pragma once

#include "perf_text/script_text.hpp"

#include <array>
#include <map>
#include <string>

namespace chainpmu::cli::memory {

struct access_tally {
    std::uint64_t accesses = 0;
    // The accesses that have a latency. The next three members are of these alone.
    std::uint64_t timed = 0;
    std::uint64_t total_latency = 0;
    std::uint32_t least_latency = 0;
    std::uint32_t greatest_latency = 0;

    void add(const access_tally& other);
};

struct access_group {
    std::string name;
    access_tally tally;
};

// Adds up accesses, in memory that does not grow with their number.
class memory_summary {
public:
    void add(const perf_text::access_text& access);

    [[nodiscard]] const access_tally& total() const noexcept { return total_; }
    // False unless the column after the data source has proved to be a weight.
    [[nodiscard]] bool has_latency() const noexcept;

    // The commonest first. Each access is in one group of each list.
    [[nodiscard]] std::vector<access_group> by_operation() const;
    [[nodiscard]] std::vector<access_group> by_level() const;
    [[nodiscard]] std::vector<access_group> by_snoop() const;
    [[nodiscard]] std::vector<access_group> by_tlb() const;

    [[nodiscard]] access_tally remote() const;
    [[nodiscard]] const access_tally& locked() const noexcept { return locked_; }
    // By powers of two, from the least to the greatest.
    [[nodiscard]] std::vector<access_group> by_latency() const;

private:
    // By a data source that has only the fields in question.
    using tallies = std::map<std::uint64_t, access_tally>;

    access_tally total_;
    access_tally locked_;
    tallies operations_;
    tallies levels_;
    tallies snoops_;
    tallies tlbs_;
    std::array<access_tally, 33> latencies_{};
    bool saw_weight_ = false;
    bool saw_address_ = false;
};

} // namespace chainpmu::cli::memory
