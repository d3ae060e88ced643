// SPDX-License-Identifier: MIT
#include "saved_files.hpp"

#include "files.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "table.hpp"

#include <nlohmann/json.hpp>

namespace chainpmu {
namespace {

using nlohmann::ordered_json;

ordered_json saved_entry(const detail::cpu_model& model, const catalogue_entry& event)
{
    ordered_json entry;
    const auto add = [&entry](std::string_view key, std::string_view text) {
        if (!text.empty()) {
            entry[std::string(key)] = text;
        }
    };

    add("Cpu", model.id);
    add("EventName", event.name);
    std::uint64_t unsaved = event.config;
    for (const detail::config_field& field : detail::config_fields()) {
        const std::uint64_t value = field.decode(model, event.config);
        add(field.key, value != 0 || &field == detail::config_fields().data() ? hex(value) : "");
        unsaved &= ~field.bits(model);
    }
    if (unsaved != 0 || event.origin > event_origin::number) {
        fail(EINVAL, "cannot save " + in_quotes(event.name) + ": it is no event of " + model.id +
                         "; leave it out");
    }
    add("BriefDescription", event.description);
    add("PublicDescription", event.details);
    add("Origin", to_string(event.origin));
    add("Table", event.table);
    add("Probed", event.probed == probe_result::not_probed ? "" : to_string(event.probed));
    if (!event.probe_counts.empty()) {
        entry["Counts"] = event.probe_counts;
    }
    return entry;
}

} // namespace

std::string detail::saved_file_text(const file_format& format, const ordered_json& content,
                                    bool indents_with_tabs)
{
    ordered_json whole{{"Format", format.name}, {"Version", format.version}};
    whole.update(content);
    std::string text = whole.dump(indents_with_tabs ? 1 : 2, indents_with_tabs ? '\t' : ' ',
                                  /*ensure_ascii=*/true, ordered_json::error_handler_t::replace) +
                       '\n';
    if (text.size() > largest_table) {
        fail(EFBIG, "a saved file may have at most " + std::to_string(largest_table >> 20) +
                        " MiB; save fewer events");
    }
    return text;
}

std::filesystem::path detail::saved_table_file(const std::filesystem::path& destination)
{
    std::error_code missing;
    return is_directory(destination, missing) ? destination / probed_file : destination;
}

std::string
detail::saved_table_text(const std::map<std::string, std::vector<catalogue_entry>>& events_by_cpu,
                         const std::filesystem::path& file)
{
    ordered_json entries = ordered_json::array();
    for (const auto& [cpu, events] : events_by_cpu) {
        const detail::cpu_model model = detail::model_named(cpu);
        for (const catalogue_entry& event : events) {
            entries.push_back(saved_entry(model, event));
        }
    }
    // With tabs, the longest list of probed numbers stays within the limit on a table's size.
    std::string text = saved_file_text({saved_format, saved_version}, {{"Events", entries}},
                                       /*indents_with_tabs=*/true);

    // What could not be loaded again must not replace anything.
    for (const auto& [cpu, events] : events_by_cpu) {
        detail::table_reader(detail::model_named(cpu), {}).read_text(text, file);
    }
    return text;
}

std::filesystem::path
save_event_table(const std::filesystem::path& destination,
                 const std::map<std::string, std::vector<catalogue_entry>>& events_by_cpu)
{
    std::filesystem::path file = detail::saved_table_file(destination);
    const std::string text = detail::saved_table_text(events_by_cpu, file);
    output_file(file).write(text);
    return file;
}

} // namespace chainpmu
