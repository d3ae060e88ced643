// SPDX-License-Identifier: MIT
// The reports of --metric-only: a column for each metric or ratio, and a line for each part.
#pragma once

#include "report.hpp"

namespace chainpmu::cli::stat {

// Headings are printed first, and again only if an interval has other columns than the one before.
class metric_only {
public:
    std::string as_text(const summary& all, const context& context, std::FILE* stream);
    std::string as_separated(const summary& all, const context& context,
                             const std::string& separator);
    static std::string as_json(const summary& all, const context& context);

private:
    std::vector<std::string> headings_;
};

// Says why a value is missing or is an estimate, which these reports have no column for.
void add_metric_notes(const summary& all, std::vector<note>& notes);

} // namespace chainpmu::cli::stat
