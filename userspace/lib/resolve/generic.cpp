// SPDX-License-Identifier: MIT
#include "generic.hpp"

#include "support/text.hpp"

#include <linux/chainpmu.h>
#include <linux/perf_event.h>

#include <array>
#include <vector>

namespace chainpmu::detail {
namespace {

constexpr std::uint32_t hardware = PERF_TYPE_HARDWARE;
constexpr std::uint32_t software = PERF_TYPE_SOFTWARE;

std::vector<generic_event> plain_events()
{
    return {
        {"cycles", hardware, PERF_COUNT_HW_CPU_CYCLES, "Ticks of the core's clock"},
        {"instructions", hardware, PERF_COUNT_HW_INSTRUCTIONS, "Completed instructions"},
        {"cache-references", hardware, PERF_COUNT_HW_CACHE_REFERENCES,
         "Lookups in a cache of the driver's choice"},
        {"cache-misses", hardware, PERF_COUNT_HW_CACHE_MISSES, "Misses in that cache"},
        {"branches", hardware, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "Completed branches"},
        {"branch-misses", hardware, PERF_COUNT_HW_BRANCH_MISSES, "Branches guessed wrongly"},
        {"bus-cycles", hardware, PERF_COUNT_HW_BUS_CYCLES, "Ticks of the bus clock"},
        {"stalled-cycles-frontend", hardware, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND,
         "Cycles idle for want of instructions"},
        {"stalled-cycles-backend", hardware, PERF_COUNT_HW_STALLED_CYCLES_BACKEND,
         "Cycles idle because execution was full"},
        {"ref-cycles", hardware, PERF_COUNT_HW_REF_CPU_CYCLES, "Ticks at a fixed rate"},
        {"cpu-clock", software, PERF_COUNT_SW_CPU_CLOCK, "Nanoseconds by the CPU's clock"},
        {"task-clock", software, PERF_COUNT_SW_TASK_CLOCK, "Nanoseconds for which the task ran"},
        {"page-faults", software, PERF_COUNT_SW_PAGE_FAULTS, "Page faults of any kind"},
        {"minor-faults", software, PERF_COUNT_SW_PAGE_FAULTS_MIN, "Page faults that needed no I/O"},
        {"major-faults", software, PERF_COUNT_SW_PAGE_FAULTS_MAJ, "Page faults that needed I/O"},
        {"context-switches", software, PERF_COUNT_SW_CONTEXT_SWITCHES,
         "Times that a task left its CPU"},
        {"cpu-migrations", software, PERF_COUNT_SW_CPU_MIGRATIONS,
         "Times that a task moved to another CPU"},
        {"alignment-faults", software, PERF_COUNT_SW_ALIGNMENT_FAULTS,
         "Misaligned accesses that the kernel carried out"},
        {"emulation-faults", software, PERF_COUNT_SW_EMULATION_FAULTS,
         "Instructions that the kernel emulated"},
        {"cgroup-switches", software, cgroup_switches, "Context switches to another cgroup"},
        {"dummy", software, PERF_COUNT_SW_DUMMY, "Nothing: a placeholder"},
    };
}

// The three parts of a cache event, each in the order of its enum in <linux/perf_event.h>.
struct cache_part {
    std::string name;
    // Folded.
    std::vector<std::string> spellings;
    std::string description;
};

const std::vector<cache_part>& caches()
{
    static const std::vector<cache_part> parts{
        {"L1-dcache", {"l1_dcache", "l1_d", "l1d", "l1_data"}, "the L1 data cache"},
        {"L1-icache", {"l1_icache", "l1_i", "l1i", "l1_instruction"}, "the L1 instruction cache"},
        {"LLC", {"llc", "l2"}, "the outermost cache"},
        {"dTLB", {"dtlb", "d_tlb", "data_tlb"}, "the data TLB"},
        {"iTLB", {"itlb", "i_tlb", "instruction_tlb"}, "the instruction TLB"},
        {"branch", {"branch", "branches", "bpu", "btb", "bpc"}, "the branch predictor"},
        {"node", {"node"}, "this node's memory"}};
    return parts;
}

const std::vector<cache_part>& operations()
{
    static const std::vector<cache_part> parts{
        {"load", {"load", "loads", "read"}, "Reads that "},
        {"store", {"store", "stores", "write"}, "Writes that "},
        {"prefetch",
         {"prefetch", "prefetches", "speculative_read", "speculative_load"},
         "Prefetches that "}};
    return parts;
}

const std::vector<cache_part>& results()
{
    static const std::vector<cache_part> parts{
        {"s", {"refs", "reference", "ops", "access"}, "went to "},
        {"-misses", {"misses", "miss"}, "missed "}};
    return parts;
}

generic_event cache_event(std::size_t cache, std::size_t operation, std::size_t result)
{
    const bool needs_e = operation == PERF_COUNT_HW_CACHE_OP_PREFETCH && result == 0;
    return {caches()[cache].name + '-' + operations()[operation].name + (needs_e ? "e" : "") +
                results()[result].name,
            PERF_TYPE_HW_CACHE, cache | operation << 8 | result << 16,
            operations()[operation].description + results()[result].description +
                caches()[cache].description};
}

std::vector<generic_event> cache_events()
{
    std::vector<generic_event> events;
    for (std::size_t cache = 0; cache < caches().size(); ++cache) {
        for (std::size_t operation = 0; operation < operations().size(); ++operation) {
            events.push_back(cache_event(cache, operation, PERF_COUNT_HW_CACHE_RESULT_ACCESS));
            events.push_back(cache_event(cache, operation, PERF_COUNT_HW_CACHE_RESULT_MISS));
        }
    }
    return events;
}

// Takes one part's spelling, and the '_' after it, off the front of `words`.
std::optional<std::size_t> take_part(std::string& words, const std::vector<cache_part>& parts)
{
    for (std::size_t index = 0; index < parts.size(); ++index) {
        for (const std::string& spelling : parts[index].spellings) {
            if (words.starts_with(spelling + '_')) {
                words.erase(0, spelling.size() + 1);
                return index;
            }
        }
    }
    return std::nullopt;
}

} // namespace

const std::map<std::string, generic_event>& generic_names()
{
    static const auto by_name = [] {
        std::map<std::string, generic_event> events;
        for (const auto& kind : {plain_events(), cache_events()}) {
            for (const generic_event& event : kind) {
                events.emplace(fold(event.name), event);
            }
        }
        return events;
    }();
    return by_name;
}

bool is_software(const event_spec& spec)
{
    const auto generic = generic_names().find(spec.name);
    return spec.pmu == "software" ||
           (generic != generic_names().end() && generic->second.type == PERF_TYPE_SOFTWARE);
}

std::string plain_name(std::string_view given)
{
    static const std::map<std::string, std::string> synonyms{
        {"cpu_cycles", "cycles"},
        {"branch_instructions", "branches"},
        {"idle_cycles_frontend", "stalled_cycles_frontend"},
        {"idle_cycles_backend", "stalled_cycles_backend"},
        {"cs", "context_switches"},
        {"faults", "page_faults"},
        {"migrations", "cpu_migrations"}};
    constexpr std::string_view prefix = CHAINPMU_EVENT_NAME_PREFIX;

    std::string name = fold(given);
    name.erase(0, name.starts_with(prefix) ? prefix.size() : 0);
    return synonyms.contains(name) ? synonyms.at(name) : name;
}

std::optional<std::string> cache_event_meant_by(const std::string& name)
{
    // The operation and the result come in either order, and default to the first of each.
    std::string words = name + '_';
    const std::optional<std::size_t> cache = take_part(words, caches());
    std::optional<std::size_t> operation = take_part(words, operations());
    const std::optional<std::size_t> result = take_part(words, results());
    operation = operation ? operation : take_part(words, operations());

    if (!cache || !words.empty()) {
        return std::nullopt;
    }
    return fold(cache_event(*cache, operation.value_or(0), result.value_or(0)).name);
}

std::optional<std::uint64_t> raw_number(std::string_view name)
{
    const bool has_r = name.starts_with('r');
    name.remove_prefix(has_r ? 1 : 0);
    if (name.starts_with("0x")) {
        return parse_number(name);
    }
    return has_r ? parse_digits(name, 16) : std::nullopt;
}

} // namespace chainpmu::detail
