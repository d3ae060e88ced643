// SPDX-License-Identifier: MIT
#include "table.hpp"

#include "architected.hpp"
#include "files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "table_json.hpp"

#include <algorithm>
#include <utility>

namespace chainpmu {
namespace fs = std::filesystem;
namespace detail {
namespace {

constexpr std::string_view saved_format = "chainpmu-events";
// Raise it only for a change that older releases would misread: they ignore unknown keys.
constexpr std::uint64_t saved_version = 1;

// Linux 6.12's longest list has 357.
constexpr std::size_t most_events = 5000;
constexpr std::size_t longest_name = 200;

std::string saved_entry(const cpu_model& model, const catalogue_entry& event)
{
    std::vector<std::string> members;
    const auto add = [&](std::string_view key, std::string_view text) {
        if (!text.empty()) {
            members.push_back(json_string(key) + ": " + json_string(text));
        }
    };

    add("Cpu", model.id);
    add("EventName", event.name);
    std::uint64_t unsaved = event.config;
    for (const config_field& field : config_fields()) {
        const std::uint64_t value = field.decode(model, event.config);
        add(field.key, value != 0 || &field == config_fields().data() ? hex(value) : "");
        unsaved &= ~field.bits(model);
    }
    if (unsaved != 0 || event.origin > event_origin::number) {
        fail(EINVAL, "cannot save " + in_quotes(event.name) + ": it is no event of " + model.id);
    }
    add("BriefDescription", event.description);
    add("PublicDescription", event.details);
    add("Origin", to_string(event.origin));
    add("Table", event.table);
    add("Probed", event.probed == probe_result::not_probed ? "" : to_string(event.probed));

    std::vector<std::string> counts;
    counts.reserve(event.probe_counts.size());
    for (const auto& [workload, count] : event.probe_counts) {
        counts.push_back(json_string(workload) + ": " + std::to_string(count));
    }
    if (!counts.empty()) {
        members.push_back("\"Counts\": {" + join(counts, ", ") + '}');
    }
    return "    {" + join(members, ", ") + '}';
}

} // namespace

// One entry or the header, which knows where it is for the sake of messages.
class table_reader::fields {
public:
    // The header's number is 0.
    fields(const json_object& object, const fs::path& file, std::size_t number)
        : object_(object), file_(file), number_(number)
    {
    }

    [[noreturn]] void refuse(const std::string& cause, int error = EINVAL) const
    {
        if (number_ == 0) {
            fail_in_file(error, file_, cause);
        }
        const auto name = std::find_if(object_.begin(), object_.end(), [](const auto& field) {
            return field.key == "eventname" || field.key == "archstdevent";
        });
        fail_in_file(error, file_,
                     "entry " + std::to_string(number_) +
                         (name == object_.end() ? "" : " (" + in_quotes(name->text) + ')') + ": " +
                         cause);
    }

    // Empty if it is absent.
    [[nodiscard]] std::string text(std::string_view key) const
    {
        const std::string folded = fold(key);
        const json_field* found = nullptr;
        for (const json_field& field : object_) {
            if (field.key != folded) {
                continue;
            }
            if (!field.is_scalar) {
                refuse(std::string(key) + " must be a string or a number, not " + field.text);
            }
            if (found != nullptr && found->text != field.text) {
                refuse(std::string(key) + " is given twice, differently");
            }
            found = &field;
        }
        return found == nullptr ? "" : found->text;
    }

    [[nodiscard]] std::optional<std::uint64_t> number(std::string_view key) const
    {
        const std::string given = text(key);
        return given.empty() ? std::nullopt : std::optional(to_number(key, given));
    }

    // One of an enumeration's values up to `last`, or its first if the key is absent.
    template <typename Enum>
    [[nodiscard]] Enum choice(std::string_view key, Enum last) const
    {
        const std::string given = fold(text(key));
        std::vector<std::string> names;
        for (int value = 0; value <= static_cast<int>(last); ++value) {
            if (names.emplace_back(to_string(static_cast<Enum>(value))) == given || given.empty()) {
                return static_cast<Enum>(value);
            }
        }
        refuse(std::string(key) + ' ' + in_quotes(given) + " is none of " + join(names, ", "));
    }

    [[nodiscard]] std::map<std::string, std::uint64_t> counts() const
    {
        constexpr std::string_view prefix = "counts.";
        std::map<std::string, std::uint64_t> counts;
        for (const json_field& field : object_) {
            if (field.key.starts_with(prefix)) {
                counts[field.key.substr(prefix.size())] = to_number("the count", field.text);
            }
        }
        return counts;
    }

    // For the header, if the table is not a plain array.
    void check_saved_format() const
    {
        if (fold(text("Format")) != fold(saved_format)) {
            refuse("expected an array of events, or a table saved by 'chainpmu events probe'");
        }
        const std::uint64_t version = number("Version").value_or(0);
        if (version > saved_version) {
            refuse("its format has version " + std::to_string(version) +
                       ", and this release reads up to " + std::to_string(saved_version) +
                       "; upgrade chainpmu",
                   ENOTSUP);
        }
        const bool has_events = std::any_of(object_.begin(), object_.end(), [](const auto& field) {
            return field.key == "events" && !field.is_scalar && field.text.starts_with('[');
        });
        if (version == 0 || !has_events) {
            refuse("a saved table needs a Version, and an array of Events");
        }
    }

