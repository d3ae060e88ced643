// SPDX-License-Identifier: MIT
// Reads what "perf stat -x," prints.
#pragma once

#include "observation.hpp"

namespace chainpmu::cli::why {

// Takes the events of `pmu` if that is not empty, and those that name none. `file` is for messages.
observation read_perf_counts(const std::string& text, const std::filesystem::path& file,
                             const metrics::core& core, const std::string& pmu);

} // namespace chainpmu::cli::why
