// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace chainpmu::cli {

// From and to.
using edge = std::pair<std::uint64_t, std::uint64_t>;

// A value for each edge. With a million edges, std::unordered_map takes longer to follow its
// pointers than the text takes to parse.
template <typename Value>
class edge_table {
public:
    using row = std::pair<edge, Value>;

    Value& operator[](const edge& key)
    {
        if (rows_.size() * 2 >= slots_.size()) {
            grow();
        }
        row*& slot = slot_for(key);
        if (slot == nullptr) {
            slot = &rows_.emplace_back(key, Value{});
        }
        return slot->second;
    }

    [[nodiscard]] const std::deque<row>& rows() const noexcept { return rows_; }

private:
    row*& slot_for(const edge& key)
    {
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const std::uint64_t mixed = key.first * golden_ratio + key.second;
        std::size_t index = (mixed ^ mixed >> 32) * golden_ratio >> (64 - bits_);
        while (slots_[index] != nullptr && slots_[index]->first != key) {
            index = (index + 1) & (slots_.size() - 1);
        }
        return slots_[index];
    }

    void grow()
    {
        slots_.assign(std::size_t{1} << ++bits_, nullptr);
        for (row& each : rows_) {
            slot_for(each.first) = &each;
        }
    }

    std::deque<row> rows_;
    std::vector<row*> slots_;
    unsigned bits_ = 9;
};

} // namespace chainpmu::cli
