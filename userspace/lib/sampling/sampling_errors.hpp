// SPDX-License-Identifier: MIT
#pragma once

#include "counting/open_errors.hpp"

namespace chainpmu::detail {

// fail_to_open(), with the further causes that an event has if it samples.
[[noreturn]] void fail_to_sample(int code, const attempt& attempt);

} // namespace chainpmu::detail
