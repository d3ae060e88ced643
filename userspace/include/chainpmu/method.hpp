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

    // Room for later members.
    std::array<std::uint64_t, 3> reserved{};
};

// Prints, for example, "chainpmu, direct reads, chained pairs".
CHAINPMU_EXPORT std::ostream& operator<<(std::ostream& out, const method& method);

} // namespace chainpmu
