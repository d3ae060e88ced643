// SPDX-License-Identifier: MIT
// A branch filter on the command line: a number, or the words of "perf record -j".
#pragma once

#include "frame/command.hpp"
#include "frame/output.hpp"

#include <chainpmu/branch_filter.hpp>

#include <system_error>

namespace chainpmu::cli::perf_text {

inline std::vector<std::string> filter_words()
{
    const branch_request everything(~0ULL);
    return split(branch_request(~everything.unknown_bits()).spelling(), ',');
}

// Calls `from_number` or `from_words`, whichever suits the text. What the library refuses is the
// user's slip, and no system error.
inline auto read_filter(const std::string& text, auto from_number, auto from_words)
try {
    const std::optional<std::uint64_t> number = parse_number(text);
    if (!number && !text.empty() && text.front() >= '0' && text.front() <= '9') {
        throw usage_error(in_quotes(text) + " is not a number of at most 64 bits; give one such as "
                                            "0x308, or words such as any_call,u");
    }
    return number ? from_number(*number) : from_words(text);
} catch (const std::system_error& error) {
    throw usage_error(message_of(error));
}

} // namespace chainpmu::cli::perf_text
