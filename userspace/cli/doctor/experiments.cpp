// SPDX-License-Identifier: MIT
#include "experiments.hpp"

#include "counting/capacity.hpp"
#include "frame/output.hpp"
#include "machine/machine.hpp"
#include "measure/sampling.hpp"
#include "support/affinity.hpp"

#include <chainpmu/event_set.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

namespace chainpmu::cli::doctor {
namespace {

constexpr std::uint64_t loop_rounds = loop_branches;
constexpr std::uint64_t loop_length = loop_instructions / loop_rounds;

#if defined(__aarch64__) || defined(__x86_64__)
constexpr bool has_known_loop = true;
#else
constexpr bool has_known_loop = false;
#endif

// Each round is loop_length instructions.
[[gnu::noinline]] void spin(std::uint64_t rounds)
{
#if defined(__aarch64__)
    asm volatile("1: .rept %c1 - 2; nop; .endr; subs %0, %0, #1; b.ne 1b"
                 : "+r"(rounds)
                 : "i"(loop_length)
                 : "cc");
#elif defined(__x86_64__)
    asm volatile("1: .rept %c1 - 2; nop; .endr; dec %0; jnz 1b"
                 : "+r"(rounds)
                 : "i"(loop_length)
                 : "cc");
#else
    for (rounds *= loop_length; rounds > 0; --rounds) {
        asm volatile("");
    }
#endif
}

bool opens(std::vector<event> events, const options& options)
{
    try {
        const event_set trial(std::move(events), options);
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

access find_access(int cpu)
{
    if (opens({"cpu-clock"}, {.target = target::cpu(cpu), .kernel = true})) {
        return access::whole_cpus;
    }
    if (opens({"task-clock"}, {.kernel = true})) {
        return access::kernel_mode;
    }
    return opens({"task-clock"}, {}) ? access::user_mode : access::nothing;
}

// The least count of several tries, since a disturbance only adds.
std::optional<std::int64_t> count_rounds(event_set& set, std::uint64_t rounds)
{
    std::optional<std::uint64_t> least;
    for (int attempt = 0; attempt < 5; ++attempt) {
        count counted;
        set.measure([rounds] { spin(rounds); }, {&counted, 1});
        if (counted.value && counted.running >= counted.enabled) {
            least = std::min(least.value_or(*counted.value), *counted.value);
        }
    }
    return least;
}

loop_result count_loop(const target& target)
{
    loop_result result;
    const auto count = [&](const char* name) -> std::optional<std::int64_t> {
        try {
            event_set set({name}, {.target = target});
            result.direct = set.method().direct;
            // The difference leaves out the cost of measuring.
            const std::optional<std::int64_t> empty = count_rounds(set, 1);
            const std::optional<std::int64_t> full = count_rounds(set, 1 + loop_rounds);
            return empty && full ? std::optional(*full - *empty) : std::nullopt;
        } catch (const std::system_error& error) {
            result.error = message_of(error);
            return std::nullopt;
        }
    };

    result.cycles = count("cycles");
    result.instructions = count("instructions");
    return result;
}

bool has_stack(const chainpmu::record& each)
{
    const auto* taken = std::get_if<sample>(&each);
    return taken != nullptr && !taken->call_chain.empty();
}

recording_result try_recording(const target& whom)
{
    // Many scheduler's ticks, which is how late a hypervisor may deliver the interrupt. A guest's
    // clock also runs while it does not, so the loop must have run for a while too.
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    constexpr int least_loops = 40;

    try {
        sampler source = measure::open_source("cycles", measure::stack_sampling(), whom,
                                              /*start_on_exec=*/false)
                             .sampler;
        source.start();
        for (int loop = 0; loop < least_loops || std::chrono::steady_clock::now() < end; ++loop) {
            spin(loop_rounds);
            const std::vector<chainpmu::record> records = source.drain();
            if (std::any_of(records.begin(), records.end(), has_stack)) {
                return {.has_stacks = true};
            }
        }
        return {};
    } catch (const std::system_error& error) {
        return {.error = message_of(error)};
    }
}

void try_library(int cpu, bool on_whole_cpu, experiments& tried)
{
    if (has_known_loop) {
        tried.loops[cpu] = count_loop(on_whole_cpu ? target::cpu(cpu) : target::this_thread());
    }
    if (!tried.recording) {
        tried.recording =
            try_recording(on_whole_cpu ? target::cpu(cpu) : target::process(getpid()));
    }
}

} // namespace

experiments run_experiments(const survey& machine)
{
    experiments tried;
    tried.access = find_access(*machine.online.begin());
    if (tried.access == access::nothing || (!machine.module_loaded && machine.in_tree.empty())) {
        return tried;
    }

    // Before Linux 6.2, counting a task would keep the module loaded until the next boot.
    const bool spare_module = machine.module_loaded && tried.access == access::whole_cpus &&
                              strverscmp(machine.kernel.c_str(), "6.2") < 0;
    const std::vector<detail::pmu> in_tree = detail::machine::discover().in_tree();
    tried.group_size = machine.module_loaded ? 0 : detail::largest_group();

    for (const int cpu : machine.online) {
        if (!affinity::move_to({cpu})) {
            continue;
        }
        for (const detail::pmu& core : in_tree) {
            const trial result =
                core.covers_any({cpu}) ? try_sampling(&core, 0, cpu) : trial::unknown;
            if (result == trial::sampled || result == trial::no_sample) {
                tried.interrupts[cpu] = result == trial::sampled;
            }
        }
        tried.plain[cpu] = detail::try_sampling(nullptr, spare_module ? detail::any : 0, cpu);
        try_library(cpu, spare_module, tried);
    }
    return tried;
}

} // namespace chainpmu::cli::doctor
