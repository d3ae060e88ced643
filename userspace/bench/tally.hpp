// SPDX-License-Identifier: MIT
// What the emulator has executed, on a board where a nanosecond is one instruction.
#pragma once

#include <cstdint>

namespace bench {

struct cost {
    double instructions = 0;
    // Accesses to the system registers of the PMU and the timers.
    double registers = 0;
    double barriers = 0;
};

cost operator-(const cost& from, const cost& less);
cost operator/(const cost& total, double parts);

// Since boot. It includes the kernel, and in a guest the host.
cost everything();

// Throws unless scripts/bench/tally-plugin.c is in the emulator, and tallies a known sequence
// rightly.
void check_tally();

} // namespace bench
