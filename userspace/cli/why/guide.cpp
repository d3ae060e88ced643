// SPDX-License-Identifier: MIT
#include "guide.hpp"

#include <array>

namespace chainpmu::cli::why {
namespace {

// Ampere has names of its own for the last two.
constexpr auto slot_shares = std::to_array<share_rule>(
    {{"frontend_bound", "frontend: nothing to run", topic::fetch},
     {"backend_bound", "backend: cannot run it yet", topic::memory},
     {"bad_speculation", "wrong path: thrown away", topic::branches},
     {"slots_lost_misspeculation_fraction", "wrong path: thrown away", topic::branches},
     {"retiring", "retiring: useful work", topic::work},
     {"retired_fraction", "retiring: useful work", topic::work}});

constexpr auto cycle_shares = std::to_array<share_rule>(
    {{"frontend_stalled_cycles", "frontend: nothing to run", topic::fetch},
     {"frontend_cache_stall", "cache miss", topic::fetch, 1},
     {"frontend_tlb_stall", "TLB miss", topic::fetch, 1},
     {"frontend_decode_stall", "pre-decode error", topic::fetch, 1},
     {"backend_stalled_cycles", "backend: cannot run it yet", topic::memory},
     {"backend_interlock_stall", "an earlier result", topic::dependencies, 1},
     {"backend_address_stall", "an address", topic::dependencies, 2},
     {"backend_fp_stall", "FP or SIMD", topic::dependencies, 2},
     {"backend_load_stall", "a load", topic::memory, 1},
     {"backend_load_cache_stall", "cache miss", topic::memory, 2},
     {"backend_load_tlb_stall", "TLB miss", topic::memory, 2},
     {"backend_store_stall", "a store", topic::stores, 1},
     {"backend_store_buffer_stall", "buffer full", topic::stores, 2},
     {"backend_store_tlb_stall", "TLB miss", topic::memory, 2},
     {"issuing_cycles", "issued something", topic::work}});

constexpr auto a53_shares =
    std::to_array<share_rule>({{"load_miss_stall", "a load that missed", topic::memory},
                               {"store_stall", "a store", topic::stores},
                               {"address_interlock_stall", "an address", topic::dependencies},
                               {"fp_interlock_stall", "an FP or SIMD result", topic::dependencies},
                               {"other_interlock_stall", "another result", topic::dependencies},
                               {"fetch_cache_stall", "fetch: cache miss", topic::fetch},
                               {"fetch_tlb_stall", "fetch: TLB miss", topic::fetch},
                               {"fetch_decode_stall", "fetch: pre-decode error", topic::fetch},
                               {"fetch_other_stall", "fetch: after a branch", topic::branches}});

constexpr auto a73_shares =
    std::to_array<share_rule>({{"fetch_linefill_hint", "fetch: cache miss", topic::fetch},
                               {"fetch_walk_hint", "fetch: table walk", topic::fetch},
                               {"load_store_slots_full", "load/store slots full", topic::memory},
                               {"load_store_queue_full", "load/store queue full", topic::memory},
                               {"integer_queue_full", "integer queue full", topic::dependencies},
                               {"fp_queue_full", "FP/SIMD queue full", topic::dependencies}});

constexpr std::array<layout, 4> all_layouts{{{"Where the issue slots go", false, slot_shares},
                                             {"Where the cycles go", false, cycle_shares},
                                             {"Cycles spent waiting for", true, a53_shares},
                                             {"Hints, as shares of the cycles", true, a73_shares}}};

constexpr std::string_view far_misses =
    "Data often comes from beyond the level 2 cache. Make the working set smaller, walk it in "
    "order, or work on it in blocks.";
constexpr std::string_view many_pages =
    "The data is spread over many pages. Keep it closer together, or use huge pages.";
constexpr std::string_view scattered_code =
    "The hot code is spread over many pages. Have the linker put hot functions together.";

constexpr auto all_clues = std::to_array<clue>(
    {{"l1d_cache_mpki", topic::memory, 10,
      "Data often misses the level 1 cache. Put what is used together in one cache line, and "
      "follow fewer pointers."},
     {"l1d_cache_miss_ratio", topic::memory},
     {"l2_cache_mpki", topic::memory, 2, far_misses},
     {"l2_cache_miss_ratio", topic::memory},
     {"ll_cache_read_mpki", topic::memory, 2, far_misses},
     {"l1d_tlb_mpki", topic::memory, 20, many_pages},
     {"dtlb_mpki", topic::memory, 1, many_pages},
     {"l2_tlb_miss_ratio", topic::memory},
     {"l1i_cache_mpki", topic::fetch, 5,
      "The hot code does not fit the instruction cache. Inline and unroll less, or build with "
      "profile feedback."},
     {"l1i_cache_miss_ratio", topic::fetch},
     {"l1i_tlb_mpki", topic::fetch, 5, scattered_code},
     {"l1i_tlb_miss_ratio", topic::fetch},
     {"itlb_mpki", topic::fetch, 0.5, scattered_code},
     {"branch_mpki", topic::branches, 3,
      "Branches are often mispredicted. Sort the data that they depend on, or compute without "
      "branching."},
     {"branch_misprediction_ratio", topic::branches},
     {"discarded_operations", topic::branches}});

} // namespace

std::string_view advice_on(topic topic)
{
    switch (topic) {
    case topic::fetch:
        return "The core waits for instructions. Look for large or scattered hot code, and for "
               "many taken branches.";
    case topic::memory:
        return "The core waits for data or for a busy unit. Look for loads that miss, long chains "
               "of dependent operations, and divisions.";
    case topic::branches:
        return "The core loses time after branches. Look for those that depend on data, and for "
               "indirect calls.";
    case topic::dependencies:
        return "Instructions wait for each other's results. Interleave independent work, as with "
               "several accumulators, and compile with this core's -mcpu.";
    case topic::stores:
        return "Stores come faster than memory takes them. Write less, and write whole cache "
               "lines in order.";
    default:
        return "The core is mostly busy, so the gain is in doing less: a better algorithm, or "
               "SIMD, in the hottest functions.";
    }
}

std::span<const layout> layouts()
{
    return all_layouts;
}

std::span<const clue> clues()
{
    return all_clues;
}

} // namespace chainpmu::cli::why
