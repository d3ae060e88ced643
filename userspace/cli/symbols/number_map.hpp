// SPDX-License-Identifier: MIT
// For what is looked up at every frame of every sample.
#pragma once

#include <tsl/robin_map.h>

#include <cstdint>

namespace chainpmu::cli::symbols {

// The map takes a hash's lowest bits, which addresses have in common.
struct mixed_hash {
    std::size_t operator()(std::uint64_t key) const noexcept
    {
        key = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
        return key ^ key >> 32;
    }
};

template <typename Value>
using number_map = tsl::robin_map<std::uint64_t, Value, mixed_hash>;

} // namespace chainpmu::cli::symbols
