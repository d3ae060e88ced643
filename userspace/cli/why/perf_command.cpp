// SPDX-License-Identifier: MIT
#include "perf_command.hpp"

#include "breakdown.hpp"
#include "frame/shell_words.hpp"
#include "metrics/planning.hpp"
#include "support/text.hpp"

namespace chainpmu::cli::why {

std::string perf_command(const metrics::metric_table& table, bool counts_all_metrics,
                         const std::vector<std::string>& program)
{
    constexpr std::size_t usual_counters = 6;
    std::vector<std::string> words{"perf", "stat",
                                   "-o",   perf_command_file,
                                   "-e",   "task-clock,page-faults,major-faults,context-switches"};

    for (const metrics::event_names& group : metrics::plan_groups(
             counts_all_metrics ? table.all() : metrics_to_count(table), usual_counters)) {
        // perf's text shows no groups, so each starts with the cycles. Numbers need no tables.
        std::vector<std::string> events{"cycles"};
        for (const std::string& name : group) {
            if (const std::optional<std::uint64_t> number = table.core().number_of(name)) {
                events.push_back('r' + hex(*number).substr(2));
            } else if (name != "cycles") {
                events.push_back(name);
            }
        }
        // Weak, so that perf splits it where there are fewer counters.
        words.insert(words.end(), {"-e", '{' + join(events, ",") + "}:W"});
    }
    return quote_command(words) + " -- " + (program.empty() ? "./program" : quote_command(program));
}

std::string cpu_argument(const detail::cpu_model& model)
{
    return model.name().empty() || model.revision != 0 ? model.full_id() : lower(model.name());
}

} // namespace chainpmu::cli::why
