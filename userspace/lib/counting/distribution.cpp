// SPDX-License-Identifier: MIT
#include "distribution.hpp"

#include <algorithm>
#include <bit>

namespace chainpmu::detail {

void distribution::add(std::uint64_t value)
{
    constexpr unsigned kept_bits = 12;
    const auto dropped_bits = std::bit_width(value >> kept_bits);
    bucket& home =
        buckets_.try_emplace(value >> dropped_bits << dropped_bits, bucket{0, value}).first->second;

    ++home.size;
    home.least = std::min(home.least, value);
    ++size_;
    total_ += value;
    maximum_ = std::max(maximum_, value);
}

void distribution::add(const distribution& other)
{
    for (const auto& [floor, theirs] : other.buckets_) {
        bucket& home = buckets_.try_emplace(floor, bucket{0, theirs.least}).first->second;
        home.size += theirs.size;
        home.least = std::min(home.least, theirs.least);
    }
    size_ += other.size_;
    total_ += other.total_;
    maximum_ = std::max(maximum_, other.maximum_);
}

statistics distribution::summarize(const std::string& event) const
{
    statistics result{event, size_, {}, {}, {}, total_};
    std::uint64_t seen = 0;

    for (const auto& [floor, bucket] : buckets_) {
        seen += bucket.size;
        if (2 * seen >= size_) {
            result.minimum = buckets_.begin()->second.least;
            result.median = bucket.least;
            result.maximum = maximum_;
            break;
        }
    }
    return result;
}

} // namespace chainpmu::detail
