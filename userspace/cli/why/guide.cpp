// SPDX-License-Identifier: MIT
#include "guide.hpp"

#include <array>

namespace chainpmu::cli::why {
namespace {

// The notable rates of caches and branches are those of AWS's Graviton performance runbook.
constexpr auto all_clues = std::to_array<clue>({
    {"l1d_cache_mpki", cause::near_misses, 10, 20},
    {"l1d_cache_miss_ratio", cause::near_misses},
    {"l2_cache_mpki", cause::far_misses, 150, 10},
    {"l2_cache_miss_ratio", cause::far_misses},
    {"ll_cache_read_mpki", cause::far_misses, 150, 10},
    {"shared_line_mpki", cause::sharing, 150, 2},
    {"l1d_tlb_mpki", cause::data_tlb, 5, 20},
    {"dtlb_mpki", cause::data_tlb, 100, 2},
    {"l2_tlb_miss_ratio", cause::data_tlb},
    {"l1i_cache_mpki", cause::code_cache, 12, 20},
    {"l1i_cache_miss_ratio", cause::code_cache},
    {"l1i_tlb_mpki", cause::code_tlb, 5, 20},
    {"l1i_tlb_miss_ratio", cause::code_tlb},
    {"itlb_mpki", cause::code_tlb, 100, 2},
    {"branch_mpki", cause::branches, 14, 10},
    {"branch_misprediction_ratio", cause::branches},
    {"discarded_operations", cause::branches},
});

std::vector<layout> make_layouts()
{
    using enum cause;
    // Mispredictions empty the frontend, and a store to a shared line waits as a load does.
    const topic any_fetch{
        fetch, {code_cache, code_tlb, branches}, fetch, {"stall_slot_frontend", "fetch_bubble"}};
    const topic code_memory{code_cache, {code_cache, code_tlb}};
    const topic code_line{code_cache, {code_cache}};
    const topic code_page{code_tlb, {code_tlb}};
    const topic wrong_path{branches, {branches}};
    const topic any_backend{
        backend, {sharing, far_misses, near_misses, data_tlb}, execution, {"stall_slot_backend"}};
    const topic any_memory{memory,
                           {sharing, far_misses, near_misses, data_tlb},
                           memory,
                           {"stall_backend_cache", "mem_stall_anyload"}};
    const topic data_line{memory, {sharing, far_misses, near_misses}};
    const topic data_page{data_tlb, {data_tlb}};
    const topic far_memory{far_misses, {sharing, far_misses, data_tlb}};
    const topic near_or_core{backend, {near_misses}, execution};
    const topic store{stores, {sharing}};
    const topic core{execution};
    const topic work{busy};

    constexpr std::string_view frontend_title = "frontend: nothing to run";
    constexpr std::string_view backend_title = "backend: cannot run it yet";
    constexpr std::string_view wrong_title = "wrong path: thrown away";
    constexpr std::string_view retiring_title = "retiring: useful work";
    constexpr std::string_view of_cycles = "Where the cycles go";
    constexpr std::string_view of_slots = "Where the issue slots go";

    // A cycle that is stalled loses all of its slots, so these parts serve for both. Ampere and
    // HiSilicon have metrics of their own for memory.
    const auto with_parts = [&](std::string_view frontend, std::string_view backend,
                                const std::vector<share_rule>& others) {
        std::vector<share_rule> shares{
            {{frontend}, frontend_title, any_fetch},
            {{"frontend_memory_stall"}, "cache or TLB miss", code_memory, 1},
            {{backend}, backend_title, any_backend},
            {{"backend_memory_stall", "backend_memory", "memory_bound"}, "memory", any_memory, 1},
            {{"backend_execution"}, "execution", core, 1, true},
            {{"backend_far_memory_stall"}, "memory beyond level 2", far_memory, 1},
            {{"backend_execution"}, "execution, or level 2", near_or_core, 1, true}};
        shares.insert(shares.end(), others.begin(), others.end());
        return shares;
    };
    const share_rule issuing{{"issuing_cycles"}, "issued something", work};

    return {
        {"load_miss_stall",
         "Cycles spent waiting for",
         "cycles",
         {{{"load_miss_stall"}, "a load that missed", any_memory},
          {{"store_stall"}, "a store", store},
          {{"address_interlock_stall"}, "an address", core},
          {{"fp_interlock_stall"}, "an FP or SIMD result", core},
          {{"other_interlock_stall"}, "another result", core},
          {{"fetch_cache_stall"}, "fetch: cache miss", code_line},
          {{"fetch_tlb_stall"}, "fetch: TLB miss", code_page},
          {{"fetch_decode_stall"}, "fetch: pre-decode error", {fetch}},
          {{"fetch_other_stall"}, "fetch: after a branch", {fetch, {branches}}}}},
        {"fetch_linefill_hint",
         "Hints, as shares of the cycles",
         "cycles",
         {{{"fetch_linefill_hint"}, "fetch: cache miss", code_line},
          {{"fetch_walk_hint"}, "fetch: table walk", code_page},
          {{"load_store_slots_full"}, "load/store slots full", any_memory},
          {{"load_store_queue_full"}, "load/store queue full", any_memory},
          {{"integer_queue_full"}, "integer queue full", any_backend},
          {{"fp_queue_full"}, "FP/SIMD queue full", core}}},
        {"backend_load_stall",
         of_cycles,
         "cycles",
         {{{"frontend_stalled_cycles"}, frontend_title, any_fetch},
          {{"frontend_cache_stall"}, "cache miss", code_line, 1},
          {{"frontend_tlb_stall"}, "TLB miss", code_page, 1},
          {{"frontend_decode_stall"}, "pre-decode error", {fetch}, 1},
          {{"backend_stalled_cycles"}, backend_title, any_backend},
          {{"backend_interlock_stall"}, "an earlier result", core, 1},
          {{"backend_address_stall"}, "an address", core, 2},
          {{"backend_fp_stall"}, "FP or SIMD", core, 2},
          {{"backend_load_stall"}, "a load", any_memory, 1},
          {{"backend_load_cache_stall"}, "cache miss", data_line, 2},
          {{"backend_load_tlb_stall"}, "TLB miss", data_page, 2},
          {{"backend_store_stall"}, "a store", store, 1},
          {{"backend_store_buffer_stall"}, "buffer full", store, 2},
          {{"backend_store_tlb_stall"}, "TLB miss", data_page, 2},
          issuing},
         75,
         true},
        // From vendors' tables. Ampere has names of its own for the last two.
        {"frontend_bound", of_slots, "issue slots",
         with_parts(
             "frontend_bound", "backend_bound",
             {{{"bad_speculation", "slots_lost_misspeculation_fraction"}, wrong_title, wrong_path},
              {{"retiring", "retired_fraction"}, retiring_title, work}}),
         60},
        {"frontend_slots", of_slots, "issue slots",
         with_parts("frontend_slots", "backend_slots",
                    {{{"wrong_path_slots"}, wrong_title, wrong_path},
                     {{"retiring_slots"}, retiring_title, work}}),
         60},
        {"backend_stalled_cycles", of_cycles, "cycles",
         with_parts("frontend_stalled_cycles", "backend_stalled_cycles", {issuing}), 75, true},
    };
}

} // namespace

const std::vector<layout>& layouts()
{
    static const std::vector<layout> all = make_layouts();
    return all;
}

std::span<const clue> clues()
{
    return all_clues;
}

} // namespace chainpmu::cli::why
