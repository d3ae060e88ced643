// SPDX-License-Identifier: MIT
// The commands that show in which function a count rose.
#pragma once

#include "invocation.hpp"
#include "outcome.hpp"

namespace chainpmu::cli::compare {

// For the first limit that was exceeded, or without limits the first count that rose. Otherwise it
// is empty. `input` is the file that the runs read, if any.
follow_up follow_up_on(const outcome& compared, const std::vector<invocation>& commands,
                       const std::string& input);

} // namespace chainpmu::cli::compare
