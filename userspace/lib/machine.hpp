// SPDX-License-Identifier: MIT
// The core PMUs and the settings that sysfs and procfs show.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu {
class catalogue;
}

namespace chainpmu::detail {

struct pmu {
    // Of any kind, not only a core's.
    static std::optional<pmu> named(const std::string& name, const std::filesystem::path& root);

    std::string name;
    std::filesystem::path directory;
    std::uint32_t type = 0;
    std::vector<int> cpus; // empty if it does not say
    std::filesystem::path root = "/";
    // The model, if this stands for only those of the PMU's CPUs. See pmus_for().
    std::string only_model{};
    mutable std::shared_ptr<const std::vector<catalogue>> loaded_catalogues{};

    [[nodiscard]] bool is_module() const;
    // Its name, and `only_model` if any.
    [[nodiscard]] std::string label() const;
    [[nodiscard]] bool covers_any(const std::vector<int>& some_cpus) const;
    [[nodiscard]] std::optional<int> capability(const std::string& file) const;

    // The files in events/.
    [[nodiscard]] std::vector<std::string> event_files() const;
    // Sets the fields that one of them names.
    void encode(const std::string& event_file, perf_event_attr& attr) const;

    [[nodiscard]] bool has_field(const std::string& field) const;
    // Sets one field of format/, from "event=0x8" or "edge". `event` is for messages.
    void encode_term(const std::string& term, const std::string& event,
                     perf_event_attr& attr) const;

    // Of the whole machine. Read on the first call.
    [[nodiscard]] const std::vector<catalogue>& catalogues() const;
};

// Whether the kernel supports an event.
using open_check = std::function<bool(const perf_event_attr&)>;

// Makes an event that counts nothing, and whose running time goes on.
void encode_nothing(perf_event_attr& attr);

struct machine {
    // Tests give it another root.
    static machine discover(const std::filesystem::path& root = "/");

    // The module alone if it is loaded, or else the kernel's own.
    [[nodiscard]] std::vector<pmu> best_pmus() const;

    std::vector<pmu> pmus;
    std::optional<int> paranoid;
    bool user_access = false;
};

// Empty if there is no such file.
std::string first_line(const std::filesystem::path& path);

// "0-3,8" is how sysfs writes both CPUs and the bits of a field.
std::vector<int> expand_ranges(const std::string& ranges);

// Sorted, and empty if there is no such process.
std::vector<pid_t> threads_of(pid_t process);

std::size_t page_size() noexcept;

} // namespace chainpmu::detail
