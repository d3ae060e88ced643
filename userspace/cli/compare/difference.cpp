// SPDX-License-Identifier: MIT
#include "difference.hpp"

#include "measure/summary.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::compare {
namespace {

// They are only reported: trimming needs no rule for which runs are wrong.
outliers outliers_among(const std::vector<std::uint64_t>& sorted, std::size_t trimmed)
{
    const std::size_t middle = sorted.size() / 2;
    const auto median = static_cast<double>(sorted[middle]);
    const auto distance = [&](std::uint64_t value) {
        return std::abs(static_cast<double>(value) - median);
    };

    std::vector<double> distances(sorted.size());
    std::transform(sorted.begin(), sorted.end(), distances.begin(), distance);
    std::sort(distances.begin(), distances.end());

    // Eight median distances are over five deviations of normal noise. The other two bounds are for
    // counts that hardly vary.
    const double bound = std::max({8 * distances[middle], median / 20, 10.0});
    const auto is_far = [&](std::uint64_t value) { return distance(value) > bound; };
    return {static_cast<std::uint64_t>(std::count_if(sorted.begin(), sorted.end(), is_far)),
            static_cast<double>(distance(sorted.front()) > distance(sorted.back()) ? sorted.front()
                                                                                   : sorted.back()),
            is_far(sorted[trimmed]) || is_far(sorted[sorted.size() - 1 - trimmed])};
}

} // namespace

series series::of(std::vector<std::uint64_t> values)
{
    const auto [mean, deviation] = measure::mean_and_deviation(values);
    series all = of_summary(values.size(), mean, deviation);
    const std::size_t trimmed = values.size() / 5;
    if (trimmed == 0) {
        return all;
    }

    std::sort(values.begin(), values.end());
    all.outliers = outliers_among(values, trimmed);
    const std::vector kept(values.begin() + static_cast<std::ptrdiff_t>(trimmed),
                           values.end() - static_cast<std::ptrdiff_t>(trimmed));
    all.kept_runs = kept.size();
    all.trimmed_mean = measure::mean_and_deviation(kept).first;

    // The kept runs alone would understate the noise, so each of the others counts as the nearest.
    for (std::uint64_t& value : values) {
        value = std::clamp(value, kept.front(), kept.back());
    }
    all.standard_error = measure::mean_and_deviation(values).second *
                         std::sqrt(static_cast<double>(all.runs - 1) /
                                   static_cast<double>(all.kept_runs * (all.kept_runs - 1)));
    return all;
}

series series::of_summary(std::uint64_t runs, double mean, double deviation)
{
    return {runs, mean, deviation, runs, mean, deviation / std::sqrt(static_cast<double>(runs))};
}

double series::reach(double confidence) const
{
    return t_bound(confidence, static_cast<double>(kept_runs - 1)) * standard_error;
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
    const double first = std::pow(before.standard_error, 2);
    const double second = std::pow(after.standard_error, 2);

    double reach = 0;
    if (const double variance = first + second; variance > 0) {
        const double degrees =
            1 / (std::pow(first / variance, 2) / static_cast<double>(before.kept_runs - 1) +
                 std::pow(second / variance, 2) / static_cast<double>(after.kept_runs - 1));
        reach = t_bound(confidence, degrees) * std::sqrt(variance);
    }

    const double change = after.trimmed_mean - before.trimmed_mean;
    absolute = {change, change - reach, change + reach};
    if (before.trimmed_mean > 0) {
        const auto share = [&](double part) { return 100 * part / before.trimmed_mean; };
        percent = {share(absolute.value), share(absolute.low), share(absolute.high)};
    }
}

bool difference::is_negligible() const
{
    if (!percent) {
        return absolute.low == 0 && absolute.high == 0;
    }
    return (is_significant() ? std::abs(percent->value) : std::max(-percent->low, percent->high)) <
           negligible_percent;
}

bool difference::exceeds(double limit_percent) const
{
    return percent ? percent->low > limit_percent : absolute.low > 0;
}

// No number of runs could show that a change is at most 0%, so a limit below what is negligible is
// kept unless it is clearly exceeded.
bool difference::keeps(double limit_percent) const
{
    return percent ? percent->high <= std::max(limit_percent, negligible_percent) &&
                         !exceeds(limit_percent)
                   : absolute.high <= 0;
}

} // namespace chainpmu::cli::compare
