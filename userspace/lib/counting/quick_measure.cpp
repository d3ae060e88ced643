// SPDX-License-Identifier: MIT
#include "quick_measure.hpp"

#include <array>
#include <utility>

namespace chainpmu::detail {

#ifdef __aarch64__
namespace {

// chainpmu_try_read() for each event, with the first one's page in x15. All that is done for one
// event is counted by the others, so the compiler gets no chance to put anything between them.
#define READ_ALL(failed)                                                                           \
    "isb\n"                                                                                        \
    ".set .Lchainpmu_event, 0\n"                                                                   \
    ".rept %c[size]\n"                                                                             \
    ".if .Lchainpmu_event; ldr x15, [%[readers], 32 * .Lchainpmu_event + 8]; .endif\n"             \
    ".if %c[has_pairs]; add x16, %[readers], 32 * .Lchainpmu_event; .endif\n"                      \
    "ldp w14, w13, [x15, 8]; add x13, %[table], x13, lsl 5; blr x13\n"                             \
    "b.ne %l[" #failed "]\n"                                                                       \
    "str x17, [%[values], 8 * (%c[first] + .Lchainpmu_event)]\n"                                   \
    ".set .Lchainpmu_event, .Lchainpmu_event + 1\n"                                                \
    ".endr\n"

#define READ_ALL_CHANGES                                                                           \
    "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x30", "cc", "memory"

static_assert(sizeof(direct_reader) == 32 && offsetof(direct_reader, page) == 8);

template <bool HasPairs, std::size_t Size>
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly fills in the values
progress measure_unrolled(direct_reader* readers, void (*call)(void*), void* context, __u64* values)
{
    // Each is in the register where it is next needed before the first read.
    const __u64 routines = chainpmu_count_routines();
    register direct_reader* kept_readers asm("x19") = readers;
    register __u64* kept_values asm("x20") = values;
    register __u64 table asm("x21") = routines;
    register void* argument asm("x0") = context;

    asm goto("ldr x15, [%[readers], 8]\n" READ_ALL(not_called)
             :
             : [readers] "r"(kept_readers), [values] "r"(kept_values), [table] "r"(table),
               [size] "i"(Size), [has_pairs] "i"(int{HasPairs}), [first] "i"(0), "r"(argument),
               "r"(call)
             : READ_ALL_CHANGES
             : not_called);
    call(argument);
    // The call may have forked, or a fiber have moved to another thread.
    asm goto(
        "ldp x10, x15, [%[readers]]; mrs x11, tpidr_el0; cmp x10, x11; b.ne %l[called]\n" READ_ALL(
            called)
        :
        : [readers] "r"(kept_readers), [values] "r"(kept_values), [table] "r"(table),
          [size] "i"(Size), [has_pairs] "i"(int{HasPairs}), [first] "i"(Size)
        : READ_ALL_CHANGES
        : called);
    return progress::finished;
not_called:
    return progress::nothing;
called:
    return progress::called;
}

template <bool HasPairs, std::size_t... Index>
constexpr auto by_size(std::index_sequence<Index...> /*unused*/)
{
    return std::array<quick_measure, sizeof...(Index)>{measure_unrolled<HasPairs, Index + 1>...};
}

} // namespace

quick_measure quick_measure_for(std::size_t events, bool has_pairs)
{
    constexpr auto sizes = std::make_index_sequence<most_quick_events>();
    if (events > most_quick_events) {
        return nullptr;
    }
    return has_pairs ? by_size<true>(sizes).at(events - 1) : by_size<false>(sizes).at(events - 1);
}

#else

quick_measure quick_measure_for(std::size_t /*events*/, bool /*has_pairs*/)
{
    return nullptr;
}

#endif

} // namespace chainpmu::detail
