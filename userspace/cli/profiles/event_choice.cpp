// SPDX-License-Identifier: MIT
#include "event_choice.hpp"

#include "frame/command.hpp"

#include <algorithm>

namespace chainpmu::cli::profiles {
namespace {

bool is_placeholder(const perf_event_attr& attr)
{
    return attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_DUMMY;
}

// A file that is cut off has lost its names.
std::string name_of_event(const perf_data::recorded_event& event)
{
    const perf_event_attr& attr = event.attr;
    if (!event.name.empty()) {
        return event.name;
    }
    if (attr.config == 0 && (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_SOFTWARE)) {
        return attr.type == PERF_TYPE_HARDWARE ? "cycles" : "cpu-clock";
    }
    return "event " + hex(attr.config) + " of PMU type " + std::to_string(attr.type);
}

// "armv8_cortex_a53" and "cycles:u", from "armv8_cortex_a53/cycles/u".
std::pair<std::string, std::string> split_off_pmu(const std::string& name)
{
    const std::vector<std::string> parts = split(name, '/');
    if (parts.size() != 3 || parts[1].find('=') != std::string::npos) {
        return {"", name};
    }
    return {parts[0], parts[1] + (parts[2].empty() ? "" : ':' + parts[2])};
}

} // namespace

event_choice choose_event(const perf_data::description& about, const std::string& wanted)
{
    event_choice chosen{wanted};
    std::vector<std::string> others;
    for (const perf_data::recorded_event& each : about.events) {
        const std::string whole = name_of_event(each);
        const auto [pmu, name] =
            about.ours ? std::pair(std::string(), whole) : split_off_pmu(whole);
        const bool is_real = !is_placeholder(each.attr);
        if (chosen.name.empty() && is_real) {
            chosen.name = name;
        }
        const bool is_wanted = is_real && (chosen.name == name || chosen.name == whole);
        chosen.is_chosen.push_back(is_wanted);
        chosen.clusters.push_back(pmu);
        chosen.has_kernel |= is_wanted && each.attr.exclude_kernel == 0;
        if (is_real && !is_wanted &&
            std::find(others.begin(), others.end(), in_quotes(name)) == others.end()) {
            others.push_back(in_quotes(name));
        }
    }

    const auto events = std::count(chosen.is_chosen.begin(), chosen.is_chosen.end(), true);
    if (events == 0 && !wanted.empty()) {
        throw usage_error("the recording has no event " + in_quotes(wanted) + ": choose from " +
                          join(others, ", "));
    }
    if (events < 2) {
        chosen.clusters.assign(about.events.size(), "");
    }
    if (wanted.empty() && !others.empty()) {
        chosen.note = "the recording also has " + join(others, ", ") + ": choose one with -e";
    }
    return chosen;
}

} // namespace chainpmu::cli::profiles
