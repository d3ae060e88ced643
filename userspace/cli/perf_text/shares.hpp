// SPDX-License-Identifier: MIT
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace chainpmu::cli::perf_text {

inline double share(std::uint64_t part, std::uint64_t whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

inline std::string percentage(std::uint64_t part, std::uint64_t whole)
{
    return fmt::format("{:.1f}%", 100 * share(part, whole));
}

} // namespace chainpmu::cli::perf_text
