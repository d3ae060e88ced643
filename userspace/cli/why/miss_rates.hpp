// SPDX-License-Identifier: MIT
// The miss rates of one type of core, and what each would cost.
#pragma once

#include "guide.hpp"
#include "observation.hpp"

namespace chainpmu::cli::why {

struct miss_rate {
    const why::clue* clue;
    metric_value metric;
    std::string event;
    // A model: the percent of the cycles that the misses would take at their typical penalty.
    std::optional<double> cost{};

    [[nodiscard]] bool is_notable() const { return metric.value >= clue->notable; }
    // Advice that names its cause.
    [[nodiscard]] advice blame() const;
};

class miss_rates {
public:
    miss_rates(const metrics::metric_table& table, const metrics::counts& counts,
               std::optional<double> ipc);

    // Null unless it has a value.
    [[nodiscard]] const miss_rate* find(std::string_view metric) const;
    // Of these causes, or of all if there are none.
    [[nodiscard]] std::vector<metric_value> values_for(const std::vector<cause>& causes) const;
    // Whether the main rate of each of these causes was counted. Many cores count no TLB walks
    // and no sharing, so those may be missing.
    [[nodiscard]] bool covers(const std::vector<cause>& causes) const;

    // The dearest rate that would cost at least that percent of the cycles, or null.
    [[nodiscard]] const miss_rate* culprit(const std::vector<cause>& suspects, double least) const;
    // For where no stall confirms a cost: the dearest of the rates that are notable, or null.
    [[nodiscard]] const miss_rate* most_notable() const;

private:
    [[nodiscard]] const miss_rate* dearest_of(std::vector<const miss_rate*> some) const;

    std::vector<miss_rate> rates_;
};

} // namespace chainpmu::cli::why
