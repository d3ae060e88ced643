// SPDX-License-Identifier: MIT
// One PMU, as sysfs describes it.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace chainpmu::detail {

// Where a PMU keeps a field such as "event" or "long".
struct format_field {
    __u64 perf_event_attr::* word;
    std::set<int> bits;

    // False, with nothing changed, if the value does not fit.
    bool store(std::uint64_t value, perf_event_attr& attr) const;
};

// By name. The whole words "config", "config1" and "config2" are among them.
using pmu_format = std::map<std::string, format_field>;

// As the uapi header has it, for when the module is not loaded.
pmu_format module_format();

// What one count of an event stands for, such as 0.001 Joules.
struct event_unit {
    double scale = 1;
    std::string name;
};

struct pmu {
    std::string name;
    std::filesystem::path directory;
    std::uint32_t type = 0;
    std::set<int> cpus; // empty if it does not say
    // The model, if this stands for only those of the PMU's CPUs.
    std::string only_model{};

    [[nodiscard]] bool is_module() const;
    // It counts something that CPUs share, such as a memory controller.
    [[nodiscard]] bool is_uncore() const;
    // Its name, and `only_model` if any.
    [[nodiscard]] std::string label() const;
    [[nodiscard]] bool covers_any(const std::vector<int>& some_cpus) const;
    [[nodiscard]] std::optional<std::uint64_t> capability(const std::string& file) const;
    [[nodiscard]] pmu_format format() const;

    // The files in events/, sorted.
    [[nodiscard]] std::vector<std::string> event_files() const;
    // Such as "event=0x3c,umask=0x1".
    [[nodiscard]] std::string terms_of(const std::string& event_file) const;
    [[nodiscard]] std::optional<event_unit> unit_of(const std::string& event_file) const;
};

} // namespace chainpmu::detail
