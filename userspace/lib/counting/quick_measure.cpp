// SPDX-License-Identifier: MIT
#include "quick_measure.hpp"

#include <array>
#include <utility>

namespace chainpmu::detail {

#ifdef __aarch64__
namespace {

// chainpmu_read_once() for each event, with the first one's page already in x15. Each event counts
// all that is done for the others, so the compiler gets no chance to put anything between them.
// clang-format off
#define READ_ALL(failed)                                                                           \
    "isb\n"                                                                                        \
    ".set .Lchainpmu_event, 0\n"                                                                   \
    ".rept %c[size]\n"                                                                             \
    ".set .Lchainpmu_reader, %c[stride] * .Lchainpmu_event\n"                                      \
    ".if .Lchainpmu_event; ldr x15, [%[readers], .Lchainpmu_reader + %c[page]]; .endif\n"          \
    ".if %c[has_pairs]; add x16, %[readers], .Lchainpmu_reader + %c[last]; .endif\n"               \
    CHAINPMU_ASM_READ                                                                              \
    "b.ne %l[" #failed "]\n"                                                                       \
    "str x17, [%[values], 8 * (%c[first] + .Lchainpmu_event)]\n"                                   \
    ".set .Lchainpmu_event, .Lchainpmu_event + 1\n"                                                \
    ".endr\n"
// clang-format on

#define READ_ALL_OPERANDS(first_value)                                                             \
    [readers] "r"(kept_readers), [values] "r"(kept_values), [routines] "r"(kept_routines),         \
        [size] "i"(Size), [has_pairs] "i"(int{HasPairs}), [first] "i"(first_value),                \
        [stride] "i"(sizeof(direct_reader)), [page] "i"(offsetof(direct_reader, event.page)),      \
        [last] "i"(offsetof(direct_reader, event.last))

#define READ_ALL_CHANGES CHAINPMU_ASM_READ_CHANGES, "x15", "x16", "x17", "cc"

// One LDP loads the two.
static_assert(offsetof(direct_reader, event.thread) == 0 &&
              offsetof(direct_reader, event.page) == 8);

template <bool HasPairs, std::size_t Size>
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly fills in the values
progress measure_unrolled(direct_reader* readers, void (*call)(void*), void* context, __u64* values)
{
    // Each is in the register where it is next needed before the first read.
    const __u64 routines = chainpmu_read_routines();
    register direct_reader* kept_readers asm("x19") = readers;
    register __u64* kept_values asm("x20") = values;
    register __u64 kept_routines asm("x21") = routines;
    register void* argument asm("x0") = context;

    asm goto("ldr x15, [%[readers], %c[page]]\n" READ_ALL(not_called)
             :
             : READ_ALL_OPERANDS(0), "r"(argument), "r"(call)
             : READ_ALL_CHANGES
             : not_called);
    call(argument);
    // The call may have forked, or a fiber have moved to another thread.
    asm goto(
        "ldp x10, x15, [%[readers]]; mrs x11, tpidr_el0; cmp x10, x11; b.ne %l[called]\n" READ_ALL(
            called)
        :
        : READ_ALL_OPERANDS(Size)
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
