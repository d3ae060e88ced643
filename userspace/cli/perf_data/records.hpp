// SPDX-License-Identifier: MIT
// The records that a profile is made from, as the kernel's buffers and a perf.data both hold them.
// The functions that decode them throw `damage`.
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace chainpmu::cli::perf_data {

using words = std::span<const std::uint64_t>;

// PERF_RECORD_MISC_MMAP_BUILD_ID, which headers before Linux 5.12 lack.
inline constexpr std::uint16_t misc_build_id = 1U << 14;
inline constexpr std::size_t longest_build_id = 20;

// Which file was mapped: by its build ID, or else by its inode.
struct file_id {
    std::string path{};
    // As bytes.
    std::string build_id{};
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::uint64_t generation = 0;

    // Memory of no file on a disk, where a program puts the code that it generates.
    [[nodiscard]] bool is_anonymous() const;

    friend auto operator<=>(const file_id&, const file_id&) = default;
};

struct task_id {
    pid_t process = 0;
    pid_t thread = 0;
};

// Its spans point into the record.
struct sample_record {
    task_id task{};
    std::uint64_t time = 0;
    std::uint64_t ip = 0;
    std::uint64_t period = 0;
    // -1 if it was not recorded.
    int cpu = -1;
    // PERF_RECORD_MISC_USER and the like.
    std::uint16_t mode = 0;
    // Innermost first, with a PERF_CONTEXT_ marker before the kernel's part and the user's.
    words chain{};
    // Those of the mask, of a 64-bit task's user mode.
    std::uint64_t register_mask = 0;
    words registers{};
    // From the stack pointer up. It can be empty though it was asked for.
    bool wants_stack = false;
    words stack{};

    [[nodiscard]] std::optional<std::uint64_t> user_register(unsigned int number) const;
};

struct mapping_record {
    task_id task{};
    std::uint64_t start = 0;
    std::uint64_t length = 0;
    std::uint64_t offset = 0;
    file_id file{};
    bool is_kernel = false;
};

struct name_record {
    task_id task{};
    std::string name{};
    bool is_exec = false;
};

// A fork or an exit.
struct task_record {
    task_id task{};
    task_id parent{};
    bool is_exit = false;
};

struct record {
    perf_event_header header;
    words body;

    [[nodiscard]] std::uint64_t time(const perf_event_attr& attr) const;
    // Which of a recording's events wrote it, if `attr` makes records say so.
    [[nodiscard]] std::optional<std::uint64_t> event_id(const perf_event_attr& attr) const;

    // Each is for records of its own type.
    [[nodiscard]] sample_record as_sample(const perf_event_attr& attr) const;
    [[nodiscard]] mapping_record as_mapping() const;
    [[nodiscard]] name_record as_name() const;
    [[nodiscard]] task_record as_task() const;
    [[nodiscard]] std::uint64_t as_loss() const;
};

} // namespace chainpmu::cli::perf_data
