// SPDX-License-Identifier: MIT
// The "perf stat" line that counts what a diagnosis needs, for a board that has only perf.
#pragma once

#include "observation.hpp"

namespace chainpmu::cli::why {

inline constexpr const char* perf_command_file = "counts.txt";

// `program` may be empty.
std::string perf_command(const metrics::metric_table& table, bool counts_all_metrics,
                         const std::vector<std::string>& program);

// What --cpu takes for the core.
std::string cpu_argument(const detail::cpu_model& model);

} // namespace chainpmu::cli::why
