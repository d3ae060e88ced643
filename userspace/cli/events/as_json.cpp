// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/json.hpp"

#include <nlohmann/json.hpp>

namespace chainpmu::cli::events {
namespace {

json of_model(const catalogue& model)
{
    return {{"cpu", model.cpu()}, {"table", or_null(model.table())}, {"cpus", model.cpus()}};
}

json of_event(const model_event& event)
{
    const catalogue_entry& entry = event.entry;
    json object{{"name", entry.name},
                {"cpu", event.model != nullptr ? json(event.model->cpu()) : json()},
                {"config", hex(entry.config)},
                {"perf", entry.perf},
                {"description", entry.description},
                {"details", or_null(entry.details)},
                {"origin", to_string(entry.origin)},
                {"table", or_null(entry.table)},
                {"listed_as", or_null(entry.listed_as)},
                {"advertised", or_null(entry.advertised)}};

    if (entry.probed != probe_result::not_probed) {
        object["probed"] = to_string(entry.probed);
        object["counts"] = entry.probe_counts;
    }
    if (!event.refusal.empty()) {
        object["refusal"] = event.refusal;
    }
    return object;
}

json of_events(const event_rows& events)
{
    json array = json::array();
    for (const model_event& event : events) {
        array.push_back(of_event(event));
    }
    return array;
}

json of_models(const selection& from)
{
    json array = json::array();
    for (const catalogue& model : from.models) {
        array.push_back(of_model(model));
    }
    return array;
}

} // namespace

std::string list_as_json(const selection& from, const event_rows& events)
{
    return json_text({{"models", of_models(from)}, {"events", of_events(events)}});
}

std::string show_as_json(const event_rows& events)
{
    json object = of_event(events.front());
    object["matches"] = of_events(events);
    return json_text(object);
}

std::string diff_as_json(const comparison& lists)
{
    json differences = json::array();
    for (const difference& each : lists.differences) {
        differences.push_back({{"name", each.name},
                               {"kind", each.kind()},
                               {"first", each.first ? json(hex(*each.first)) : json()},
                               {"second", each.second ? json(hex(*each.second)) : json()},
                               {"listed_as", or_null(each.listed_as)},
                               {"architected", each.architected}});
    }
    return json_text({{"first", of_model(lists.first)},
                      {"second", of_model(lists.second)},
                      {"agreed", lists.agreed},
                      {"differences", differences}});
}

std::string probe_as_json(const selection& from, const event_rows& events,
                          const std::vector<std::string>& workloads)
{
    json object{{"models", of_models(from)}, {"workloads", workloads}};
    for (const probe_result result :
         {probe_result::counting, probe_result::silent, probe_result::refused}) {
        object["totals"][std::string(to_string(result))] = total_of(events, result);
    }
    object["events"] = of_events(events);
    return json_text(object);
}

} // namespace chainpmu::cli::events
