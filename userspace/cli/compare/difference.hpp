// SPDX-License-Identifier: MIT
// Whether two series of runs differ, and by how much.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace chainpmu::cli::compare {

// A smaller change is one that nobody would act on.
inline constexpr double negligible_percent = 0.1;

// Runs that lie far from the rest.
struct outliers {
    std::uint64_t runs = 0;
    double farthest = 0;
    // There are too many on one side for the trimmed mean to leave them all out.
    bool are_too_many = false;
};

struct series {
    // Needs at least two values.
    static series of(std::vector<std::uint64_t> values);
    // From which no run can be left out any more.
    static series of_summary(std::uint64_t runs, double mean, double deviation);

    // How far the interval of the trimmed mean goes on each side. `confidence` is below 1.
    [[nodiscard]] double reach(double confidence) const;

    // Of all the runs. The deviation is that of the sample.
    std::uint64_t runs = 0;
    double mean = 0;
    double deviation = 0;

    // Of those that are left without the highest and the lowest fifth. This is what is compared.
    std::uint64_t kept_runs = 0;
    double trimmed_mean = 0;
    double standard_error = 0;

    compare::outliers outliers{};
};

struct estimate {
    double value = 0;
    double low = 0;
    double high = 0;
};

struct difference {
    // Yuen's interval: Welch's, for trimmed means. `confidence` is below 1.
    difference(const series& before, const series& after, double confidence);

    // Whether the interval leaves out 0.
    [[nodiscard]] bool is_significant() const { return absolute.low > 0 || absolute.high < 0; }
    [[nodiscard]] bool is_negligible() const;
    // Whether all of the interval is above a limit, or none of it is. Otherwise it straddles it.
    [[nodiscard]] bool exceeds(double limit_percent) const;
    [[nodiscard]] bool keeps(double limit_percent) const;

    estimate absolute;
    // As a share of the trimmed mean before. Empty if that is 0.
    std::optional<estimate> percent;
};

// The bound that Student's t stays within, on both sides of 0, with that probability.
double t_bound(double probability, double degrees_of_freedom);

} // namespace chainpmu::cli::compare
