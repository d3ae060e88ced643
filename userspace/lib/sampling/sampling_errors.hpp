// SPDX-License-Identifier: MIT
#pragma once

#include "counting/open_errors.hpp"
#include "support/error.hpp"

namespace chainpmu::detail {

// For a buffer of `size` bytes that mmap() refused.
[[noreturn]] void fail_to_map(int code, std::size_t size);

// fail_to_open(), with the further causes that an event has if it samples.
[[noreturn]] void fail_to_sample(int code, const attempt& attempt);

} // namespace chainpmu::detail
