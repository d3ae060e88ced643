// SPDX-License-Identifier: MIT
// What the kernel's PMUs add to one model's list: what it advertises, and how perf selects it.
#pragma once

#include "machine/cpu_model.hpp"
#include "machine/machine.hpp"

#include <set>

namespace chainpmu::detail {

class pmu_view {
public:
    // For a model that need not be this machine's.
    explicit pmu_view(const cpu_model& model);
    pmu_view(const online_model& online, const machine& machine, bool mixed);

    // False on Apple's cores, whose own PMU has other numbers.
    [[nodiscard]] bool has_architected_events() const { return architected_; }
    [[nodiscard]] std::optional<bool> advertises(std::uint64_t config) const;
    [[nodiscard]] std::string perf_spelling(std::uint64_t config) const;

private:
    cpu_model model_;
    // Empty if no one PMU has all of the model's CPUs.
    std::string pmu_;
    bool tied_ = false;
    bool mixed_ = false;
    bool architected_ = false;
    // The numbers in events/, if there is such a PMU.
    std::optional<std::set<std::uint64_t>> of_module_, of_in_tree_;
};

} // namespace chainpmu::detail
