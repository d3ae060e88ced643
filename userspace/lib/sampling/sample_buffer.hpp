// SPDX-License-Identifier: MIT
#pragma once

#include "counting/thread_memory.hpp"
#include "ring_reader.hpp"

namespace chainpmu::detail {

// One mapped ring, and the events that write to it: one for each thread, all for the same CPU.
class sample_buffer {
public:
    struct totals {
        std::uint64_t events = 0;
        std::uint64_t lost = 0;
    };

    // `opener` must outlive it.
    sample_buffer(int cpu, std::size_t size, const thread_memory& opener);
    sample_buffer(const sample_buffer&) = delete;
    sample_buffer& operator=(const sample_buffer&) = delete;
    ~sample_buffer();

    // Opens another event, stopped. Returns 0 or the errno of perf_event_open(). With `mmap2` it
    // asks for build IDs, where the kernel has them.
    int add(perf_event_attr attr, pid_t task);

    // Closes the newer events. At least one must stay.
    void keep_first(std::size_t events);

    [[nodiscard]] const std::vector<int>& descriptors() const noexcept { return descriptors_; }
    // Only once an event has been added.
    [[nodiscard]] ring_reader& ring() { return *reader_; }

    void set_running(bool running) const;
    void drain(const sampling& sampling, std::vector<record>& records);
    // `lost` is 0 before Linux 6.0.
    [[nodiscard]] totals read() const;

private:
    void map();

    int cpu_;
    std::size_t size_;
    const thread_memory& opener_;
    std::vector<int> descriptors_;
    std::span<std::uint64_t> mapping_;
    std::optional<ring_reader> reader_;
};

} // namespace chainpmu::detail
