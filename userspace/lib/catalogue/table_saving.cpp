// SPDX-License-Identifier: MIT
#include "files.hpp"
#include "support/error.hpp"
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

std::filesystem::path
save_event_table(const std::filesystem::path& destination,
                 const std::map<std::string, std::vector<catalogue_entry>>& events_by_cpu)
{
    std::error_code missing;
    std::filesystem::path file =
        is_directory(destination, missing) ? destination / detail::probed_file : destination;

    ordered_json table{{"Format", detail::saved_format}, {"Version", detail::saved_version}};
    ordered_json& entries = table["Events"] = ordered_json::array();
    for (const auto& [cpu, events] : events_by_cpu) {
        const detail::cpu_model model = detail::model_named(cpu);
        for (const catalogue_entry& event : events) {
            entries.push_back(saved_entry(model, event));
        }
    }
    // With tabs, the longest list of probed numbers stays within the limit on a table's size.
    const std::string text =
        table.dump(1, '\t', /*ensure_ascii=*/true, ordered_json::error_handler_t::replace) + '\n';

    // What could not be loaded again must not replace anything.
    for (const auto& [cpu, events] : events_by_cpu) {
        detail::table_reader(detail::model_named(cpu), {}).read_text(text, file);
    }
    detail::replace_file(file, text);
    return file;
}

} // namespace chainpmu
