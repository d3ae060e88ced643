// SPDX-License-Identifier: MIT
// The file of --save.
#pragma once

#include "observation.hpp"

namespace chainpmu::cli::why {

std::string saved_text(const observation& seen);
// Whether it is meant to be such a file.
bool is_saved_counts(const std::string& text);
// `file` is for messages.
observation read_saved(const std::string& text, const std::filesystem::path& file);

} // namespace chainpmu::cli::why
