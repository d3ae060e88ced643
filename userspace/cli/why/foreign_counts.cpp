// SPDX-License-Identifier: MIT
#include "foreign_counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace chainpmu::cli::why {
namespace {

struct stand_in {
    const char* counted;
    const char* wanted;
};

constexpr auto other_names = std::to_array<stand_in>({
    // perf's own names, as the kernel's driver maps them. A few cores count only the reads.
    {"branches", "br_retired"},
    {"branch_loads", "br_pred"},
    {"branch_load_misses", "br_mis_pred"},
    {"l1_dcache_loads", "l1d_cache"},
    {"l1_dcache_load_misses", "l1d_cache_refill"},
    {"l1_icache_loads", "l1i_cache"},
    {"l1_icache_load_misses", "l1i_cache_refill"},
    {"llc_loads", "ll_cache_rd"},
    {"llc_load_misses", "ll_cache_miss_rd"},
    {"dtlb_loads", "l1d_tlb"},
    {"dtlb_load_misses", "l1d_tlb_refill"},
    {"itlb_loads", "l1i_tlb"},
    {"itlb_load_misses", "l1i_tlb_refill"},
    // Names that only newer tables have.
    {"stall_frontend_membound", "r8158"},
    {"stall_backend_membound", "r8164"},
});

// These differ only by the branches on wrong paths.
constexpr auto near_twins = std::to_array<stand_in>({
    {"br_mis_pred", "br_mis_pred_retired"},
    {"br_mis_pred_retired", "br_mis_pred"},
    {"br_retired", "br_pred"},
    {"br_pred", "br_retired"},
});

const metrics::event_count* counted_in(const metrics::count_group& group, const std::string& event)
{
    const auto found = std::find_if(group.begin(), group.end(), [&](const auto& each) {
        return each.event == event && each.value;
    });
    return found != group.end() ? &*found : nullptr;
}

void let_stand_in(std::vector<metrics::count_group>& groups, const std::string& counted,
                  const std::string& wanted)
{
    if (std::any_of(groups.begin(), groups.end(),
                    [&](const auto& group) { return counted_in(group, wanted) != nullptr; })) {
        return;
    }
    for (metrics::count_group& group : groups) {
        if (const metrics::event_count* count = counted_in(group, counted)) {
            group.push_back({wanted, count->value, count->coverage});
        }
    }
}

} // namespace

void adopt(core_counts& foreign, bool zero_is_proof)
{
    metrics::core& core = foreign.core;
    if (!core.model.is_arm()) {
        return;
    }
    std::vector<metrics::count_group>& groups = foreign.counts.groups;
    for (const auto& [counted, wanted] : other_names) {
        let_stand_in(groups, counted, core.name_of({.name = wanted}));
    }
    for (const metrics::count_group& group : groups) {
        for (const metrics::event_count& each : group) {
            if (each.value && (zero_is_proof || *each.value > 0)) {
                core.proven.insert(each.event);
            }
        }
    }
    for (const auto& [counted, wanted] : near_twins) {
        let_stand_in(groups, counted, wanted);
    }
}

void find_revision(core_counts& foreign)
{
    constexpr std::uint32_t mended_revision = 3;
    detail::cpu_model& model = foreign.core.model;
    if (model.design() != "Neoverse-N2" || model.revision != 0) {
        return;
    }
    for (const metrics::count_group& group : foreign.counts.groups) {
        const auto count_of = [&](const char* event) {
            const metrics::event_count* count = counted_in(group, event);
            return count != nullptr ? static_cast<double>(*count->value) : NAN;
        };
        const double slots = (count_of("stall_slot") + count_of("op_spec")) / count_of("cycles");
        if (std::abs(slots - static_cast<double>(foreign.core.slots)) < 0.5) {
            model.revision = mended_revision;
        }
    }
}

} // namespace chainpmu::cli::why
