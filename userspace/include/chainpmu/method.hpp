// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/detail/export.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace chainpmu {

// How a handle counts.
struct method {
    // "chainpmu", or the kernel's own PMUs: one for each cluster. Empty for software events alone.
    std::vector<std::string> pmus;
    // Reads need no system call while the events are on counters.
    bool direct = false;
    // Some event takes a pair of counters.
    bool chained = false;
    // The module may run its timer to widen a 32-bit counter.
    bool timer = false;
    // Into how many parts the events were split. More than one take turns.
    std::size_t parts = 1;
    // The kernel's own driver counts, and its interrupt does not arrive on the CPU that opened the
    // handle. A count may then be short by a multiple of 2^32. Loading the module cures that.
    bool may_lose_wraps = false;

    // Room for later members.
    std::array<std::uint64_t, 2> reserved{};
};

// Prints, for example, "chainpmu, direct reads, chained pairs".
CHAINPMU_EXPORT std::ostream& operator<<(std::ostream& out, const method& method);

} // namespace chainpmu
