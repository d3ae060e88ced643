// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/profile.hpp>

#include <map>

namespace chainpmu::detail {

// Values in bounded memory: those that agree in their top 12 bits share a bucket.
class distribution {
public:
    void add(std::uint64_t value);
    void add(const distribution& other);
    [[nodiscard]] statistics summarize(const std::string& event) const;

private:
    struct bucket {
        std::uint64_t size;
        std::uint64_t least;
    };

    std::map<std::uint64_t, bucket> buckets_;
    std::uint64_t size_ = 0;
    std::uint64_t total_ = 0;
    std::uint64_t maximum_ = 0;
};

} // namespace chainpmu::detail
