// SPDX-License-Identifier: MIT
#include "system.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

namespace chainpmu::detail {
namespace {

constexpr std::uint64_t period = 200'000;
// Longer than a scheduler's tick, which is how late a hypervisor may deliver the interrupt.
constexpr std::uint64_t patience = 200 * period;
constexpr std::uint64_t pmuv3_cpu_cycles = 0x11;

bool is_arm_in_tree(const pmu& core)
{
    return core.name.starts_with("armv");
}

trial wait_for_sample(int event, const volatile perf_event_mmap_page& page)
{
    // A round takes at least a quarter of a period, so this ends even if nothing counts.
    for (std::uint64_t round = 0; round < 8 * patience / period; ++round) {
        for (std::uint64_t step = 0; step < period / 4; ++step) {
            asm volatile("");
        }
        std::uint64_t cycles = 0;
        const bool is_overdue = read(event, &cycles, sizeof(cycles)) > 0 && cycles > patience;
        if (page.data_head != 0) {
            return trial::sampled;
        }
        if (is_overdue) {
            return trial::no_sample;
        }
    }
    return trial::unknown;
}

} // namespace

int open_event(perf_event_attr attr, pid_t task, int cpu, int leader, unsigned long flags)
{
    attr.size = sizeof(attr);
    const long result =
        syscall(SYS_perf_event_open, &attr, task, cpu, leader, flags | PERF_FLAG_FD_CLOEXEC);
    return result < 0 ? -errno : static_cast<int>(result);
}

bool seccomp_refuses_events()
{
    // The kernel itself would say EINVAL to such flags, before it looked at anybody's rights.
    return prctl(PR_GET_SECCOMP) == SECCOMP_MODE_FILTER &&
           syscall(SYS_perf_event_open, nullptr, 0, any, -1, ~0UL) < 0 &&
           (errno == EPERM || errno == ENOSYS);
}

std::vector<pid_t> threads_of(pid_t process)
{
    std::vector<pid_t> threads;
    for (const std::string& name : list_folder("/proc/" + std::to_string(process) + "/task")) {
        threads.push_back(std::stoi(name));
    }
    std::sort(threads.begin(), threads.end());
    return threads;
}

std::size_t page_size() noexcept
{
    return static_cast<std::size_t>(getpagesize());
}

std::uint64_t highest_frequency()
{
    return parse_number(first_line("/proc/sys/kernel/perf_event_max_sample_rate"))
        .value_or(UINT64_MAX);
}

trial try_sampling(const pmu* core, pid_t task, int cpu)
{
    perf_event_attr attr{};
    // The module may take over generic events, so Arm's own driver is asked by the event's number.
    const bool by_number = core != nullptr && is_arm_in_tree(*core);
    attr.type = by_number ? core->type : static_cast<std::uint32_t>(PERF_TYPE_HARDWARE);
    attr.config =
        by_number ? pmuv3_cpu_cycles : static_cast<std::uint64_t>(PERF_COUNT_HW_CPU_CYCLES);
    attr.sample_period = period;
    attr.exclude_kernel = attr.exclude_hv = attr.exclude_guest = 1;

    const int event = open_event(attr, task, cpu);
    if (event < 0) {
        return event == -EOPNOTSUPP ? trial::no_sample
               : event == -ENOENT   ? trial::no_driver
                                    : trial::unknown;
    }

    trial result = trial::unknown;
    const std::size_t size = 2 * page_size();
    void* ring = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    if (ring != MAP_FAILED) {
        result = wait_for_sample(event, *static_cast<perf_event_mmap_page*>(ring));
        munmap(ring, size);
    }
    close(event);
    return result;
}

bool loses_wraps_here(const pmu& core)
{
    // Without a lock, which a fork could leave held.
    static std::array<std::atomic<std::optional<trial>>, CPU_SETSIZE> known{};

    const int cpu = sched_getcpu();
    // A module that has this file keeps that driver's counts right.
    if (!is_arm_in_tree(core) || cpu < 0 || cpu >= CPU_SETSIZE || !core.covers_any({cpu}) ||
        access(CHAINPMU_SYSFS_DIR "/caps/interrupt_source", F_OK) == 0) {
        return false;
    }
    auto& result = known.at(static_cast<std::size_t>(cpu));
    if (!result.load()) {
        result = try_sampling(&core, 0, cpu);
    }
    return result.load() == trial::no_sample;
}

} // namespace chainpmu::detail
