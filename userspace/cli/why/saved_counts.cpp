// SPDX-License-Identifier: MIT
#include "saved_counts.hpp"

#include "catalogue/saved_files.hpp"
#include "foreign_counts.hpp"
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
    return seen.cores.emplace_back(
        core_counts{metrics::core::named(cpu, entry.number("Slots").value_or(0)),
                    entry.text("On"),
                    {},
                    entry.text("Gap")});
}

json keys_of_time(const time_spent& time)
{
    return {{"ElapsedSeconds", time.elapsed},
            {"RunningSeconds", time.running},
            {"KernelSeconds", or_null(time.kernel)},
            {"WaitingSeconds", or_null(time.waiting)},
            {"AllAsleepSeconds", time.all_asleep},
            {"BlockedSeconds", time.blocked},
            {"MachineCpus", time.cpus},
            {"Faults", or_null(time.faults)},
            {"MajorFaults", or_null(time.major_faults)},
            {"Switches", or_null(time.switches)},
            {"ForcedSwitches", or_null(time.forced_switches)}};
}

// Release 0.1.0 saved none of these.
std::optional<time_spent> time_in_header(const detail::table_entry& header)
{
    const std::optional<double> elapsed = header.real("ElapsedSeconds");
    const std::optional<double> running = header.real("RunningSeconds");
    if (!elapsed || !running) {
        return std::nullopt;
    }
    return time_spent{*elapsed,
                      *running,
                      header.real("KernelSeconds"),
                      header.real("WaitingSeconds"),
                      header.real("AllAsleepSeconds").value_or(0),
                      header.real("BlockedSeconds").value_or(0),
                      header.number("MachineCpus").value_or(0),
                      header.number("Faults"),
                      header.number("MajorFaults"),
                      header.number("Switches"),
                      header.number("ForcedSwitches")};
}

} // namespace

std::string saved_text(const observation& seen)
{
    json events = json::array();
    for (const auto& [core, cpus, counts, gap] : seen.cores) {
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
                if (!gap.empty()) {
                    events.back()["Gap"] = gap;
                }
            }
        }
    }
    json content{{"Subject", seen.subject},
                 {"Target", seen.target},
                 {"Seconds", seen.cores.front().counts.seconds.value_or(0)},
                 {"CountsKernel", seen.counts_kernel},
                 {"Notes", join(seen.notes, "\n")}};
    content.update(seen.time ? keys_of_time(*seen.time) : json::object());
    content["Events"] = events;
    return detail::saved_file_text(counts_format, content);
}

bool is_saved_counts(const std::string& text)
{
    return trim(text, "\xef\xbb\xbf \t\r\n").starts_with('{') ||
           text.find(counts_format.name) != std::string::npos;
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
        seen.time = time_in_header(header);
        seen.counts_kernel = fold(header.text("CountsKernel")) != "false";
    };

    // By type of core and number, the index of each group.
    std::map<std::pair<std::string, std::uint64_t>, std::size_t> indexes;
    detail::for_each_saved_entry(text, file, counts_format, read_header, [&](const auto& entry) {
        auto& [core, cpus, counts, gap] = core_for(entry, seen);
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
    for (core_counts& each : seen.cores) {
        adopt(each, true);
    }
    return seen;
}

} // namespace chainpmu::cli::why
