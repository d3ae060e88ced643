// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "counting/open_plan.hpp"
#include "frame/child_process.hpp"
#include "machine/machine.hpp"
#include "machine/system.hpp"
#include "support/error.hpp"

#include <fcntl.h>
#include <linux/chainpmu.h>
#include <sys/resource.h>
#include <unistd.h>

#include <thread>

namespace chainpmu::cli::run {
namespace {

constexpr std::uint64_t cpu_cycles = 0x11;

struct run_arguments : arguments {
    option kernel = add_flag("-k,--kernel", "Count cycles in the kernel too");
};

const detail::pmu& usable_module(const detail::machine& machine)
{
    const detail::pmu* module = machine.module();
    if (module == nullptr) {
        fail(ENODEV, "the chainpmu module is not loaded; on arm64 run 'sudo insmod chainpmu.ko'");
    }
    if (!module->format().contains("pmccntr")) {
        fail(ENOTSUP,
             "the loaded module is older than this command: load the one that came with it");
    }
    if (module->capability("cycle_counter") != 1) {
        fail(ENOTSUP, "on these cores PMCCNTR_EL0 does not count one thread's cycles: read them "
                      "with libchainpmu instead");
    }
    if (module->capability("direct_reads") != 1) {
        fail(ENOTSUP, "the module could not provide kernel.perf_user_access: see 'sudo dmesg | "
                      "grep chainpmu:'");
    }
    if (machine.user_access != 1) {
        fail(EACCES,
             "programs may not read the counters: run 'sudo sysctl kernel.perf_user_access=1'");
    }
    return *module;
}

perf_event_attr own_cycles(const detail::pmu& module, bool with_kernel)
{
    perf_event_attr attr{};
    attr.type = module.type;
    CHAINPMU_SET(&attr, CHAINPMU_EVENT, cpu_cycles);
    CHAINPMU_SET(&attr, CHAINPMU_PMCCNTR, 1);
    attr.pinned = attr.inherit = attr.exclude_guest = 1;
    attr.exclude_kernel = attr.exclude_hv = with_kernel ? 0 : 1;
    return attr;
}

// The kernel takes other drivers' events off for a pinned one only as it switches a task in.
int open_while_asleep(const perf_event_attr& attr)
{
    int result = 0;
    std::thread([&, task = gettid()] {
        usleep(1000);
        result = detail::open_event(attr, task, detail::any);
    }).join();
    return result;
}

// A pinned event that has found no counter reads as empty.
bool has_counter(int event)
{
    std::uint64_t count = 0;
    return read(event, &count, sizeof(count)) > 0;
}

// The event lasts while somebody has it open. Shells and programs reuse the low numbers.
void keep_across_exec(int event)
{
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    if (fcntl(event, F_DUPFD, static_cast<int>(std::min<rlim_t>(files.rlim_cur / 2, 500))) < 0) {
        fail_in_call(errno, "cannot keep the cycle counter open");
    }
}

int run(const run_arguments& given)
{
    if (given.program.empty()) {
        throw usage_error("nothing to run: give a command; see 'chainpmu run -h'");
    }

    const detail::machine machine = detail::machine::discover();
    const detail::pmu& module = usable_module(machine);
    const perf_event_attr attr = own_cycles(module, given.kernel.is_given());
    const int event = open_while_asleep(attr);
    if (event < 0) {
        detail::fail_to_open(-event, {"cycles", attr, {}, &module, machine.paranoid});
    }
    if (!has_counter(event)) {
        fail(EBUSY, "the cycle counter is taken: this is already under 'chainpmu run', or pinned "
                    "events hold every counter; leave out the one, or stop the others");
    }

    keep_across_exec(event);
    // With exec and no child, the process ID, the signals and the exit status are the program's
    // own.
    become(given.program);
}

} // namespace

command subcommand()
{
    return {.name = "run",
            .summary = "Run a program that reads PMCCNTR_EL0 itself",
            .takes_program = true,
            .examples = {{"chainpmu run ./bench", "let a bare 'mrs PMCCNTR_EL0' work"}},
            .run = run};
}

} // namespace chainpmu::cli::run
