// SPDX-License-Identifier: MIT
#include "arithmetic.hpp"

#include <iomanip>
#include <limits>
#include <ostream>
#include <sstream>

namespace chainpmu {

double count::coverage() const noexcept
{
    if (!value) {
        return 0;
    }
    if (running >= enabled) {
        return 1;
    }
    return static_cast<double>(running.count()) / static_cast<double>(enabled.count());
}

std::optional<std::uint64_t> count::scaled() const noexcept
{
    if (!value || running >= enabled) {
        return value;
    }
    if (running.count() <= 0) {
        return std::nullopt;
    }

    constexpr auto most = std::numeric_limits<std::uint64_t>::max();
    const long double estimate =
        static_cast<long double>(*value) * enabled.count() / running.count();
    return estimate < most ? static_cast<std::uint64_t>(estimate) : most;
}

std::ostream& operator<<(std::ostream& out, const count& count)
{
    if (!count.value) {
        return out << "not counted";
    }

    // Built apart, so that a field width covers all of it and the stream's flags stay.
    std::ostringstream text;
    text.imbue(out.getloc());
    text << *count.value;
    if (count.coverage() < 1) {
        // Rounded down: an incomplete count must not read as 100%.
        const auto tenths = static_cast<int>(count.coverage() * 1000);
        text << " (" << std::fixed << std::setprecision(1) << tenths / 10.0 << "% coverage)";
    }
    return out << text.str();
}

} // namespace chainpmu
