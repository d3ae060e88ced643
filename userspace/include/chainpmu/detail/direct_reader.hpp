// SPDX-License-Identifier: MIT
// The reads that counter inlines. Each makes one attempt, and leaves all else to the library.
#pragma once

#include <chainpmu/detail/page_times.hpp>
#include <chainpmu/detail/reader.h>

#include <cstdint>

namespace chainpmu::detail {

// One event, with its times. C++ programs have this layout compiled in: see lib/exports.map.
struct direct_reader {
    chainpmu_reader event;
    // The kernel's reset makes the count zero, but keeps the times.
    times at_reset;
};

[[gnu::always_inline]] inline bool try_quick_value([[maybe_unused]] direct_reader& reader,
                                                   [[maybe_unused]] std::uint64_t& value) noexcept
{
#ifdef __aarch64__
    __u64 count = 0;
    if (chainpmu_read_own_once(&reader.event, &count) != 0) [[likely]] {
        value = count;
        return true;
    }
#endif
    return false;
}

[[gnu::always_inline]] inline bool try_quick_count([[maybe_unused]] direct_reader& reader,
                                                   [[maybe_unused]] std::uint64_t& value,
                                                   [[maybe_unused]] times& since_reset) noexcept
{
#ifdef __aarch64__
    // Before the branch, so that one instruction loads both.
    const void* thread = reader.event.thread;
    const perf_event_mmap_page* page = reader.event.page;
    asm("" : "+r"(thread), "+r"(page));
    if (thread != __builtin_thread_pointer()) [[unlikely]] {
        return false;
    }

    const std::uint32_t sequence = lock_of(*page);
    times now{};
    __u64 count = 0;
    chainpmu_read_barrier();
    if (try_read_clock(*page, now) && chainpmu_read_once(page, &reader.event.last, &count) != 0 &&
        lock_of(*page) == sequence) [[likely]] {
        value = count;
        since_reset = {now.enabled - reader.at_reset.enabled,
                       now.running - reader.at_reset.running};
        return true;
    }
#endif
    return false;
}

} // namespace chainpmu::detail
