// SPDX-License-Identifier: MIT
// The core PMUs and the settings that sysfs and procfs show.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu::detail {

struct pmu {
    std::string name;
    std::filesystem::path directory;
    std::uint32_t type = 0;
    std::vector<int> cpus; // empty if it does not say

    [[nodiscard]] bool is_module() const;
    [[nodiscard]] std::optional<int> capability(const std::string& file) const;

    // The files in events/.
    [[nodiscard]] std::vector<std::string> event_files() const;
    // Sets the fields that one of them names.
    void encode(const std::string& event_file, perf_event_attr& attr) const;
};

struct machine {
    // Tests give it another root.
    static machine discover(const std::filesystem::path& root = "/");

    // The module alone if it is loaded, or else the kernel's own.
    [[nodiscard]] std::vector<pmu> best_pmus() const;

    std::vector<pmu> pmus;
    std::optional<int> paranoid;
    bool user_access = false;
};

// Sorted, and empty if there is no such process.
std::vector<pid_t> threads_of(pid_t process);

} // namespace chainpmu::detail
