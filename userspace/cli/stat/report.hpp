// SPDX-License-Identifier: MIT
#pragma once

#include "frame/json.hpp"
#include "measure/summary.hpp"

#include <cstdio>

namespace chainpmu::cli::stat {

using namespace measure;

// What is known about a summary besides its numbers.
struct context {
    // "'ls -l'", "CPUs 0-3" or "process 1".
    std::string subject;
    bool has_commas = true;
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

// The time of an interval, "summary" for their total, or nothing.
std::string time_of(const context& context);
// The keys and the values that name a part in JSON and in CSV, in perf's order.
json labels_of(const part_name& part);
// The time and the part, which start a line of "perf stat -x".
std::vector<std::string> leading_fields(part_name part, const context& context);
// The notes that have not been shown yet, and `more`, as that format's comments.
std::string separated_notes(const context& context, const std::vector<std::string>& more,
                            const std::string& separator);

// The counts and the metrics of each part.
std::string text_parts(const summary& summary, const context& context, std::FILE* stream);
// Puts the heading, the times and the notes around `rows`.
std::string text_report(const std::string& rows, const summary& summary, const context& context,
                        std::FILE* stream);
// The columns of "perf stat -x".
std::string separated_report(const summary& summary, const context& context,
                             const std::string& separator);
// The lines of "perf stat -j".
std::string perf_json_report(const summary& summary, const context& context);
std::string csv_report(const summary& summary, const context& context);
std::string json_report(const summary& summary, const context& context);

} // namespace chainpmu::cli::stat
