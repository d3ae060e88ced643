// SPDX-License-Identifier: MIT
// What is said of an outcome in sentences.
#pragma once

#include "outcome.hpp"

namespace chainpmu::cli::compare {

// Of outliers, of counts that are missing or partial, and of what has changed since the baseline.
std::vector<std::string> notes_on(const outcome& compared);

// One for each limit that was not kept, with what to do about it.
std::vector<std::string> complaints_about(const outcome& compared);

} // namespace chainpmu::cli::compare
