// SPDX-License-Identifier: MIT
// The cores, the PMUs and the settings that sysfs and procfs show.
#pragma once

#include "cpu_model.hpp"
#include "pmu.hpp"

namespace chainpmu::detail {

struct machine {
    // Tests give it another root.
    static machine discover(const std::filesystem::path& root = "/");

    // Null if it is not loaded.
    [[nodiscard]] const pmu* module() const;
    // The kernel's own core PMUs: one for each cluster.
    [[nodiscard]] std::vector<pmu> in_tree() const;
    // The module alone if it is loaded, or else the kernel's own.
    [[nodiscard]] std::vector<pmu> best_pmus() const;

    std::filesystem::path root;
    std::vector<pmu> cores{};
    // Such as "software", "msr" and the uncore PMUs.
    std::vector<pmu> others{};
    // Empty where the kernel has no such setting.
    std::optional<int> paranoid{};
    std::optional<int> user_access{};
};

} // namespace chainpmu::detail
