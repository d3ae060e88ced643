// SPDX-License-Identifier: MIT
#include "system.hpp"

#include "support/sysfs.hpp"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace chainpmu::detail {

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

} // namespace chainpmu::detail
