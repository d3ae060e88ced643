// SPDX-License-Identifier: MIT
// What the sampler asks the kernel to put in each record, and how that is read.
#pragma once

#include <chainpmu/sampler.hpp>

#include <linux/perf_event.h>

#include <span>

namespace chainpmu::detail {

void ask_for_fields(const sampling& sampling, perf_event_attr& attr);

// `body` follows the header. Throws EBADMSG if it is too short.
record decode_record(const sampling& sampling, const perf_event_header& header,
                     std::span<const std::uint64_t> body);

} // namespace chainpmu::detail
