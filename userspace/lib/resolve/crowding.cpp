// SPDX-License-Identifier: MIT
#include "crowding.hpp"

#include "generic.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <bit>

namespace chainpmu::detail {
namespace {

constexpr std::uint64_t cycle_counter_bit = std::uint64_t{1} << 31;

} // namespace

bool needs_module(const event_spec& spec)
{
    return lower(spec.text).starts_with(CHAINPMU_NAME) || !spec.terms.empty();
}

bool would_crowd(const machine& machine, const std::vector<event_spec>& specs, bool cpu_wide)
{
    const pmu* module = machine.module();
    // Beside the module the other driver counts right on every CPU that it has.
    if (module == nullptr || first_line(module->directory / "caps/ownership") != "shared" ||
        first_line(machine.root / "sys/module" / CHAINPMU_NAME / "parameters/take_over") ==
            "always") {
        return false;
    }

    const std::uint64_t busy =
        parse_number(first_line(module->directory / "in_tree_counters")).value_or(0);
    const bool keeps_free = parse_number(first_line(machine.root / "sys/module" / CHAINPMU_NAME /
                                                    "parameters/keep_free")) > 0;
    const auto room = static_cast<long>(module->capability("counters").value_or(0)) -
                      std::popcount(busy & ~cycle_counter_bit);

    const bool takes_cycle_counter =
        module->capability("cycle_counter") == 1 && (busy & cycle_counter_bit) == 0 &&
        std::any_of(specs.begin(), specs.end(),
                    [](const event_spec& spec) { return spec.name == "cycles"; });
    const long needed = std::ssize(specs) - std::count_if(specs.begin(), specs.end(), is_software) -
                        (takes_cycle_counter ? 1 : 0);

    if (needed > room && (busy != 0 || keeps_free)) {
        return true;
    }
    // A pinned event of the other driver's fails at once if it finds no counter.
    return cpu_wide && needed > 0 && needed >= room && !keeps_free;
}

} // namespace chainpmu::detail
