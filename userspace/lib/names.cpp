// SPDX-License-Identifier: MIT
#include "names.hpp"

#include "errors.hpp"
#include "text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace chainpmu::detail {
namespace {

struct generic_event {
    std::uint32_t type;
    std::uint64_t config;
};

std::map<std::string, generic_event> list_generic_events()
{
    std::map<std::string, generic_event> events{
        {"cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES}},
        {"instructions", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS}},
        {"cache_references", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES}},
        {"cache_misses", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}},
        {"branches", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS}},
        {"branch_misses", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES}},
        {"bus_cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES}},
        {"stalled_cycles_frontend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND}},
        {"stalled_cycles_backend", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND}},
        {"ref_cycles", {PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES}},
        {"cpu_clock", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK}},
        {"task_clock", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK}},
        {"page_faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}},
        {"minor_faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN}},
        {"major_faults", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ}},
        {"context_switches", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}},
        {"cpu_migrations", {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS}},
    };

    // In the order of perf_hw_cache_id and perf_hw_cache_op_id.
    const std::vector<std::string> caches{"l1_dcache", "l1_icache", "llc", "dtlb",
                                          "itlb",      "branch",    "node"};
    const std::vector<std::pair<std::string, std::string>> operations{
        {"_loads", "_load_misses"},
        {"_stores", "_store_misses"},
        {"_prefetches", "_prefetch_misses"}};

    for (std::uint64_t cache = 0; cache < caches.size(); ++cache) {
        for (std::uint64_t operation = 0; operation < operations.size(); ++operation) {
            const std::uint64_t config = cache | operation << 8;
            events[caches[cache] + operations[operation].first] = {PERF_TYPE_HW_CACHE, config};
            events[caches[cache] + operations[operation].second] = {
                PERF_TYPE_HW_CACHE, config | PERF_COUNT_HW_CACHE_RESULT_MISS << 16};
        }
    }
    return events;
}

const std::map<std::string, generic_event>& generic_events()
{
    static const auto events = list_generic_events();
    return events;
}

std::string normalize(std::string name)
{
    static const std::map<std::string, std::string> synonyms{{"cpu_cycles", "cycles"},
                                                             {"branch_instructions", "branches"}};
    constexpr std::string_view prefix = CHAINPMU_EVENT_NAME_PREFIX;

    for (char& letter : name) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        } else if (letter == '-') {
            letter = '_';
        }
    }
    name.erase(0, name.starts_with(prefix) ? prefix.size() : 0);
    return synonyms.contains(name) ? synonyms.at(name) : name;
}

std::optional<std::uint64_t> parse_number(std::string_view name)
{
    if (!name.starts_with('r') && !name.starts_with("0x")) {
        return std::nullopt;
    }
    name.remove_prefix(name.starts_with('r') ? 1 : 2);

    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), number, 16);
    return error == std::errc{} && end == name.end() ? std::optional(number) : std::nullopt;
}

[[noreturn]] void fail_as_unknown(const event& event, const std::vector<std::string>& names)
{

    fail(ENOENT, "unknown event " + in_quotes(event.name()) +
                     (names.empty() ? ": chainpmu::event_names() lists this machine's"
                                    : ": the nearest names are " + join(names, ", ")));
}

} // namespace

bool is_software(const event& event)
{
    const auto generic = generic_events().find(normalize(event.name()));
    return generic != generic_events().end() && generic->second.type == PERF_TYPE_SOFTWARE;
}

perf_event_attr resolve(const event& event, const pmu* core)
{
    const std::string name = normalize(event.name());
    const auto generic = generic_events().find(name);
    const bool is_generic = generic != generic_events().end();
    const std::optional<std::uint64_t> number = parse_number(name);
    perf_event_attr attr{};

    // A generic type would go to the in-tree driver, so the module's are found in its events/.
    if (is_software(event) || (is_generic && core != nullptr && !core->is_module())) {
        attr.type = generic->second.type;
        attr.config = generic->second.config;
        return attr;
    }
    if (core == nullptr) {
        // Unless it looks like a slip, the name may be one that only a PMU would know.
        const std::vector<std::string> near = nearest(name, known_names({}));
        if (!is_generic && !number && !near.empty()) {
            fail_as_unknown(event, near);
        }
        fail_without_pmu(event);
    }

    for (const std::string& file : core->event_files()) {
        if (normalize(file) == name) {
            core->encode(file, attr);
            return attr;
        }
    }
    if (is_generic) {
        fail_as_unsupported(event, *core);
    }
    if (!number) {
        fail_as_unknown(event, nearest(name, known_names({*core})));
    }
    if (core->is_module() && *number > CHAINPMU_MAX(CHAINPMU_EVENT)) {
        fail(EINVAL, "event " + in_quotes(event.name()) + " is past the last PMUv3 event, 0xffff");
    }

    attr.type = core->type;
    attr.config = *number;
    return attr;
}

std::vector<std::string> known_names(const std::vector<pmu>& cores)
{
    const bool takes_generic = cores.empty() || !cores.front().is_module();
    std::set<std::string> names;

    for (const auto& [name, generic] : generic_events()) {
        if (takes_generic || generic.type == PERF_TYPE_SOFTWARE) {
            names.insert(name);
        }
    }
    for (const pmu& core : cores) {
        for (const std::string& file : core.event_files()) {
            names.insert(normalize(file));
        }
    }
    return {names.begin(), names.end()};
}

} // namespace chainpmu::detail
