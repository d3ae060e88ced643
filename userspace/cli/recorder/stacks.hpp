// SPDX-License-Identifier: MIT
// Adds up samples by call stack, while it follows which file each process has at which address.
#pragma once

#include <chainpmu/record.hpp>

#include <map>
#include <string>

namespace chainpmu::cli::recorder {

inline constexpr std::string_view kernel_file = "[kernel]";
inline constexpr std::string_view unknown_file = "[unknown]";

struct location {
    // An index of stack_collector::files().
    std::size_t file = 0;
    // In the file. For the kernel, the address.
    std::uint64_t offset = 0;

    friend auto operator<=>(const location&, const location&) = default;
};

struct raw_stack {
    std::string program;
    // Innermost first.
    std::vector<location> frames;

    friend auto operator<=>(const raw_stack&, const raw_stack&) = default;
};

class stack_collector {
public:
    // Reads the mappings of a process that ran before sampling began.
    void adopt(pid_t process);
    // In order of time.
    void add(const chainpmu::record& next);

    [[nodiscard]] const std::vector<std::string>& files() const noexcept { return files_; }
    // For each stack, the sum of its samples' periods.
    [[nodiscard]] const std::map<raw_stack, std::uint64_t>& stacks() const noexcept
    {
        return stacks_;
    }
    [[nodiscard]] std::uint64_t samples() const noexcept { return samples_; }
    [[nodiscard]] bool was_throttled() const noexcept { return was_throttled_; }

private:
    struct mapping {
        std::uint64_t end;
        location start;
    };

    struct process_state {
        std::string name{unknown_file};
        // By their first addresses. They do not overlap.
        std::map<std::uint64_t, mapping> mappings;
    };

    void add_sample(const sample& taken);
    void add_change(const other_record& change);
    void map(pid_t process, std::uint64_t start, std::uint64_t end, std::uint64_t offset,
             const std::string& file);
    [[nodiscard]] static location locate(const process_state& process, std::uint64_t address);

    std::vector<std::string> files_{std::string(unknown_file), std::string(kernel_file)};
    std::map<pid_t, process_state> processes_;
    std::map<raw_stack, std::uint64_t> stacks_;
    std::uint64_t samples_ = 0;
    bool was_throttled_ = false;
};

} // namespace chainpmu::cli::recorder
