// SPDX-License-Identifier: MIT
#include "advice.hpp"

#include "frame/shell_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace chainpmu::cli::why {
namespace {

constexpr std::string_view time_of_calls = "strace -f -c -w {}";

constexpr auto all_wordings = std::to_array<wording>({
    {cause::asleep, "asleep", "It is mostly asleep",
     "Faster code will not help. Find the call in which it waits for input, a lock, a timer or "
     "another process.",
     time_of_calls},
    {cause::disk, "disk", "It mostly waits for a disk or another device",
     "Read and write less, in larger pieces, and sync less often. Check that memory is not short.",
     "vmstat 1"},
    {cause::no_cpu, "no_cpu", "It is mostly ready to run, and has no CPU",
     "Stop what competes with it, or give it more CPUs: look at its affinity, its cgroup's quota, "
     "and in a guest at the host.",
     "top"},
    {cause::off_cpu, "off_cpu", "It is mostly asleep or waiting for a CPU",
     "Faster code will not help. Find the call in which it waits, and what else runs.",
     time_of_calls},
    {cause::idle, "idle", "The CPUs are mostly idle",
     "Whatever is slow waits for something else, so ask about that process.",
     "chainpmu why --timeout 5000 -p PID"},
    {cause::kernel, "kernel", "It mostly runs in the kernel",
     "Make fewer system calls, and do more in each."},
    {cause::page_faults, "page_faults", "It mostly runs in the kernel, which maps pages for it",
     "Reuse memory instead of freeing it and asking again, or use huge pages."},

    {cause::fetch, "fetch", "The core waits for instructions",
     "Look for large or scattered hot code, code that runs only once, and many taken branches."},
    {cause::code_cache, "code_cache", "The hot code does not fit the instruction cache",
     "Inline and unroll less, or build with profile feedback."},
    {cause::code_tlb, "code_tlb", "The hot code is spread over too many pages",
     "Have the linker put hot functions together."},
    {cause::branches, "branches", "The core loses time after mispredicted branches",
     "Sort the data that they depend on, compute without branching, or make fewer indirect calls."},
    {cause::backend, "backend", "The core waits for data or for a busy unit",
     "Look for loads that miss, long chains of dependent operations, and divisions."},
    {cause::memory, "memory", "The core waits for loads",
     "Follow fewer pointers, and load data well before it is needed."},
    {cause::near_misses, "near_misses", "Data often misses the level 1 cache",
     "Put what is used together in one cache line, and follow fewer pointers."},
    {cause::far_misses, "far_misses", "Data often comes from beyond the level 2 cache",
     "Make the working set smaller, walk it in order, or work on it in blocks."},
    {cause::data_tlb, "data_tlb", "The data is spread over too many pages",
     "Keep it closer together, or use huge pages."},
    {cause::sharing, "sharing", "Cores take cache lines from each other",
     "Give what each thread writes a cache line of its own (false sharing), and update shared "
     "counters and locks less often."},
    {cause::possible_sharing, "possible_sharing", "Cores may be taking cache lines from each other",
     "If threads write to neighbouring variables (false sharing), give each a cache line of its "
     "own. If one thread alone is as slow, the cause is scattered reads of large data instead."},
    {cause::stores, "stores", "Stores come faster than memory takes them",
     "Write less, and write whole cache lines in order."},
    {cause::execution, "execution", "Instructions wait for earlier results or for a busy unit",
     "Interleave independent work, as with several accumulators, avoid divisions, and compile with "
     "this core's -mcpu."},
    {cause::busy, "busy", "The core is mostly busy",
     "The gain is in doing less: a better algorithm, or SIMD, in the hottest functions."},
    {cause::unknown, "unknown", "Nothing that was counted points to a cause",
     "Find the hottest functions."},
});

} // namespace

std::span<const wording> wordings()
{
    return all_wordings;
}

const wording& wording_of(cause cause)
{
    return *std::find_if(all_wordings.begin(), all_wordings.end(),
                         [&](const wording& each) { return each.cause == cause; });
}

std::string advice::text() const
{
    const wording& words = wording_of(cause);
    return fmt::format("{}{}{}. {}", words.finding, evidence.empty() ? "" : ": ", evidence,
                       words.remedy);
}

std::string advice::command(const std::string& target) const
{
    if (event.empty()) {
        return fmt::format(fmt::runtime(wording_of(cause).tool), target);
    }
    return (needs_root ? "sudo " : "") + quote_command({"chainpmu", "record", "-e", event}) + ' ' +
           target;
}

} // namespace chainpmu::cli::why
