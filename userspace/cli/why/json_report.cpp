// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "measure/metric_report.hpp"

#include <nlohmann/json.hpp>

namespace chainpmu::cli::why {
namespace {

json json_of(const std::vector<metric_value>& metrics)
{
    json list = json::array();
    for (const metric_value& each : metrics) {
        list.push_back(measure::metric_as_json(each));
    }
    return list;
}

json json_of(const advice* next, const observation& seen)
{
    const bool is_known = next != nullptr;
    return {{"diagnosis", is_known ? json(wording_of(next->cause).name) : json()},
            {"advice", or_null(is_known ? next->text() : "")},
            {"event", or_null(is_known ? next->event : "")},
            {"command", or_null(is_known ? next->command(seen.target) : "")}};
}

json json_of(const time_spent& time, const time_analysis& analysed)
{
    json shares = json::object();
    for (const time_share& each : analysed.shares) {
        shares[std::string(each.name)] = each.percent;
    }
    return {{"elapsed_seconds", time.elapsed},
            {"percent", shares},
            {"cpu_seconds", time.running},
            {"kernel_seconds", or_null(time.kernel)},
            {"waiting_seconds", or_null(time.waiting)},
            {"page_faults", or_null(time.faults)},
            {"major_faults", or_null(time.major_faults)},
            {"context_switches", or_null(time.switches)},
            {"forced_switches", or_null(time.forced_switches)}};
}

json json_of(const places& where)
{
    json functions = json::array();
    for (const place& each : where.functions) {
        functions.push_back(
            {{"function", each.full_name}, {"file", each.file}, {"percent", each.percent}});
    }
    return {{"event", or_null(where.event)},
            {"samples", where.samples},
            {"functions", functions},
            {"notes", where.notes}};
}

json json_of(const analysis& core, const observation& seen, const explanation& whole)
{
    const auto& [layout, bars, obstacle, is_silent] = core.breakdown;
    json shares = json::array();
    for (const auto& [rule, metric, event] : bars) {
        shares.push_back(measure::metric_as_json(metric));
        shares.back().update({{"title", rule->title}, {"depth", rule->depth}});
    }
    json object{{"cpu", core.seen->core.model.full_id()},
                {"name", or_null(core.seen->core.model.name())},
                {"cycles", or_null(core.cycles)},
                {"cycles_percent", or_null(core.cycles_percent)},
                {"shares", shares},
                {"shares_overlap", layout != nullptr && layout->overlaps()},
                {"largest", core.largest ? json(core.largest->metric.name) : json()},
                {"rates", json_of(core.rates)}};
    // A script that reads only the first core must not miss what the clock says.
    const bool is_first = &core == whole.cores.data();
    object.update(json_of(whole.matters(core) ? &*core.advice
                          : is_first          ? &whole.answer
                                              : nullptr,
                          seen));
    object.update({{"cannot_tell", or_null(core.cannot_tell)}, {"metrics", json_of(core.metrics)}});
    return object;
}

} // namespace

std::string as_json(const observation& seen, const explanation& whole)
{
    json cores = json::array();
    for (const analysis& core : whole.cores) {
        cores.push_back(json_of(core, seen, whole));
    }
    json object{{"subject", seen.subject}};
    object.update(json_of(&whole.answer, seen));
    object.update({{"time", whole.time ? json_of(*seen.time, *whole.time) : json()},
                   {"where", whole.where ? json_of(*whole.where) : json()},
                   {"cores", cores},
                   {"notes", whole.notes}});
    return json_text(object);
}

} // namespace chainpmu::cli::why
