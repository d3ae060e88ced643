// SPDX-License-Identifier: MIT
#include "designs.hpp"

#include <algorithm>
#include <array>

namespace chainpmu::detail::metrics {
namespace {

constexpr unsigned int operation_mix = 1U << 0;
constexpr unsigned int stalls_and_walks = 1U << 1;
constexpr unsigned int retired_mispredictions = 1U << 2;
constexpr unsigned int slot_stalls = 1U << 3;
constexpr unsigned int memory_bounds = 1U << 4;
constexpr unsigned int invalidations = 1U << 5;

constexpr unsigned int from_a55 = operation_mix | stalls_and_walks | retired_mispredictions;
constexpr unsigned int from_a76 = from_a55 | invalidations;
constexpr unsigned int from_a78 = from_a76 | slot_stalls;
constexpr unsigned int from_a720 = from_a78 | memory_bounds;

// From Arm's lists of events. The A725 and the X925 are taken to have those of the A720.
constexpr auto all_designs = std::to_array<design>({
    {"Cortex-A34", 0, 2},
    {"Cortex-A35", 0, 2},
    {"Cortex-A53", 0, 2},
    {"Cortex-A55", from_a55, 2},
    {"Cortex-A57", operation_mix | invalidations, 3},
    {"Cortex-A65", from_a55, 2},
    {"Cortex-A72", operation_mix | invalidations, 3},
    {"Cortex-A73", operation_mix, 2},
    {"Cortex-A75", from_a76 & ~retired_mispredictions, 3},
    {"Cortex-A76", from_a76, 4},
    {"Cortex-A77", from_a76, 4},
    {"Cortex-A78", from_a78},
    {"Cortex-A510", from_a55 | slot_stalls},
    {"Cortex-A520", from_a720 & ~invalidations},
    {"Cortex-A710", from_a78},
    {"Cortex-A715", from_a78},
    {"Cortex-A720", from_a720},
    {"Cortex-A725", from_a720},
    {"Cortex-X1", from_a78},
    {"Cortex-X2", from_a78},
    {"Cortex-X3", from_a78},
    {"Cortex-X4", from_a720},
    {"Cortex-X925", from_a720},
    {"Neoverse-N1", from_a76, 4},
    {"Neoverse-N2", from_a78, 0, 5},
    {"Neoverse-N3", from_a720, 0, 5},
    {"Neoverse-V1", from_a78, 0, 8},
    {"Neoverse-V2", from_a78, 0, 8},
    {"Neoverse-V3", from_a720, 0, 10},
});

bool is_one_of(std::uint64_t number, std::initializer_list<std::uint64_t> numbers)
{
    return std::find(numbers.begin(), numbers.end(), number) != numbers.end();
}

} // namespace

bool design::has_event(std::uint64_t number) const
{
    const auto has = [&](unsigned int set, std::initializer_list<std::uint64_t> numbers) {
        return (event_sets & set) != 0 && is_one_of(number, numbers);
    };
    return has(operation_mix, {0x1b, 0x70, 0x71, 0x73, 0x74, 0x75, 0x77}) ||
           has(stalls_and_walks, {0x21, 0x23, 0x24, 0x2d, 0x2f, 0x34, 0x35, 0x37}) ||
           has(retired_mispredictions, {0x22}) ||
           has(slot_stalls, {0x3a, 0x3b, 0x3d, 0x3e, 0x3f, 0x4005}) ||
           has(memory_bounds, {0x8158, 0x8164}) || has(invalidations, {0x48});
}

const design* design_named(std::string_view name)
{
    for (const design& each : all_designs) {
        if (each.name == name) {
            return &each;
        }
    }
    return nullptr;
}

} // namespace chainpmu::detail::metrics
