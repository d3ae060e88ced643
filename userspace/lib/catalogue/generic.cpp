// SPDX-License-Identifier: MIT
#include "generic.hpp"

#include "spelling.hpp"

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
    };
}

std::vector<generic_event> cache_events()
{
    // In the order of perf_hw_cache_id and perf_hw_cache_op_id.
    const std::vector<std::pair<std::string, std::string>> caches{
        {"L1-dcache", "the L1 data cache"}, {"L1-icache", "the L1 instruction cache"},
        {"LLC", "the outermost cache"},     {"dTLB", "the data TLB"},
        {"iTLB", "the instruction TLB"},    {"branch", "the branch predictor"},
        {"node", "this node's memory"}};
    const std::vector<std::array<std::string, 3>> operations{
        {"-loads", "-load-misses", "Reads that "},
        {"-stores", "-store-misses", "Writes that "},
        {"-prefetches", "-prefetch-misses", "Prefetches that "}};
    std::vector<generic_event> events;

    for (std::uint64_t cache = 0; cache < caches.size(); ++cache) {
        for (std::uint64_t operation = 0; operation < operations.size(); ++operation) {
            const auto& [name, place] = caches[cache];
            const auto& [accesses, misses, subject] = operations[operation];
            const std::uint64_t config = cache | operation << 8;
            events.push_back({name + accesses, PERF_TYPE_HW_CACHE, config,
                              std::string(subject).append("went to ").append(place)});
            events.push_back({name + misses, PERF_TYPE_HW_CACHE,
                              config | PERF_COUNT_HW_CACHE_RESULT_MISS << 16,
                              std::string(subject).append("missed ").append(place)});
        }
    }
    return events;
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

} // namespace chainpmu::detail
