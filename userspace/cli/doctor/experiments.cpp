// SPDX-License-Identifier: MIT
#include "experiments.hpp"

#include "frame/output.hpp"
#include "machine/system.hpp"

#include <chainpmu/event_set.hpp>

#include <linux/perf_event.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <system_error>

namespace chainpmu::cli::doctor {
namespace {

constexpr std::uint64_t loop_length = 100;
constexpr std::uint64_t loop_rounds = loop_instructions / loop_length;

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

bool move_to(int cpu)
{
    const auto index = static_cast<std::size_t>(cpu);
    std::vector<cpu_set_t> only(index / CPU_SETSIZE + 1);
    CPU_SET(index % CPU_SETSIZE, &only.back());
    return sched_setaffinity(0, only.size() * sizeof(cpu_set_t), only.data()) == 0;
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

// Spins for many periods. Empty if the event does not count, so that silence proves nothing.
std::optional<bool> gets_sample(int event, std::uint64_t period)
{
    const auto size = 2 * detail::page_size();
    void* ring = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    if (ring == MAP_FAILED) {
        return std::nullopt;
    }

    std::optional<bool> sampled;
    for (int attempt = 0; attempt < 200 && !sampled; ++attempt) {
        std::uint64_t cycles = 0;
        spin(loop_rounds);
        if (static_cast<const volatile perf_event_mmap_page*>(ring)->data_head != 0) {
            sampled = true;
        } else if (read(event, &cycles, sizeof(cycles)) > 0 && cycles > 50 * period) {
            sampled = false;
        }
    }
    munmap(ring, size);
    return sampled;
}

// A generic event goes to the kernel's own driver wherever that has the CPU. The library would
// send it to the module, so this uses the system call.
std::optional<bool> interrupt_arrives(int cpu)
{
    perf_event_attr attr{};
    attr.type = PERF_TYPE_HARDWARE;
    attr.config = PERF_COUNT_HW_CPU_CYCLES;
    attr.sample_period = 200'000;
    attr.exclude_kernel = attr.exclude_hv = attr.exclude_guest = 1;

    const int event = detail::open_event(attr, 0, cpu);
    if (event < 0) {
        // That is the answer of a driver that was given no interrupt.
        return event == -EOPNOTSUPP ? std::optional(false) : std::nullopt;
    }
    const std::optional<bool> sampled = gets_sample(event, attr.sample_period);
    close(event);
    return sampled;
}

// The least of several, since a disturbance only adds.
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

std::size_t find_group_size()
{
    constexpr std::size_t most_counters = 33;

    std::vector<event> events{"instructions"};
    while (events.size() <= most_counters && opens(events, {.multiplex = false})) {
        events.emplace_back("instructions");
    }
    return events.size() - 1;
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
    const std::set<int> in_tree = machine.cpus_with_in_tree(true);
    tried.group_size = machine.module_loaded ? 0 : find_group_size();

    for (const int cpu : machine.online) {
        if (!move_to(cpu)) {
            continue;
        }
        if (const auto arrives = in_tree.contains(cpu) ? interrupt_arrives(cpu) : std::nullopt) {
            tried.interrupts[cpu] = *arrives;
        }
        if (has_known_loop) {
            tried.loops[cpu] = count_loop(spare_module ? target::cpu(cpu) : target::this_thread());
        }
    }
    return tried;
}

} // namespace chainpmu::cli::doctor
