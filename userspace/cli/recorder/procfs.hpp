// SPDX-License-Identifier: MIT
// What /proc says of running processes. Each function gives nothing for one that has gone.
#pragma once

#include "perf_data/records.hpp"

#include <ctime>
#include <vector>

namespace chainpmu::cli::recorder {

// "/proc/ID".
std::string proc_folder(pid_t task);
std::vector<pid_t> all_processes();

// The last number on that line of the task's status, such as "Tgid".
std::optional<std::uint64_t> status_number(pid_t task, std::string_view key);

struct processor_time {
    double user_seconds = 0;
    double kernel_seconds = 0;
};

// Of a process, with the children that it has waited for; or of one thread.
processor_time time_used_by(pid_t task, bool is_thread);
std::optional<std::time_t> start_of(pid_t process);

// Those that are executable.
std::vector<perf_data::mapping_record> mappings_of(pid_t process);
// The kernel's and its modules', as perf writes them.
std::vector<perf_data::mapping_record> kernel_mappings();

} // namespace chainpmu::cli::recorder
