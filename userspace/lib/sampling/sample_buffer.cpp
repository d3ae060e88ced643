// SPDX-License-Identifier: MIT
#include "sample_buffer.hpp"

#include "machine/system.hpp"
#include "sampling_errors.hpp"
#include "support/error.hpp"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

namespace chainpmu::detail {
namespace {

// PERF_FORMAT_LOST, which headers before Linux 6.0 lack.
constexpr std::uint64_t format_lost = 1U << 4;

// By its place among the flags, since headers before Linux 5.12 have no name for it.
perf_event_attr with_build_ids(perf_event_attr attr)
{
    constexpr unsigned int bit = 34;
    auto* flags = reinterpret_cast<unsigned char*>(&attr) + offsetof(perf_event_attr, read_format) +
                  sizeof(attr.read_format);
    flags[bit / 8] |= std::endian::native == std::endian::little ? 1 << bit % 8 : 0x80 >> bit % 8;
    return attr;
}

} // namespace

sample_buffer::sample_buffer(int cpu, std::size_t size, const thread_memory& opener)
    : cpu_(cpu), size_(std::bit_ceil(std::max(size, page_size()))), opener_(opener)
{
}

sample_buffer::~sample_buffer()
{
    // A forked child does not inherit the mapping, and may have something else there by now.
    if (!mapping_.empty() && !opener_.is_in_forked_child()) {
        munmap(mapping_.data(), mapping_.size_bytes());
    }
    std::for_each(descriptors_.begin(), descriptors_.end(), close);
}

int sample_buffer::add(perf_event_attr attr, pid_t task)
{
    attr.disabled = 1;
    attr.read_format = format_lost;

    descriptors_.reserve(descriptors_.size() + 1);
    perf_event_attr newest = attr.mmap2 != 0 ? with_build_ids(attr) : attr;
    int descriptor = open_event(newest, task, cpu_);
    if (descriptor == -EINVAL) {
        newest.read_format = attr.read_format = 0;
        descriptor = open_event(newest, task, cpu_);
    }
    if (descriptor == -EINVAL && attr.mmap2 != 0) {
        descriptor = open_event(attr, task, cpu_);
    }
    if (descriptor < 0) {
        return -descriptor;
    }

    descriptors_.push_back(descriptor);
    if (!reader_) {
        map();
    } else if (ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, descriptors_.front()) != 0) {
        fail_in_call(errno, "cannot let two threads share a sample buffer");
    }
    return 0;
}

void sample_buffer::keep_first(std::size_t events)
{
    for (; descriptors_.size() > events; descriptors_.pop_back()) {
        close(descriptors_.back());
    }
}

void sample_buffer::map()
{
    constexpr std::size_t word = sizeof(std::uint64_t);
    const std::size_t length = page_size() + size_;

    // Writable, or the kernel would overwrite what has not been read.
    void* memory =
        mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, descriptors_.front(), 0);
    if (memory == MAP_FAILED) {
        fail_to_map(errno, size_);
    }
    mapping_ = {static_cast<std::uint64_t*>(memory), length / word};
    reader_.emplace(*static_cast<perf_event_mmap_page*>(memory), mapping_.last(size_ / word));
}

void sample_buffer::set_running(bool running) const
{
    for (const int descriptor : descriptors_) {
        if (ioctl(descriptor, running ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) != 0) {
            fail_in_call(errno, "cannot start or stop the sampler");
        }
    }
}

void sample_buffer::drain(const sampling& sampling, std::vector<record>& records)
{
    if (reader_) {
        reader_->drain(sampling, records);
        reader_->report_losses(read().lost, std::chrono::steady_clock::now(), records);
    }
}

sample_buffer::totals sample_buffer::read() const
{
    totals sum;
    for (const int descriptor : descriptors_) {
        totals one;
        if (::read(descriptor, &one, sizeof(one)) < 0) {
            fail_in_call(errno, "cannot read the sampled event");
        }
        sum = {sum.events + one.events, sum.lost + one.lost};
    }
    return sum;
}

} // namespace chainpmu::detail
