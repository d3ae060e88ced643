// SPDX-License-Identifier: MIT
#include "options.hpp"

#include "support/error.hpp"
#include "support/sysfs.hpp"

#include <algorithm>
#include <climits>

namespace chainpmu::cli::measure {

option tables_option(arguments* owner)
{
    return owner->add("--tables", "DIR",
                      "An 'arch' folder of event tables, or one table, instead of those installed",
                      {.is_input = true});
}

void choose_tables(const option& tables)
{
    if (tables.text() == "") {
        throw usage_error("--tables needs a folder or a file");
    }
    if (tables.is_given()) {
        use_event_tables(tables.values.back());
    }
}

catalogue catalogue_of(const std::string& cpu)
{
    // With no tables, nothing but the name can be wrong.
    try {
        static_cast<void>(catalogue(cpu, {}));
    } catch (const std::system_error& error) {
        throw usage_error(message_of(error));
    }
    return catalogue(cpu);
}

option metrics_file_option(arguments* owner)
{
    return owner->add("--metrics-file", "FILE",
                      "Further metrics, in perf's JSON: a file, or a folder of them",
                      {.repeats = true, .is_input = true});
}

std::vector<std::filesystem::path> metric_files(const option& files)
{
    return {files.values.begin(), files.values.end()};
}

option rerun_flag(arguments* owner, option_rules rules)
{
    return owner->add_flag("--rerun",
                           "Run the command once for each group of events, so that none take turns",
                           std::move(rules));
}

option timeout_option(arguments* owner)
{
    return owner->add("--timeout", "MS", "Stop after MS milliseconds");
}

std::chrono::milliseconds milliseconds_of(const option& time, std::uint64_t least)
{
    constexpr std::uint64_t one_day = 86'400'000;
    return std::chrono::milliseconds(time.number(least, one_day).value_or(0));
}

std::set<int> listed_cpus(const option& cpus)
{
    if (!cpus.is_given()) {
        return {};
    }
    const std::string list = join(cpus.values, ",");
    const std::optional<std::set<int>> listed = parse_ranges(list);
    if (!listed) {
        throw usage_error(cpus.name() + " takes a list such as 0,2-3, not " + in_quotes(list));
    }
    const std::set<int> online = cpus_that_are("online");
    for (const int cpu : *listed) {
        if (!online.contains(cpu)) {
            throw usage_error(name_cpus({cpu}) + " is not online: choose from " +
                              name_cpus(online));
        }
    }
    return *listed;
}

std::vector<pid_t> listed_tasks(const option& ids, const char* kind)
{
    std::set<pid_t> tasks;
    for (const std::string& list : ids.values) {
        // pgrep puts each on a line, and pidof puts spaces between them.
        std::string words = list.empty() ? "," : list;
        std::replace_if(
            words.begin(), words.end(), [](char each) { return each == ' ' || each == '\n'; }, ',');
        for (const std::string& word : split(words, ',')) {
            const std::uint64_t task = parse_number(word).value_or(0);
            if (task == 0 || task > INT_MAX) {
                throw usage_error(ids.name() + " takes " + kind + " IDs, not " + in_quotes(list));
            }
            tasks.insert(static_cast<pid_t>(task));
        }
    }
    return {tasks.begin(), tasks.end()};
}

} // namespace chainpmu::cli::measure
