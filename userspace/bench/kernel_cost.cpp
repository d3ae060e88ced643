// SPDX-License-Identifier: MIT
#include "cost.hpp"
#include "machine/machine.hpp"

#include <linux/chainpmu.h>

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <system_error>
#include <vector>

namespace bench {
namespace {

constexpr std::uint64_t instructions = 0x08;
constexpr std::uint64_t cycles = 0x11;

class raw_group {
public:
    raw_group() = default;
    raw_group(const raw_group&) = delete;
    raw_group& operator=(const raw_group&) = delete;
    ~raw_group() { std::for_each(members_.rbegin(), members_.rend(), close); }

    // For `task`, or else the whole of `cpu`.
    int add(perf_event_attr attr, int cpu = -1, pid_t task = 0)
    {
        const long descriptor = syscall(SYS_perf_event_open, &attr, cpu < 0 ? task : -1, cpu,
                                        members_.empty() ? -1 : members_.front(), 0);
        if (descriptor < 0) {
            throw std::system_error(errno, std::generic_category(), "perf_event_open");
        }
        return members_.emplace_back(static_cast<int>(descriptor));
    }

private:
    std::vector<int> members_;
};

[[noreturn]] void take_turns(bool with_interrupt)
{
    const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    const itimerspec at_once{{0, 0}, {0, 1}};

    while (true) {
        if (with_interrupt) {
            timerfd_settime(timer, 0, &at_once, nullptr);
            // Outlasts the shortest delay that the kernel programs.
            for (int turn = 0; turn < 2'000; ++turn) {
                asm volatile("");
            }
        }
        sched_yield();
    }
}

// The last column of the only CPU's row.
double timer_expiries()
{
    std::ifstream cpus("/sys/kernel/debug/" CHAINPMU_NAME "/cpus");
    std::string row;
    std::getline(std::getline(cpus, row), row);
    return std::stod(row.substr(row.rfind(' ')));
}

} // namespace

perf_event_attr make_attr(driver which, std::uint64_t event)
{
    perf_event_attr attr{};
    attr.size = sizeof(attr);
    attr.type = which == driver::software ? PERF_TYPE_SOFTWARE : PERF_TYPE_RAW;
    attr.config = which == driver::software ? std::uint64_t{PERF_COUNT_SW_DUMMY} : event;
    attr.exclude_kernel = 1;
    attr.exclude_hv = 1;
    if (which == driver::chainpmu) {
        std::ifstream(CHAINPMU_SYSFS_DIR "/type") >> attr.type;
    } else if (which != driver::software) {
        // Raw events are the module's if it has taken over.
        const auto peers = chainpmu::detail::machine::discover().in_tree();
        attr.type = peers.empty() ? attr.type : peers.front().type;
    }
    return attr;
}

cost context_switch(driver which, meanwhile between, bool direct_reader)
{
    const pid_t partner = fork();
    if (partner == 0) {
        take_turns(between == meanwhile::timer_interrupt);
    }
    if (partner < 0) {
        throw std::system_error(errno, std::generic_category(), "fork");
    }

    raw_group group;
    raw_group partners_group;
    for (const std::uint64_t event : {cycles, instructions, instructions, instructions}) {
        perf_event_attr attr = make_attr(which, event);
        CHAINPMU_SET(&attr, CHAINPMU_RDPMC, direct_reader ? 1 : 0);
        group.add(attr);
        if (between == meanwhile::counted_task) {
            partners_group.add(attr, -1, partner);
        }
    }

    // Real-time tasks of one priority really do take turns at each yield.
    const sched_param priority{1};
    sched_setscheduler(0, SCHED_FIFO, &priority);
    sched_setscheduler(partner, SCHED_FIFO, &priority);
    const cost each = cost_per_call(8, everything, sched_yield);

    kill(partner, SIGKILL);
    waitpid(partner, nullptr, 0);
    const sched_param normal{0};
    sched_setscheduler(0, SCHED_OTHER, &normal);
    return each;
}

cost read_system_call(driver which, bool is_long)
{
    perf_event_attr attr = make_attr(which, instructions);
    CHAINPMU_SET(&attr, CHAINPMU_LONG, is_long ? 1 : 0);
    raw_group group;
    const int descriptor = group.add(attr);

    return cost_per_call(32, everything, [&] {
        std::uint64_t count = 0;
        return read(descriptor, &count, sizeof(count));
    });
}

cost sample(driver which)
{
    constexpr std::size_t record_size = 40;
    const auto work = [] {
        for (int turn = 0; turn < 400'000; ++turn) {
            asm volatile("");
        }
    };
    const cost undisturbed = cost_per_call(1, everything, work);

    perf_event_attr attr = make_attr(which, cycles);
    if (which == driver::software) {
        attr.config = PERF_COUNT_SW_CPU_CLOCK;
    }
    attr.sample_period = 50'000;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD;
    raw_group group;
    const auto length = 17 * static_cast<std::size_t>(getpagesize());
    void* ring = mmap(nullptr, length, PROT_READ, MAP_SHARED, group.add(attr), 0);
    if (ring == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), "mmap");
    }
    const volatile auto& written = static_cast<perf_event_mmap_page*>(ring)->data_head;

    // A timer first learns the rate, and then takes several samples at once to catch up.
    for (int batch = 0; batch < 4; ++batch) {
        work();
    }

    // A batch is shorter than a tick, so that some have none in them.
    cost least = unmeasured;
    for (int batch = 0; batch < 20; ++batch) {
        const std::uint64_t head = written;
        const cost start = everything();
        work();
        const cost extra = everything() - start - undisturbed;
        least = cheaper(least, extra / (static_cast<double>(written - head) / record_size));
    }
    munmap(ring, length);
    return least;
}

double microseconds_to_load()
{
    // The board's init passes on what its command line has for the module.
    const char* options = std::getenv("MODULE_OPTIONS");
    const int file = open(CHAINPMU_NAME ".ko", O_RDONLY | O_CLOEXEC);
    if (file < 0 || syscall(SYS_delete_module, CHAINPMU_NAME, O_NONBLOCK) != 0) {
        throw std::system_error(errno, std::generic_category(), "unloading the module");
    }

    const auto start = std::chrono::steady_clock::now();
    if (syscall(SYS_finit_module, file, options == nullptr ? "" : options, 0) != 0) {
        throw std::system_error(errno, std::generic_category(), "loading the module");
    }
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    close(file);
    return took.count();
}

double timer_wake_ups(std::uint64_t event, bool is_long)
{
    perf_event_attr attr = make_attr(driver::chainpmu, event);
    CHAINPMU_SET(&attr, CHAINPMU_LONG, is_long ? 1 : 0);

    raw_group group;
    group.add(attr, 0);

    // The first second lets the timer of an earlier event lapse.
    sleep(1);
    const double before = timer_expiries();
    sleep(1);
    return timer_expiries() - before;
}

} // namespace bench
