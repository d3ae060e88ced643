// SPDX-License-Identifier: MIT
#pragma once

#include <linux/chainpmu.h>
#include <linux/perf_event.h>

#include <cstdint>

namespace chainpmu::detail {

// Compiled into programs, so its layout is part of the library's ABI. It lives in memory that
// reads as zero in a forked child, which does not inherit the page.
struct direct_reader {
    const void* owner; // the counted thread's thread pointer, or null
    const perf_event_mmap_page* page;
    __u64 baseline;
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

} // namespace chainpmu::detail
