// SPDX-License-Identifier: MIT
// Direct reads that start again when they are disturbed. Each gives what has passed since the last
// reset, or false if that needs a system call.
#pragma once

#include "arithmetic.hpp"

#include <chainpmu/detail/direct_reader.hpp>

namespace chainpmu::detail {

inline bool try_read_value([[maybe_unused]] direct_reader& reader,
                           [[maybe_unused]] std::uint64_t& value) noexcept
{
#ifdef __aarch64__
    __u64 count = 0;
    if (reader.event.thread == __builtin_thread_pointer() &&
        chainpmu_read_directly(reader.event.page, &reader.event.last, &count) != 0) [[likely]] {
        value = count;
        return true;
    }
#endif
    return false;
}

inline bool try_read_times([[maybe_unused]] const direct_reader& reader,
                           [[maybe_unused]] times& result) noexcept
{
#ifdef __aarch64__
    if (reader.event.thread == __builtin_thread_pointer()) {
        const perf_event_mmap_page& page = *reader.event.page;
        while (true) {
            const std::uint32_t sequence = lock_of(page);
            times now{};
            chainpmu_read_barrier();
            if (page.index == 0 || !try_read_clock(page, now)) {
                break;
            }
            if (lock_of(page) == sequence) {
                result = {excess(now.enabled, reader.at_reset.enabled),
                          excess(now.running, reader.at_reset.running)};
                return true;
            }
        }
    }
#endif
    return false;
}

} // namespace chainpmu::detail
