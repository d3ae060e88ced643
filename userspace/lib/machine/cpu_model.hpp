// SPDX-License-Identifier: MIT
// A model of core, and how its events are encoded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu::detail {

struct cpu_model {
    // From a MIDR, a core type, an Arm core's name or part number, or "VENDOR-FAMILY-MODEL".
    static std::optional<cpu_model> parse(std::string_view text);

    [[nodiscard]] bool is_arm() const { return vendor.empty(); }
    [[nodiscard]] bool is_amd() const;
    // The id, and on Arm with the revision: "0x410fd034".
    [[nodiscard]] std::string full_id() const;
    // "Cortex-A76", or empty if it has no known name.
    [[nodiscard]] std::string name() const;
    // The name of the core whose PMU it has, which is mostly its own.
    [[nodiscard]] std::string design() const;
    // Whether it is that model, or the same design under another name.
    [[nodiscard]] bool is_a(const cpu_model& other) const;

    std::string id;
    // On Arm: the module's core_type.
    std::uint32_t core_type = 0;
    // On Arm: the variant and the revision, so 0x12 for r1p2. The id leaves them out.
    std::uint32_t revision = 0;
    // On x86.
    std::string vendor;
    std::uint64_t family = 0;
};

// Throws with the forms that a CPU can be given in.
cpu_model model_named(std::string_view cpu);

// From the CPU's MIDR. Empty if it is offline, or no Arm core.
std::optional<cpu_model> arm_model_of(int cpu, const std::filesystem::path& root);

struct online_model {
    cpu_model model;
    std::vector<int> cpus;
};

// In the order of their CPUs, each at its oldest revision. Empty on other architectures.
std::vector<online_model> online_models(const std::filesystem::path& root);

// Each model needs a CPU. Among equal or unknown capacities it takes the last, as big cores
// usually come last.
online_model fastest_of(const std::vector<online_model>& models, const std::filesystem::path& root);

// A number in a table, and where it goes in config.
struct config_field {
    std::string_view key;
    // perf's name for it.
    std::string_view term;
    std::uint64_t arm_bits;
    std::uint64_t amd_bits;

    [[nodiscard]] std::uint64_t bits(const cpu_model& model) const;
    [[nodiscard]] std::uint64_t largest(const cpu_model& model) const;
    [[nodiscard]] std::uint64_t encode(const cpu_model& model, std::uint64_t value) const;
    [[nodiscard]] std::uint64_t decode(const cpu_model& model, std::uint64_t config) const;
};

// The event's code comes first.
const std::vector<config_field>& config_fields();

// "event=0x4b,umask=0x4".
std::string perf_terms(const cpu_model& model, std::uint64_t config);

} // namespace chainpmu::detail
