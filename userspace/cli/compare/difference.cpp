// SPDX-License-Identifier: MIT
#include "difference.hpp"

#include "measure/summary.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>

namespace chainpmu::cli::compare {

series series::of(const std::vector<std::uint64_t>& values)
{
    const auto [mean, deviation] = measure::mean_and_deviation(values);
    return {values.size(), mean, deviation};
}

double t_bound(double probability, double degrees_of_freedom)
{
    // Boost would otherwise work in long double, which arm64 emulates.
    using in_double = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    return quantile(boost::math::students_t_distribution<double, in_double>(degrees_of_freedom),
                    (1 + probability) / 2);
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

} // namespace chainpmu::cli::compare
