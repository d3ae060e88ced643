// SPDX-License-Identifier: MIT
#include "profile.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::profiles {

std::vector<std::string> grouping_names()
{
    return {"function", "line", "thread", "process", "file", "core-type"};
}

std::vector<const label*> profile::hottest(grouping kind) const
{
    std::vector<const label*> ranked;
    for (const label& each : labels) {
        if (each.kind == kind && each.self > 0) {
            ranked.push_back(&each);
        }
    }
    std::sort(ranked.begin(), ranked.end(), [](const label* one, const label* other) {
        return std::tie(other->self, one->full_name, one) <
               std::tie(one->self, other->full_name, other);
    });
    return ranked;
}

std::string share_text(std::uint64_t part, std::uint64_t whole, std::uint64_t samples)
{
    const int decimals = samples < 1000 ? 0 : samples < 10'000 ? 1 : 2;
    const std::string text = fmt::format(
        "{:.{}f}%", 100 * static_cast<double>(part) / static_cast<double>(whole), decimals);
    const bool reads_as_none = part > 0 && text.find_first_of("123456789") == std::string::npos;
    return reads_as_none ? '<' + text.substr(0, text.size() - 2) + "1%" : text;
}

} // namespace chainpmu::cli::profiles
