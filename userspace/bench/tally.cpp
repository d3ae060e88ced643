// SPDX-License-Identifier: MIT
#include "tally.hpp"

#include <array>
#include <chrono>
#include <stdexcept>

#ifdef __aarch64__
// The plugin fills in the two words whenever the marker is executed.
asm(R"(
    .pushsection .text
    .balign 32
bench_marker:
    hint #127
    ret
bench_tally:
    .quad 0, 0
    .popsection
)");
#endif

namespace bench {

cost operator-(const cost& from, const cost& less)
{
    return {from.instructions - less.instructions, from.registers - less.registers,
            from.barriers - less.barriers};
}

cost operator/(const cost& total, double parts)
{
    return {total.instructions / parts, total.registers / parts, total.barriers / parts};
}

cost everything()
{
    std::array<std::uint64_t, 2> tally{};
#ifdef __aarch64__
    asm volatile("bl bench_marker; adr x30, bench_tally; ldp %0, %1, [x30]"
                 : "=r"(tally[0]), "=r"(tally[1])
                 :
                 : "x30", "memory");
#endif
    return {static_cast<double>(std::chrono::steady_clock::now().time_since_epoch().count()),
            static_cast<double>(tally[0]), static_cast<double>(tally[1])};
}

void check_tally()
{
    // An interrupt can add to any one try.
    for (int tries = 0; tries < 10; ++tries) {
        const cost first = everything();
        const cost second = everything();
#ifdef __aarch64__
        asm volatile("isb; isb; mrs x9, cntvct_el0; mrs x9, tpidr_el0" : : : "x9", "memory");
#endif
        const cost known = (everything() - second) - (second - first);
        if (known.registers == 1 && known.barriers == 2) {
            return;
        }
    }
    throw std::runtime_error(
        "the emulator does not tally registers and barriers: run 'make bench'");
}

} // namespace bench
