// SPDX-License-Identifier: MIT
// The times of an event that is on a counter, from its mapped page.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>

namespace chainpmu::detail {

struct times {
    std::uint64_t enabled;
    std::uint64_t running;
};

#ifdef __aarch64__
// Call after a barrier. It holds only if the page shows a counter, and its lock stays the same.
// False where the timer has errata, so that user space may not read it.
[[gnu::always_inline]] inline bool try_read_clock(const perf_event_mmap_page& page,
                                                  times& result) noexcept
{
    if (page.cap_user_time_short == 0) [[unlikely]] {
        return false;
    }

    // The conversion is the one that <linux/perf_event.h> gives.
    std::uint64_t ticks = 0;
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    ticks = page.time_cycles + ((ticks - page.time_cycles) & page.time_mask);
    const std::uint64_t elapsed =
        page.time_offset +
        static_cast<std::uint64_t>((__uint128_t{ticks} * page.time_mult) >> (page.time_shift & 63));

    result = {page.time_enabled + elapsed, page.time_running + elapsed};
    return true;
}

inline std::uint32_t lock_of(const perf_event_mmap_page& page) noexcept
{
    asm volatile("" : : : "memory");
    const std::uint32_t lock = page.lock;
    asm volatile("" : : : "memory");
    return lock;
}
#endif

} // namespace chainpmu::detail
