// SPDX-License-Identifier: MIT
#pragma once

#include "measure/summary.hpp"

#include <cstdio>

namespace chainpmu::cli::stat {

using namespace measure;

// What is known about a summary besides its numbers.
struct context {
    // "'ls -l'", "CPUs 0-3" or "process 1".
    std::string subject;
    std::vector<std::string> pmus{};
    std::vector<note> notes{};
    // For an interval: the seconds from the start of counting to its end.
    std::optional<double> time{};
    // The report is the total that follows the intervals.
    bool is_total = false;
    // Only the first report has headings.
    bool is_first = true;
    // How many of the notes an earlier interval has shown.
    std::size_t notes_shown = 0;
};

std::string text_report(const summary& summary, const context& context, std::FILE* stream);
// The columns of "perf stat -x".
std::string separated_report(const summary& summary, const context& context,
                             const std::string& separator);
// The lines of "perf stat -j".
std::string perf_json_report(const summary& summary, const context& context);
std::string csv_report(const summary& summary, const context& context);
std::string json_report(const summary& summary, const context& context);

} // namespace chainpmu::cli::stat
