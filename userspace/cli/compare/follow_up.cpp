// SPDX-License-Identifier: MIT
#include "follow_up.hpp"

#include "frame/shell_words.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

namespace chainpmu::cli::compare {
namespace {

// Plain quotes would put a control character on the terminal.
std::string typed(const std::vector<std::string>& words)
{
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const std::string& word : words) {
        const std::string escaped = join(split(join(split(word, '\\'), "\\\\"), '\''), "\\'");
        quoted.push_back(printable(word) == word ? quote_command({word})
                                                 : "$'" + printable(escaped) + '\'');
    }
    return join(quoted, " ");
}

// Time is sampled by a clock, and memory grows by page faults.
std::string event_behind(const quantity& risen)
{
    if (!risen.event.empty()) {
        return risen.event;
    }
    return risen.name == memory_name ? "page-faults" : "task-clock";
}

void add_recording(follow_up& next, const invocation& command, const std::string& event,
                   const char* data, const std::string& input)
{
    const std::string record =
        fmt::format("chainpmu record -e {} --data {} -- ", typed({event}), data);

    std::vector<std::string> words = command.environment;
    words.insert(words.begin(), words.empty() ? 0 : 1, "env");
    words.insert(words.end(), command.words.begin(), command.words.end());
    if (!command.prepare.empty()) {
        next.lines.push_back(typed({"sh", "-c", command.prepare}));
    }
    next.lines.push_back(record + typed(words) + (input.empty() ? "" : " < " + typed({input})));

    next.shared_lines.push_back(record + (command.environment.empty() ? "" : "env VARIABLES ") +
                                typed({command.words.front()}) +
                                (command.words.size() > 1 ? " ARGUMENTS" : "") +
                                (input.empty() ? "" : " < INPUT"));
}

} // namespace

follow_up follow_up_on(const outcome& compared, const std::vector<invocation>& commands,
                       const std::string& input)
{
    const bool has_baseline = !compared.rules.baseline.empty();
    for (const comparison& each : compared.comparisons) {
        for (const verdict& row : each.verdicts) {
            if (compared.rules.limits.empty() ? !row.has_risen()
                                              : row.standing != standing::exceeded) {
                continue;
            }

            invocation old = commands[has_baseline ? each.index : 0];
            if (has_baseline) {
                // A baseline keeps no arguments, and the counts are comparable only with the same.
                old.words.front() =
                    split_command(compared.rules.baseline[each.index].program).front();
            }
            follow_up next{
                "To see in which function " + in_quotes(row.after.name) + " rose" +
                (has_baseline ? ", record the baseline's build and then this one:" : ":")};
            add_recording(next, old, event_behind(row.after), "old.data", input);
            add_recording(next, commands[each.index], event_behind(row.after), "new.data", input);
            for (std::vector<std::string>* lines : {&next.lines, &next.shared_lines}) {
                lines->emplace_back("chainpmu report --diff old.data new.data");
            }
            return next;
        }
    }
    return {};
}

} // namespace chainpmu::cli::compare
