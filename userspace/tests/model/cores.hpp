// SPDX-License-Identifier: GPL-2.0
// Cores for the model. They are plausible, but only the event sets that tests rely on are real.
#pragma once

#include <cstdint>

namespace model {

struct core {
    std::uint64_t midr;
    unsigned version; // ID_AA64DFR0_EL1.PMUVer
    unsigned counters;
    std::uint64_t pmceid0;
    std::uint64_t pmceid1;
    std::uint64_t pmmir = 0;
    bool has_instruction_counter = false;
    bool is_guest = false;
};

inline constexpr std::uint64_t chain_bit = 1U << 30;

// Has PC_WRITE_RETIRED but not BR_RETIRED.
inline constexpr core cortex_a53{0x410fd034, 1, 6, 0x67ffbfff, 0};
// Has neither.
inline constexpr core cortex_a72{0x410fd083, 1, 6, 0x7fff0f3f, 0};
// Has both.
inline constexpr core cortex_a55{0x412fd050, 4, 6, 0xffffffff, 0x00f0007f};
// Has BR_RETIRED only.
inline constexpr core cortex_a76{0x414fd0b1, 4, 6, 0x7fff0f3f, 0x00f2ae7f};
// Has 64-bit counters, and some events from 0x4000.
inline constexpr core cortex_a720{0x410fd811, 7, 20, 0x0000'0070'7fff'6f3f, 0x0000'0007'fef2'ae7f};
// Has 10 slots, a bus of 2 slots of 32 bytes, thresholds up to 255, and the instruction counter.
inline constexpr core pmuv3p9{0x410fd850,          9,         6,   cortex_a720.pmceid0,
                              cortex_a720.pmceid1, 0x86'020a, true};
inline constexpr core without_chain{0x410fd034, 1, 6, cortex_a53.pmceid0 & ~chain_bit, 0};

} // namespace model
