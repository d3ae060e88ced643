// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/event_set.hpp>

#include <array>

namespace chainpmu::detail {

// Unlike a thread's ID or address it is never reused, and a forked child gets a new one.
std::uint64_t this_thread_identity();

// What a handle knows of the thread that opened it: who that is, and the pages by which it reads
// directly. The kernel zeroes it in a forked child, however the child was made.
class thread_memory {
public:
    thread_memory();
    thread_memory(const thread_memory&) = delete;
    thread_memory& operator=(const thread_memory&) = delete;
    ~thread_memory();

    // False, with no reader enabled, if the user's limit on locked memory is in the way.
    bool map_pages(const std::vector<int>& descriptors);

    [[nodiscard]] bool is_in_forked_child() const noexcept { return contents_->thread == 0; }
    [[nodiscard]] bool is_in_opening_thread() const;

    [[nodiscard]] direct_reader& reader(std::size_t index) const noexcept
    {
        return contents_->readers[index];
    }

private:
    struct contents {
        std::uint64_t thread;
        std::array<direct_reader, event_set::max_events> readers;
    };

    void unmap_pages() noexcept;

    contents* contents_;
    std::size_t mapped_ = 0;
};

} // namespace chainpmu::detail
