// SPDX-License-Identifier: MIT
// Encoding by what a PMU itself publishes, in format/ and events/.
#pragma once

#include "event_spec.hpp"
#include "machine/pmu.hpp"

namespace chainpmu::detail {

// Whether perf takes the pattern for this PMU: "armv8_pmuv3" and "armv8*" for "armv8_pmuv3_0".
bool matches_pmu(const std::string& pattern, const std::string& name);

// Throws `mistake` for a term that the format lacks, or that is too large for its field.
void encode_terms(const event_spec& spec, const pmu_format& format, perf_event_attr& attr);

// The one of events/ that has this plain name, or empty.
std::string event_file(const pmu& pmu, const std::string& name);
perf_event_attr encode_event_file(const pmu& pmu, const std::string& file);

} // namespace chainpmu::detail