    [[nodiscard]] bool is_for(const cpu_model& model) const
    {
        const std::string cpu = text("Cpu");
        const std::optional<cpu_model> own = cpu.empty() ? model : cpu_model::parse(cpu);
        if (!own) {
            refuse("Cpu " + in_quotes(cpu) + " is neither a MIDR nor VENDOR-FAMILY-MODEL");
        }
        return own->id == model.id;
    }

private:
    [[nodiscard]] std::uint64_t to_number(std::string_view key, const std::string& given) const
    {
        const std::optional<std::uint64_t> value = parse_number(given);
        // "040" may be hexadecimal that has lost its "0x".
        if (!value || (given.starts_with('0') && parse_digits(given, 10) > 9U)) {
            refuse(std::string(key) + ' ' + in_quotes(given) +
                   " is not a number; write hexadecimal as 0x1b, or decimal as 27");
        }
        return *value;
    }

    const json_object& object_;
    const fs::path& file_;
    std::size_t number_;
};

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
    const json_table parsed = parse_table(text, file);
    if (!parsed.is_array) {
        fields(parsed.header, file, 0).check_saved_format();
    }

    for (std::size_t number = 1; number <= parsed.entries.size(); ++number) {
        const fields entry(parsed.entries[number - 1], file, number);
        if (number == parsed.first_stray) {
            entry.refuse(R"(expected an object such as {"EventName": "X", "EventCode": "0x1b"})");
        }
        if (!entry.is_for(model_)) {
            continue;
        }

        const std::string standard = entry.text("ArchStdEvent");
        std::optional<catalogue_entry> event =
            standard.empty() ? catalogue_entry{} : standard_event(entry, standard);
        if (event = event ? complete(*std::move(event), entry) : std::nullopt; !event) {
            continue;
        }

        event->origin = entry.choice("Origin", event_origin::number);
        event->table = entry.text("Table");
        if (event->table.empty() && event->origin == event_origin::table) {
            event->table = table;
        }
        event->probed = entry.choice("Probed", probe_result::refused);
        event->probe_counts = entry.counts();

        const std::uint64_t config = event->config;
        const std::string key = fold(event->name);
        const catalogue_entry& first = events.try_emplace(key, *std::move(event)).first->second;
        if (first.config != config) {
            entry.refuse("an earlier entry gives this name to " + perf_terms(model_, first.config));
        }
        if (events.size() > most_events) {
            entry.refuse("a table may have at most " + std::to_string(most_events) + " events",
                         EFBIG);
        }
    }
}

std::optional<catalogue_entry> table_reader::standard_event(const fields& referrer,
                                                            const std::string& name)
{
    if (!standard_ && !architecture_.empty()) {
        standard_.emplace();
        for (const fs::path& file : json_files(architecture_)) {
            const json_table parsed = parse_table(read_table_file(file), file);
            for (std::size_t number = 1; number <= parsed.entries.size(); ++number) {
                const fields entry(parsed.entries[number - 1], file, number);
                const std::optional<catalogue_entry> event = complete({}, entry);
                standard_->emplace(
                    fold(event ? event->name : entry.text("MetricName") + entry.text("EventName")),
                    event);
                if (standard_->size() > most_events) {
                    entry.refuse("at most " + std::to_string(most_events) +
                                     " events may be standard",
                                 EFBIG);
                }
            }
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
    referrer.refuse("ArchStdEvent names no architected event");
}

// An entry's own fields override those of the standard event that it starts from.
std::optional<catalogue_entry> table_reader::complete(catalogue_entry event,
                                                      const fields& entry) const
{
    const std::string unit = fold(entry.text("Unit"));
    if (!entry.text("MetricName").empty() || (!unit.empty() && unit != "cpu" && unit != "core")) {
        return std::nullopt;
    }
    if (event.name.empty() && (entry.text("EventName").empty() || !entry.number("EventCode"))) {
        entry.refuse("an event needs an EventName and an EventCode, or an ArchStdEvent");
    }

    for (const config_field& field : config_fields()) {
        const std::optional<std::uint64_t> value = entry.number(field.key);
        if (value > field.largest(model_)) {
            entry.refuse(std::string(field.key) + ' ' + hex(*value) + " is past " +
                         hex(field.largest(model_)) + ", the largest on " +
                         (model_.is_arm() ? "Arm" : "AMD"));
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
        entry.refuse("a name may have at most " + std::to_string(longest_name) + " bytes");
    }
    if (event.description.empty() || event.details == event.description) {
        event.description = std::exchange(event.details, {});
    }
    if (const std::string errata = entry.text("Errata"); !errata.empty()) {
        event.details += (event.details.empty() ? "See: " : " See: ") + errata;
    }
    return event;
}

} // namespace detail

fs::path save_event_table(const fs::path& destination,
                          const std::map<std::string, std::vector<catalogue_entry>>& events_by_cpu)
{
    std::error_code missing;
    fs::path file =
        fs::is_directory(destination, missing) ? destination / detail::probed_file : destination;

    std::vector<std::string> entries;
    for (const auto& [cpu, events] : events_by_cpu) {
        const detail::cpu_model model = detail::model_named(cpu);
        for (const catalogue_entry& event : events) {
            entries.push_back(detail::saved_entry(model, event));
        }
    }
    const std::string text = "{\n  \"Format\": " + detail::json_string(detail::saved_format) +
                             ",\n  \"Version\": " + std::to_string(detail::saved_version) +
                             ",\n  \"Events\": [\n" + join(entries, ",\n") + "\n  ]\n}\n";

    // What could not be loaded again must not replace anything.
    for (const auto& [cpu, events] : events_by_cpu) {
        detail::table_reader(detail::model_named(cpu), {}).read_text(text, file);
    }
    detail::replace_file(file, text);
    return file;
}

} // namespace chainpmu
