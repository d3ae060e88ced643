// SPDX-License-Identifier: MIT
// The build fails here if a layout disagrees with the kernel's header, or if fields overlap.
#include "layouts.hpp"

#include "chainpmu_fields.hpp"

#include <linux/chainpmu.h>
#include <linux/perf_event.h>

#include <array>
#include <string_view>
#include <type_traits>

namespace chainpmu::detail {
namespace {

// The module's own fields. The build lists them from the header, so a new one cannot be missed.
struct config_field {
    std::string_view word;
    bit_field bits;
};

#define TEXT_OF(word) #word
#define CONFIG_FIELD(word, shift, width)                                                           \
    config_field                                                                                   \
    {                                                                                              \
        TEXT_OF(word),                                                                             \
        {                                                                                          \
            shift, width                                                                           \
        }                                                                                          \
    }
#define LIST_FIELD(name) CONFIG_FIELD(name##_WORD, name##_SHIFT, name##_WIDTH),

constexpr bool config_fields_are_disjoint()
{
    constexpr std::array fields{CHAINPMU_FOR_EACH_FIELD(LIST_FIELD)};
    for (const config_field& one : fields) {
        for (const config_field& other : fields) {
            const bool share_a_word = &one != &other && one.word == other.word;
            if (!are_disjoint({one.bits}) ||
                (share_a_word && !are_disjoint({one.bits, other.bits}))) {
                return false;
            }
        }
    }
    return true;
}
static_assert(config_fields_are_disjoint(), "fields of <linux/chainpmu.h> overlap");

namespace source = data_source_field;
static_assert(source::operation.shift == PERF_MEM_OP_SHIFT);
static_assert(source::level_flags.shift == PERF_MEM_LVL_SHIFT);
static_assert(source::snoop.shift == PERF_MEM_SNOOP_SHIFT);
static_assert(source::lock.shift == PERF_MEM_LOCK_SHIFT);
static_assert(source::tlb.shift == PERF_MEM_TLB_SHIFT);
static_assert(source::level.shift == PERF_MEM_LVLNUM_SHIFT);
static_assert(source::remote.shift == PERF_MEM_REMOTE_SHIFT);
#ifdef PERF_MEM_BLK_SHIFT
static_assert(source::snoop_extension.shift == PERF_MEM_SNOOPX_SHIFT);
static_assert(source::blocked.shift == PERF_MEM_BLK_SHIFT);
#else
// Linux 4.14 to 5.9 say 37, which is REMOTE. Their bit-field is right, and is checked below.
static_assert(source::snoop_extension.shift == PERF_MEM_SNOOPX_SHIFT ||
              PERF_MEM_SNOOPX_SHIFT == 37);
#endif
#ifdef PERF_MEM_HOPS_SHIFT
static_assert(source::hops.shift == PERF_MEM_HOPS_SHIFT);
#endif
#ifdef PERF_MEM_REGION_SHIFT
static_assert(source::region.shift == PERF_MEM_REGION_SHIFT);
#endif

static_assert(request_bits::privileges == PERF_SAMPLE_BRANCH_PLM_ALL);
static_assert(request_bits::inside == PERF_SAMPLE_BRANCH_IN_TX);
static_assert(request_bits::outside == PERF_SAMPLE_BRANCH_NO_TX);
static_assert(flags(branch_kind::any).bits() == PERF_SAMPLE_BRANCH_ANY);
static_assert(flags(branch_kind::any_call).bits() == PERF_SAMPLE_BRANCH_ANY_CALL);
static_assert(flags(branch_kind::any_return).bits() == PERF_SAMPLE_BRANCH_ANY_RETURN);
static_assert(flags(branch_kind::indirect_call).bits() == PERF_SAMPLE_BRANCH_IND_CALL);
static_assert(flags(branch_kind::abort).bits() == PERF_SAMPLE_BRANCH_ABORT_TX);
static_assert(flags(branch_kind::conditional).bits() == PERF_SAMPLE_BRANCH_COND);
static_assert(flags(branch_kind::call_stack).bits() == PERF_SAMPLE_BRANCH_CALL_STACK);
static_assert(flags(branch_kind::indirect_jump).bits() == PERF_SAMPLE_BRANCH_IND_JUMP);
static_assert(flags(branch_kind::direct_call).bits() == PERF_SAMPLE_BRANCH_CALL);

} // namespace

// A constant expression cannot read a union as bytes. So, as in the kernel's BUILD_BUG_ON(), the
// optimiser must remove every call of this function. The build optimises this file for that.
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
[[gnu::error("a shift or a width disagrees with the kernel's bit-field")]] void layout_differs();

// Fills one bit-field with ones, if this version of the header has it, and looks at the last word.
#define CHECK_BIT_FIELD(structure, member, field)                                                  \
    []<typename Probe>(std::type_identity<Probe>) {                                                \
        if constexpr (requires(Probe probe) { probe.member; }) {                                   \
            static constexpr Probe probe{.member = std::uint64_t{-1U}};                            \
            constexpr std::uint64_t expected = (field).mask();                                     \
            std::uint64_t word = 0;                                                                \
            __builtin_memcpy(&word, reinterpret_cast<const char*>(&probe + 1) - 8, 8);             \
            if (__builtin_constant_p(word) && word != expected) {                                  \
                layout_differs();                                                                  \
            }                                                                                      \
        }                                                                                          \
    }(std::type_identity<structure>())

// The ones are cut to the field's width on purpose, and the other fields are left zero.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

[[gnu::used]] static void check_bit_fields()
{
    CHECK_BIT_FIELD(perf_mem_data_src, mem_op, source::operation);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_lvl, source::level_flags);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_snoop, source::snoop);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_lock, source::lock);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_dtlb, source::tlb);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_lvl_num, source::level);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_remote, source::remote);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_snoopx, source::snoop_extension);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_blk, source::blocked);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_hops, source::hops);
    CHECK_BIT_FIELD(perf_mem_data_src, mem_region, source::region);

    CHECK_BIT_FIELD(perf_branch_entry, mispred, branch_field::mispredicted);
    CHECK_BIT_FIELD(perf_branch_entry, predicted, branch_field::predicted);
    CHECK_BIT_FIELD(perf_branch_entry, in_tx, branch_field::in_transaction);
    CHECK_BIT_FIELD(perf_branch_entry, abort, branch_field::abort);
    CHECK_BIT_FIELD(perf_branch_entry, cycles, branch_field::cycles);
    CHECK_BIT_FIELD(perf_branch_entry, type, branch_field::type);
    CHECK_BIT_FIELD(perf_branch_entry, spec, branch_field::speculation);
    CHECK_BIT_FIELD(perf_branch_entry, new_type, branch_field::extended_type);
    CHECK_BIT_FIELD(perf_branch_entry, priv, branch_field::privilege);
}
#endif

} // namespace chainpmu::detail
