// SPDX-License-Identifier: MIT
#include "saved_counts.hpp"

#include "catalogue/saved_files.hpp"
#include "frame/command.hpp"
#include "frame/json.hpp"
#include "frame/shell_words.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

constexpr detail::file_format counts_format{"chainpmu-counts", 1};
constexpr std::size_t most_core_types = 16;

core_counts& core_for(const detail::table_entry& entry, observation& seen)
{
    const std::string cpu = entry.text("Cpu");
    const std::optional<detail::cpu_model> model = detail::cpu_model::parse(cpu);
    if (!model) {
        entry.refuse("Cpu " + in_quotes(cpu) + " is not a MIDR such as 0x410fd034; correct it");
    }
    const auto known = std::find_if(seen.cores.begin(), seen.cores.end(), [&](const auto& each) {
        return each.core.model.id == model->id;
    });
    if (known != seen.cores.end()) {
        return *known;
    }
    if (seen.cores.size() == most_core_types) {
        entry.refuse("a file may have at most " + std::to_string(most_core_types) +
                     " types of core; split it");
    }
    return seen.cores.emplace_back(core_counts{
        metrics::core::named(cpu, entry.number("Slots").value_or(0)), entry.text("On")});
}

} // namespace

std::string saved_text(const observation& seen)
{
    json events = json::array();
    for (const auto& [core, cpus, counts] : seen.cores) {
        for (std::size_t group = 0; group < counts.groups.size(); ++group) {
            for (const metrics::event_count& each : counts.groups[group]) {
                // A number means the same with any tables, or none.
                const std::optional<std::uint64_t> number = core.number_of(each.event);
                events.push_back({{"Cpu", core.model.full_id()},
                                  {"Slots", core.slots},
                                  {"On", cpus},
                                  {"Group", group},
                                  {"EventName", each.event},
                                  {"EventCode", number ? json(hex(*number)) : json()},
                                  {"Count", or_null(each.value)},
                                  {"Coverage", each.coverage},
                                  {"Missing", each.value ? json() : json(each.missing)}});
            }
        }
    }
    return detail::saved_file_text(counts_format,
                                   {{"Subject", seen.subject},
                                    {"Target", seen.target},
                                    {"Seconds", seen.cores.front().counts.seconds.value_or(0)},
                                    {"Notes", join(seen.notes, "\n")},
                                    {"Events", events}});
}

observation read_saved(const std::string& text, const std::filesystem::path& file)
{
    observation seen;
    std::optional<double> seconds;
    const auto read_header = [&](const detail::table_entry& header) {
        seen.subject = header.text("Subject");
        // The target ends up in a line for the user to run, so it must be nothing but words.
        try {
            const std::string target = header.text("Target");
            seen.target = target.empty() ? seen.target : quote_command(split_command(target));
        } catch (const usage_error&) {
            header.refuse("Target must be words as a shell quotes them; correct it");
        }
        seen.notes = split(header.text("Notes"), '\n');
        seconds = header.real("Seconds");
    };

    // By type of core and number, the index of each group.
    std::map<std::pair<std::string, std::uint64_t>, std::size_t> indexes;
    detail::for_each_saved_entry(text, file, counts_format, read_header, [&](const auto& entry) {
        auto& [core, cpus, counts] = core_for(entry, seen);
        const std::optional<std::uint64_t> code = entry.number("EventCode");
        const double coverage = entry.real("Coverage").value_or(1);
        if (entry.text("EventName").empty() || coverage > 1) {
            entry.refuse("a count needs an EventName, and a Coverage from 0 to 1; correct it");
        }

        const auto [place, is_new] = indexes.try_emplace(
            {core.model.id, entry.number("Group").value_or(0)}, counts.groups.size());
        counts.groups.resize(counts.groups.size() + (is_new ? 1 : 0));
        counts.groups[place->second].push_back(
            {core.name_of(
                 {.name = code && core.model.is_arm() ? hex(*code) : entry.text("EventName")}),
             entry.number("Count"), coverage, entry.text("Missing")});
        counts.seconds = seconds;
    });
    return seen;
}

} // namespace chainpmu::cli::why
