// SPDX-License-Identifier: MIT
#include "difference.hpp"

#include "stat/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace chainpmu::cli::comparing {

series series::of(const std::vector<std::uint64_t>& values)
{
    const auto [mean, deviation] = stat::mean_and_deviation(values);
    return {values.size(), mean, deviation};
}

double t_bound(double probability, double degrees_of_freedom)
{
    // With t = sqrt(n) tan(angle), the density is cos(angle)^(n - 1) over a quarter turn. Past
    // 1000 degrees the bound hardly falls, and the peak would be too narrow for these steps.
    constexpr std::size_t steps = 2048;
    constexpr double stride = std::numbers::pi / 2 / steps;
    const double degrees = std::clamp(degrees_of_freedom, 1.0, 1000.0);

    std::array<double, steps + 1> area{};
    for (std::size_t step = 0; step < steps; ++step) {
        const double middle = (static_cast<double>(step) + 0.5) * stride;
        area[step + 1] = area[step] + std::pow(std::cos(middle), degrees - 1);
    }
    const double wanted = probability * area.back();
    const auto* const above = std::lower_bound(area.begin() + 1, area.end(), wanted);
    const double place =
        static_cast<double>(above - area.begin()) - (*above - wanted) / (*above - above[-1]);
    return std::sqrt(degrees) * std::tan(place * stride);
}

difference::difference(const series& before, const series& after, double confidence)
{
    const auto variance_of_mean = [](const series& each) {
        return each.deviation * each.deviation / static_cast<double>(each.runs);
    };
    const double first = variance_of_mean(before);
    const double second = variance_of_mean(after);

    double reach = 0;
    if (const double variance = first + second; variance > 0) {
        const double degrees =
            1 / (std::pow(first / variance, 2) / static_cast<double>(before.runs - 1) +
                 std::pow(second / variance, 2) / static_cast<double>(after.runs - 1));
        reach = t_bound(confidence, degrees) * std::sqrt(variance);
    }

    const double change = after.mean - before.mean;
    absolute = {change, change - reach, change + reach};
    if (before.mean > 0) {
        const double scale = 100 / before.mean;
        percent = {absolute.value * scale, absolute.low * scale, absolute.high * scale};
    }
}

bool difference::exceeds(double limit_percent) const
{
    return absolute.low > 0 && (!percent || percent->value > limit_percent);
}

} // namespace chainpmu::cli::comparing
