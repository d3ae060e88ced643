// SPDX-License-Identifier: MIT
#include "kernel_group.hpp"

#include "machine/system.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

namespace chainpmu::detail {
namespace {

struct group_reading {
    std::uint64_t size, enabled, running;
    std::array<std::uint64_t, event_set::max_events> events;
};

bool wait_a_moment()
{
    const cancellation_delay delay;
    return usleep(100) == 0;
}

// A region's destructor gets here, so the thread must not be cancelled, as libc's read() would
// allow. A cancellation_delay would do, but its instructions would be counted.
void read_group(int descriptor, group_reading& result)
{
    // An inherited group is unreadable for a moment while a child is being set up or torn down.
    ssize_t length = 0;
    int attempts = 0;
    do {
        length = syscall(SYS_read, descriptor, &result, sizeof(result));
    } while (length < 0 && errno == ECHILD && ++attempts < 1000 && wait_a_moment());

    if (length < 0) {
        fail_in_call(errno, "cannot read the events");
    }
    if (length == 0) {
        fail(ENODEV, "the kernel has given up on the events: open them again");
    }
}

} // namespace

kernel_group::~kernel_group()
{
    const cancellation_delay delay;
    // The leader goes last, or the others would each become a group of their own for a moment.
    std::for_each(descriptors_.rbegin(), descriptors_.rend(), close);
}

int kernel_group::add(perf_event_attr attr)
{
    // Arm's in-tree driver leaves a disabled leader out when it checks that a group fits.
    attr.disabled = 0;
    attr.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;

    descriptors_.reserve(descriptors_.size() + 1);
    const int opened =
        open_event(attr, task_, cpu_, descriptors_.empty() ? -1 : descriptors_.front(), flags_);
    if (opened < 0) {
        return -opened;
    }
    descriptors_.push_back(opened);
    return 0;
}

void kernel_group::set_running(bool running) const
{
    if (ioctl(descriptors_.front(), running ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) !=
        0) {
        fail_in_call(errno, "cannot start or stop the events");
    }
}

void kernel_group::zero_counts() const
{
    if (ioctl(descriptors_.front(), PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP) != 0) {
        fail_in_call(errno, "cannot reset the events");
    }
}

std::span<totals> kernel_group::read(std::span<totals> members) const
{
    group_reading result;
    read_group(descriptors_.front(), result);

    // When its CPU goes offline, a group falls apart into groups of one.
    for (std::size_t index = result.size; index < descriptors_.size(); ++index) {
        group_reading alone;
        read_group(descriptors_[index], alone);
        result.events[index] = alone.events.front();
    }

    for (std::size_t index = 0; index < descriptors_.size(); ++index) {
        members[index] = {result.events[index], result.enabled, result.running};
    }
    return members.subspan(descriptors_.size());
}

} // namespace chainpmu::detail
