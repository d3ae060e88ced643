// SPDX-License-Identifier: MIT
// The public questions about this machine's events.
#include "generic.hpp"
#include "machine/system.hpp"
#include "resolver.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "terms.hpp"

#include <linux/chainpmu.h>

#include <algorithm>

namespace chainpmu {

std::string event::name_of(std::uint64_t number)
{
    return hex(number);
}

std::vector<std::string> event_names()
{
    return detail::resolver().known_names();
}

std::vector<catalogue_entry> generic_events()
{
    const detail::machine machine = detail::machine::discover();
    const detail::pmu* module = machine.module();
    std::vector<catalogue_entry> entries;

    for (const auto& [name, generic] : detail::generic_names()) {
        const bool software = generic.type == PERF_TYPE_SOFTWARE;
        const std::string file = software || module == nullptr ? "" : event_file(*module, name);
        if (!software && (module == nullptr ? machine.cores.empty() : file.empty())) {
            continue;
        }
        catalogue_entry& entry = entries.emplace_back();
        entry.name = entry.perf = generic.name;
        entry.description = generic.description;
        entry.origin = software ? event_origin::software : event_origin::generic;
        entry.config = generic.config;
        if (module != nullptr && !file.empty()) {
            entry.config = encode_event_file(*module, file).config;
            entry.perf = CHAINPMU_NAME "/event=" + hex(entry.config) + '/';
        }
    }
    std::stable_partition(entries.begin(), entries.end(), [](const catalogue_entry& entry) {
        return entry.origin == event_origin::generic;
    });
    return entries;
}

std::string event_caveat(const event& event)
{
    const detail::resolver resolver;
    try {
        const std::vector<detail::event_spec> specs = resolver.read({event});
        std::vector<std::string> notes{resolver.caveat(specs.front())};
        const std::vector<detail::pmu> cores = resolver.pmus_for(specs);
        if (std::any_of(cores.begin(), cores.end(), detail::loses_wraps_here)) {
            notes.emplace_back(detail::lost_wraps_caveat);
        }
        std::erase(notes, "");
        return join(notes, "; ");
    } catch (const mistake&) {
        // Opening it will say what is wrong.
        return "";
    }
}

} // namespace chainpmu
