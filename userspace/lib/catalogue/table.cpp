// SPDX-License-Identifier: MIT
#include "table.hpp"

#include "architected.hpp"
#include "files.hpp"
#include "support/text.hpp"
#include "table_entry.hpp"

#include <algorithm>
#include <utility>

namespace chainpmu::detail {
namespace fs = std::filesystem;
namespace {

// Linux 6.12's longest list has 357.
constexpr std::size_t most_events = 5000;
constexpr std::size_t longest_name = 200;

bool is_for(const table_entry& entry, const cpu_model& model)
{
    const std::string cpu = entry.text("Cpu");
    const std::optional<cpu_model> own = cpu.empty() ? model : cpu_model::parse(cpu);
    if (!own) {
        entry.refuse("Cpu " + in_quotes(cpu) + " is neither a MIDR nor VENDOR-FAMILY-MODEL; " +
                     "write it as 0x410fd030 or AuthenticAMD-23-31");
    }
    return own->id == model.id;
}

} // namespace

event_list table_reader::read_folder(const std::string& folder)
{
    event_list events;
    for (const fs::path& file : json_files(architecture_ / folder)) {
        add_entries(read_table_file(file), file, folder, events);
    }
    return events;
}

bool table_reader::may_have(const std::string& folder, const std::string& name) const
{
    const std::vector<fs::path> files = json_files(architecture_ / folder);
    // JSON has other ways to write any character, and must escape some.
    const bool is_plain = std::all_of(name.begin(), name.end(), [](char letter) {
        return letter >= ' ' && letter != '"' && letter != '\\' && letter != '/';
    });
    return !is_plain || std::any_of(files.begin(), files.end(), [&](const fs::path& file) {
        const std::string text = fold(read_table_file(file));
        return text.find(name) != std::string::npos || text.find("\\u") != std::string::npos;
    });
}

event_list table_reader::read_file(const fs::path& file)
{
    return read_text(read_table_file(file), file);
}

event_list table_reader::read_text(const std::string& text, const fs::path& file)
{
    event_list events;
    add_entries(text, file, file.filename(), events);
    return events;
}

void table_reader::add_entries(const std::string& text, const fs::path& file,
                               const std::string& table, event_list& events)
{
    for_each_entry(text, file, other_json::refuse, [&](const table_entry& entry) {
        if (!is_for(entry, model_)) {
            return;
        }

        const std::string standard = entry.text("ArchStdEvent");
        std::optional<catalogue_entry> event =
            standard.empty() ? catalogue_entry{} : standard_event(entry, standard);
        if (event = event ? complete(*std::move(event), entry) : std::nullopt; !event) {
            return;
        }

        event->origin = entry.choice("Origin", event_origin::number);
        event->table = entry.text("Table");
        if (event->table.empty() && event->origin == event_origin::table) {
            event->table = table;
        }
        event->probed = entry.choice("Probed", probe_result::refused);
        event->probe_counts = entry.numbers("Counts");

        const std::uint64_t config = event->config;
        const std::string key = fold(event->name);
        const catalogue_entry& first = events.try_emplace(key, *std::move(event)).first->second;
        if (first.config != config) {
            entry.refuse("an earlier entry gives this name to " + perf_terms(model_, first.config) +
                         "; rename one of them");
        }
        if (events.size() > most_events) {
            entry.refuse("a table may have at most " + std::to_string(most_events) +
                             " events; remove some",
                         EFBIG);
        }
    });
}

std::optional<catalogue_entry> table_reader::standard_event(const table_entry& referrer,
                                                            const std::string& name)
{
    if (!standard_ && !architecture_.empty()) {
        standard_.emplace();
        for (const fs::path& file : json_files(architecture_)) {
            for_each_entry(read_table_file(file), file, other_json::ignore, [&](const auto& entry) {
                const std::optional<catalogue_entry> event = complete({}, entry);
                standard_->emplace(
                    fold(event ? event->name : entry.text("MetricName") + entry.text("EventName")),
                    event);
                if (standard_->size() > most_events) {
                    entry.refuse("at most " + std::to_string(most_events) +
                                     " events may be standard; remove some",
                                 EFBIG);
                }
            });
        }
    }

    const std::string key = fold(name);
    if (standard_ && standard_->contains(key)) {
        return standard_->at(key);
    }
    for (const architected_event& event : architected_events()) {
        if (model_.is_arm() && fold(event.name) == key) {
            return event.to_entry();
        }
    }
    referrer.refuse("ArchStdEvent names no architected event; correct it, or give an EventName and "
                    "an EventCode instead");
}

// An entry's own fields override those of the standard event that it starts from.
std::optional<catalogue_entry> table_reader::complete(catalogue_entry event,
                                                      const table_entry& entry) const
{
    const std::string unit = fold(entry.text("Unit"));
    if (!entry.text("MetricName").empty() || (!unit.empty() && unit != "cpu" && unit != "core")) {
        return std::nullopt;
    }
    if (event.name.empty() && (entry.text("EventName").empty() || !entry.number("EventCode"))) {
        entry.refuse(
            "an event needs an EventName and an EventCode, or an ArchStdEvent; add what it lacks");
    }

    for (const config_field& field : config_fields()) {
        const std::optional<std::uint64_t> value = entry.number(field.key);
        if (value > field.largest(model_)) {
            entry.refuse(std::string(field.key) + ' ' + hex(*value) + " is past " +
                         hex(field.largest(model_)) + ", the largest on " +
                         (model_.is_arm() ? "Arm" : "AMD") + "; correct it");
        }
        if (value) {
            event.config = (event.config & ~field.bits(model_)) | field.encode(model_, *value);
        }
    }

    for (const auto& [key, member] :
         {std::pair{"EventName", &event.name}, std::pair{"BriefDescription", &event.description},
          std::pair{"PublicDescription", &event.details}}) {
        if (std::string given = entry.text(key); !given.empty()) {
            *member = std::move(given);
        }
    }
    if (event.name.size() > longest_name) {
        entry.refuse("a name may have at most " + std::to_string(longest_name) +
                     " bytes; shorten it");
    }
    if (event.description.empty() || event.details == event.description) {
        event.description = std::exchange(event.details, {});
    }
    if (const std::string errata = entry.text("Errata"); !errata.empty()) {
        event.details += (event.details.empty() ? "See: " : " See: ") + errata;
    }
    return event;
}

} // namespace chainpmu::detail
