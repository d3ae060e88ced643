// SPDX-License-Identifier: MIT
#include "core.hpp"

#include "catalogue/architected.hpp"
#include "catalogue/lookup.hpp"
#include "designs.hpp"
#include "resolve/generic.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>

namespace chainpmu::detail::metrics {
namespace {

std::uint64_t published_slots(const cpu_model& model)
{
    const design* known = design_named(model.design());
    return known != nullptr ? known->slots : 0;
}

bool is_published(const cpu_model& model, std::uint64_t number)
{
    const design* known = design_named(model.design());
    return known != nullptr && known->has_event(number);
}

// Only those of perf's names that mean the same event on every Arm core and kernel.
std::optional<std::uint64_t> number_of_generic(const std::string& name)
{
    static const std::map<std::string, std::uint64_t> numbers{{"cache_misses", 0x03},
                                                              {"cache_references", 0x04},
                                                              {"instructions", 0x08},
                                                              {"branch_misses", 0x10},
                                                              {"stalled_cycles_frontend", 0x23},
                                                              {"stalled_cycles_backend", 0x24}};
    return numbers.contains(name) ? std::optional(numbers.at(name)) : std::nullopt;
}

} // namespace

bool is_core_pmu(std::string_view name)
{
    return name == CHAINPMU_NAME || name == "cpu" || name.starts_with("armv");
}

core core::named(std::string_view cpu, std::uint64_t slots)
{
    const cpu_model model = model_named(cpu);
    return {catalogue(cpu), model, slots != 0 ? slots : published_slots(model)};
}

std::vector<core> core::of_this_machine()
{
    const machine here = machine::discover();
    const std::vector<online_model> models = online_models(here.root);

    std::vector<core> cores;
    for (const catalogue& events : online_catalogues(here, event_tables())) {
        const auto online = std::find_if(models.begin(), models.end(), [&](const auto& each) {
            return each.model.id == events.cpu();
        });
        core next{events, online != models.end() ? online->model : model_named(events.cpu())};
        for (const pmu& each : here.cores) {
            if (each.covers_any(events.cpus())) {
                next.slots = std::max(next.slots, each.capability("slots").value_or(0));
            }
        }
        next.slots = next.slots != 0 ? next.slots : published_slots(next.model);
        cores.push_back(std::move(next));
    }
    if (cores.empty()) {
        cores.push_back(named("unknown-0-0"));
    }
    return cores;
}

std::string core::name_of(const event_spec& event) const
{
    const bool on_core = event.pmu.empty() || is_core_pmu(event.pmu);
    std::string name = plain_name(on_core ? event.name : event.pmu);
    std::optional<std::uint64_t> number;
    for (const auto& [key, value] : event.terms) {
        if (on_core && key == "event") {
            number = value;
        } else if (name.empty() && !value && key != "long" && key != "rdpmc") {
            name = plain_name(key);
        }
    }

    number = number ? number : number_of(name);
    number = number ? number : raw_number(name);
    if (!model.is_arm()) {
        return name;
    }
    number = number ? number : number_of_generic(name);
    if (number > CHAINPMU_MAX(CHAINPMU_EVENT)) {
        return event.text;
    }
    return number ? plain_name(events.by_config(*number).name) : name;
}

std::optional<std::uint64_t> core::number_of(const std::string& name) const
{
    const catalogue_entry* own = find_own(events, name);
    return own != nullptr ? std::optional(own->config) : std::nullopt;
}

bool core::knows(const std::string& name) const
{
    return generic_names().contains(name) || find_own(events, name) != nullptr ||
           raw_number(name).value_or(UINT64_MAX) <= CHAINPMU_MAX(CHAINPMU_EVENT);
}

bool core::has(const std::string& name) const
{
    const catalogue_entry* entry = find_own(events, name);
    const std::optional<std::uint64_t> number = entry != nullptr ? entry->config : raw_number(name);
    if (!number) {
        return knows(name);
    }
    if (proven.contains(name) || is_published(model, *number)) {
        return true;
    }
    if (entry == nullptr) {
        return false;
    }
    if (entry->advertised) {
        return *entry->advertised;
    }

    // Every PMUv3 has the refills of its data cache and the instructions.
    const bool is_required = *number == 0x03 || *number == 0x08;
    // On this machine, a driver that is silent about an event from 0x4000 on has not found it.
    const bool is_stranger =
        design_named(model.design()) == nullptr && events.table().empty() && proven.empty();
    return is_required || entry->origin != event_origin::architected || !entry->listed_as.empty() ||
           (is_stranger && can_be_advertised(*number) && (*number < 0x40 || events.cpus().empty()));
}

std::uint64_t core::width() const
{
    const design* known = design_named(model.design());
    return slots != 0 || known == nullptr ? slots : known->width;
}

std::string core::objection_to(const std::string& name) const
{
    const catalogue_entry* entry = find_own(events, name);
    const zero_risk risk = entry != nullptr ? zero_risk_of(*entry) : zero_risk::none;
    if (risk == zero_risk::none || (risk == zero_risk::unlisted && has(name))) {
        return "";
    }
    return (risk == zero_risk::unlisted ? "no list of this core's has the event "
                                        : "this PMU does not have the event ") +
           in_quotes(name);
}

} // namespace chainpmu::detail::metrics
