// SPDX-License-Identifier: MIT
#include "arm_cores.hpp"

#include "support/text.hpp"

#include <array>

namespace chainpmu::detail {
namespace {

std::string without_separators(std::string_view name)
{
    std::string letters = fold(name);
    std::erase_if(letters, [](char each) { return each == '_' || each == ' '; });
    return letters;
}

template <typename Predicate>
const arm_core* only_core_that(Predicate matches)
{
    const arm_core* found = nullptr;
    for (const arm_core& each : arm_cores()) {
        if (matches(each)) {
            if (found != nullptr) {
                return nullptr;
            }
            found = &each;
        }
    }
    return found;
}

} // namespace

std::span<const arm_core> arm_cores()
{
    static constexpr auto cores = std::to_array<arm_core>({
        {0x41d02, "Cortex-A34"},
        {0x41d03, "Cortex-A53"},
        {0x41d04, "Cortex-A35"},
        {0x41d05, "Cortex-A55"},
        {0x41d06, "Cortex-A65"},
        {0x41d07, "Cortex-A57"},
        {0x41d08, "Cortex-A72"},
        {0x41d09, "Cortex-A73"},
        {0x41d0a, "Cortex-A75"},
        {0x41d0b, "Cortex-A76"},
        {0x41d0c, "Neoverse-N1"},
        {0x41d0d, "Cortex-A77"},
        {0x41d0e, "Cortex-A76AE", "Cortex-A76"},
        {0x41d40, "Neoverse-V1"},
        {0x41d41, "Cortex-A78"},
        {0x41d42, "Cortex-A78AE", "Cortex-A78"},
        {0x41d43, "Cortex-A65AE", "Cortex-A65"},
        {0x41d44, "Cortex-X1"},
        {0x41d46, "Cortex-A510"},
        {0x41d47, "Cortex-A710"},
        {0x41d48, "Cortex-X2"},
        {0x41d49, "Neoverse-N2"},
        {0x41d4a, "Neoverse-E1", "Cortex-A65"},
        {0x41d4b, "Cortex-A78C", "Cortex-A78"},
        {0x41d4c, "Cortex-X1C", "Cortex-X1"},
        {0x41d4d, "Cortex-A715"},
        {0x41d4e, "Cortex-X3"},
        {0x41d4f, "Neoverse-V2"},
        {0x41d80, "Cortex-A520"},
        {0x41d81, "Cortex-A720"},
        {0x41d82, "Cortex-X4"},
        {0x41d83, "Neoverse-V3AE", "Neoverse-V3"},
        {0x41d84, "Neoverse-V3"},
        {0x41d85, "Cortex-X925"},
        {0x41d87, "Cortex-A725"},
        {0x41d88, "Cortex-A520AE", "Cortex-A520"},
        {0x41d89, "Cortex-A720AE", "Cortex-A720"},
        {0x41d8a, "C1-Nano"},
        {0x41d8b, "C1-Pro"},
        {0x41d8c, "C1-Ultra"},
        {0x41d8e, "Neoverse-N3"},
        {0x41d8f, "Cortex-A320"},
        {0x41d90, "C1-Premium"},
        {0x42100, "Brahma-B53", "Cortex-A53"},
        {0x42516, "Vulcan", "ThunderX2"},
        {0x430af, "ThunderX2"},
        {0x46001, "A64FX"},
        {0x48d01, "Kunpeng-920"},
        {0x4e004, "Carmel"},
        {0x51001, "Oryon"},
        {0x51800, "Kryo-2xx-Gold", "Cortex-A73"},
        {0x51801, "Kryo-2xx-Silver", "Cortex-A53"},
        {0x51802, "Kryo-3xx-Gold", "Cortex-A75"},
        {0x51803, "Kryo-3xx-Silver", "Cortex-A55"},
        {0x51804, "Kryo-4xx-Gold", "Cortex-A76"},
        {0x51805, "Kryo-4xx-Silver", "Cortex-A55"},
        {0x6dd49, "Cobalt-100", "Neoverse-N2"},
        {0xc0ac3, "AmpereOne"},
        {0xc0ac4, "AmpereOneX"},
    });
    return cores;
}

const arm_core* arm_core_of_type(std::uint32_t core_type)
{
    return only_core_that([&](const arm_core& each) { return each.core_type == core_type; });
}

const arm_core* arm_core_named(std::string_view name)
{
    const std::string wanted = without_separators(name);
    return only_core_that([&](const arm_core& each) {
        const bool has_brand =
            each.name.starts_with("Cortex-") || each.name.starts_with("Neoverse-");
        return without_separators(each.name) == wanted ||
               (has_brand && lower(each.name.substr(each.name.find('-') + 1)) == wanted);
    });
}

const arm_core* arm_core_of_part(std::uint64_t part)
{
    constexpr std::uint32_t arm = 0x41000;
    const arm_core* of_arm = arm_core_of_type(arm | static_cast<std::uint32_t>(part));
    return of_arm != nullptr ? of_arm : only_core_that([&](const arm_core& each) {
        return (each.core_type & 0xfff) == part;
    });
}

} // namespace chainpmu::detail
