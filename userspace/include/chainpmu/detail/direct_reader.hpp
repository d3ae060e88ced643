// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/detail/page_times.hpp>
#include <linux/chainpmu.h>
#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>

namespace chainpmu::detail {

// Compiled into programs, so its layout is part of the library's ABI. It lives in memory that
// reads as zero in a forked child, which does not inherit the page.
struct direct_reader {
    const void* owner; // the counted thread's thread pointer, or null
    const perf_event_mmap_page* page;
    __u64 baseline; // 0 while there is an owner; programs of the first release subtract it
    __u64 last;

    // The count since the last reset. False if it cannot be had without a system call.
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static): not on arm64
    bool try_read([[maybe_unused]] std::uint64_t& value) noexcept
    {
#ifdef __aarch64__
        __u64 count = 0;
        if (owner == __builtin_thread_pointer() && chainpmu_read_directly(page, &last, &count) != 0)
            [[likely]] {
            value = count - baseline;
            return true;
        }
#endif
        return false;
    }
};

#ifdef __aarch64__
static_assert(sizeof(direct_reader) == sizeof(chainpmu_reader) &&
              offsetof(direct_reader, last) == offsetof(chainpmu_reader, last));

inline chainpmu_reader* as_uapi(direct_reader* reader) noexcept
{
    return reinterpret_cast<chainpmu_reader*>(reader);
}
#endif

// These two give up at the first surprise, and leave that to the library.

[[gnu::always_inline]] inline bool try_quick_value([[maybe_unused]] direct_reader* reader,
                                                   [[maybe_unused]] std::uint64_t& value) noexcept
{
#ifdef __aarch64__
    __u64 count = 0;
    if (chainpmu_try_own_read(as_uapi(reader), &count) != 0) [[likely]] {
        value = count;
        return true;
    }
#endif
    return false;
}

// The times at the last reset lie just before a set's first reader.
[[gnu::always_inline]] inline bool try_quick_count([[maybe_unused]] direct_reader* first,
                                                   [[maybe_unused]] std::uint64_t& value,
                                                   [[maybe_unused]] times& since_reset) noexcept
{
#ifdef __aarch64__
    if (first->owner != __builtin_thread_pointer()) [[unlikely]] {
        return false;
    }

    const perf_event_mmap_page& page = *first->page;
    const std::uint32_t sequence = lock_of(page);
    times now{};
    __u64 count = 0;
    chainpmu_read_barrier();
    if (try_read_clock(page, now) && chainpmu_try_read(&page, as_uapi(first), &count) != 0 &&
        lock_of(page) == sequence) [[likely]] {
        const times& reset = reinterpret_cast<const times*>(first)[-1];
        value = count;
        since_reset = {now.enabled - reset.enabled, now.running - reset.running};
        return true;
    }
#endif
    return false;
}

} // namespace chainpmu::detail
