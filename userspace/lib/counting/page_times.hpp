// SPDX-License-Identifier: MIT
#pragma once

#include "arithmetic.hpp"

#include <chainpmu/detail/direct_reader.hpp>

namespace chainpmu::detail {

#ifdef __aarch64__
// The conversion is the one that <linux/perf_event.h> gives.
inline std::uint64_t time_since_update(const volatile perf_event_mmap_page& page) noexcept
{
    std::uint64_t ticks = 0;
    asm volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks));

    ticks = page.time_cycles + ((ticks - page.time_cycles) & page.time_mask);
    return page.time_offset +
           static_cast<std::uint64_t>((__uint128_t{ticks} * page.time_mult) >> page.time_shift);
}
#endif

// Sets the times of an event that is on a counter. False if that needs a system call.
inline bool try_read_times([[maybe_unused]] const direct_reader& reader,
                           [[maybe_unused]] totals& result) noexcept
{
#ifdef __aarch64__
    if (reader.owner == __builtin_thread_pointer()) {
        const volatile perf_event_mmap_page& page = *reader.page;
        while (true) {
            const std::uint32_t sequence = page.lock;
            // Where the timer has errata, user space may not read it.
            if (page.index == 0 || page.cap_user_time_short == 0) {
                break;
            }
            const std::uint64_t elapsed = time_since_update(page);
            result.enabled = page.time_enabled + elapsed;
            result.running = page.time_running + elapsed;
            if (page.lock == sequence) {
                return true;
            }
        }
    }
#endif
    return false;
}

} // namespace chainpmu::detail
