// SPDX-License-Identifier: MIT
#include "memory_summary.hpp"

#include <algorithm>
#include <bit>

namespace chainpmu::cli::memory {
namespace {

std::string only_fact(data_source source)
{
    const std::vector<data_source::fact> facts = source.describe();
    return facts.empty() ? "unknown" : facts.front().meaning;
}

std::vector<access_group> grouped(const std::map<std::uint64_t, access_tally>& tallies,
                                  std::string (*name_of)(data_source))
{
    std::map<std::string, access_tally> by_name;
    for (const auto& [value, tally] : tallies) {
        by_name[name_of(data_source(value))].add(tally);
    }

    std::vector<access_group> groups;
    groups.reserve(by_name.size());
    for (const auto& [name, tally] : by_name) {
        groups.push_back({name, tally});
    }
    std::stable_sort(groups.begin(), groups.end(), [](const auto& a, const auto& b) {
        return a.tally.accesses > b.tally.accesses;
    });
    return groups;
}

} // namespace

void access_tally::add(const access_tally& other)
{
    if (other.timed > 0) {
        least_latency =
            timed > 0 ? std::min(least_latency, other.least_latency) : other.least_latency;
        greatest_latency = std::max(greatest_latency, other.greatest_latency);
    }
    accesses += other.accesses;
    timed += other.timed;
    total_latency += other.total_latency;
}

void memory_summary::add(const perf_text::access_text& access)
{
    // A weight of 0 was not measured, as for most stores.
    const std::uint32_t latency = access.number;
    const access_tally one{1, latency > 0 ? 1U : 0U, latency, latency, latency};
    const data_source source = access.source;
    const data_source none;

    total_.add(one);
    operations_[none.with(source.operation()).value()].add(one);
    levels_[none.with(source.level())
                .with(source.level_flags())
                .with_remote_bit(source.remote_bit())
                .value()]
        .add(one);
    snoops_[none.with(source.snoop()).value()].add(one);
    tlbs_[none.with(source.tlb()).value()].add(one);
    latencies_.at(static_cast<std::size_t>(std::bit_width(latency))).add(one);
    if (source.lock().has(memory_lock::locked)) {
        locked_.add(one);
    }

    saw_weight_ = saw_weight_ || access.number_is == perf_text::access_text::column::weight;
    saw_address_ = saw_address_ || access.number_is == perf_text::access_text::column::address;
}

bool memory_summary::has_latency() const noexcept
{
    return saw_weight_ && !saw_address_ && total_.timed > 0;
}

std::vector<access_group> memory_summary::by_operation() const
{
    return grouped(operations_, only_fact);
}

std::vector<access_group> memory_summary::by_level() const
{
    return grouped(levels_, [](data_source source) { return source.served_by(); });
}

std::vector<access_group> memory_summary::by_snoop() const
{
    return grouped(snoops_, only_fact);
}

std::vector<access_group> memory_summary::by_tlb() const
{
    return grouped(tlbs_, [](data_source source) -> std::string {
        // A miss can come with a hit in the walker.
        if (source.tlb().has(memory_tlb::miss)) {
            return "miss";
        }
        return source.tlb().has(memory_tlb::hit) ? "hit" : "unknown";
    });
}

access_tally memory_summary::remote() const
{
    access_tally sum;
    for (const auto& [value, tally] : levels_) {
        if (data_source(value).is_remote()) {
            sum.add(tally);
        }
    }
    return sum;
}

std::vector<access_group> memory_summary::by_latency() const
{
    std::vector<access_group> groups;
    if (has_latency()) {
        for (std::uint64_t from = std::bit_floor(total_.least_latency);
             from <= total_.greatest_latency; from *= 2) {
            groups.push_back({std::to_string(from) + " to " + std::to_string(2 * from - 1),
                              latencies_.at(static_cast<std::size_t>(std::bit_width(from)))});
        }
    }
    return groups;
}

} // namespace chainpmu::cli::memory
