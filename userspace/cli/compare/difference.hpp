// SPDX-License-Identifier: MIT
// Whether two series of runs differ, and by how much.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace chainpmu::cli::compare {

struct series {
    // Needs at least two values.
    static series of(const std::vector<std::uint64_t>& values);

    std::uint64_t runs = 0;
    double mean = 0;
    // The sample's standard deviation.
    double deviation = 0;
};

struct estimate {
    double value = 0;
    double low = 0;
    double high = 0;
};

struct difference {
    // Welch's interval, which lets the two have different spreads. `confidence` is below 1.
    difference(const series& before, const series& after, double confidence);

    // Whether the interval leaves out 0.
    [[nodiscard]] bool is_significant() const { return absolute.low > 0 || absolute.high < 0; }
    // Whether the change is a rise of more than that, and more than noise.
    [[nodiscard]] bool exceeds(double limit_percent) const;

    estimate absolute;
    // As a share of the mean before. Empty if that is 0.
    std::optional<estimate> percent;
};

// The bound that Student's t stays within, on both sides of 0, with that probability.
double t_bound(double probability, double degrees_of_freedom);

} // namespace chainpmu::cli::compare
