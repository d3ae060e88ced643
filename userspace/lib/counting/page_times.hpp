// SPDX-License-Identifier: MIT
#pragma once

#include "arithmetic.hpp"

#include <chainpmu/detail/direct_reader.hpp>

namespace chainpmu::detail {

// Sets the times of an event that is on a counter. False if that needs a system call.
inline bool try_read_times([[maybe_unused]] const direct_reader& reader,
                           [[maybe_unused]] totals& result) noexcept
{
#ifdef __aarch64__
    if (reader.owner == __builtin_thread_pointer()) {
        const perf_event_mmap_page& page = *reader.page;
        while (true) {
            const std::uint32_t sequence = lock_of(page);
            times now{};
            chainpmu_read_barrier();
            if (page.index == 0 || !try_read_clock(page, now)) {
                break;
            }
            if (lock_of(page) == sequence) {
                result = {result.events, now.enabled, now.running};
                return true;
            }
        }
    }
#endif
    return false;
}

} // namespace chainpmu::detail
