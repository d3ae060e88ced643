// SPDX-License-Identifier: MIT
#include "names.hpp"

#include <array>
#include <charconv>

namespace chainpmu {

std::string event::name_of(std::uint64_t number)
{
    std::array<char, 16> digits{};
    return "0x" +
           std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr);
}

std::vector<std::string> event_names()
{
    return detail::known_names(detail::machine::discover().best_pmus());
}

} // namespace chainpmu
