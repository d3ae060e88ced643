// SPDX-License-Identifier: MIT
// The kernel's side of a recording: three events on the same tasks or CPUs.
//
// Two sample, one with a copy of the stack and one without, and only one of them runs at a time.
// The third tells of mappings and tasks. It wakes the recorder at once, while a file can still be
// opened, and has buffers of its own, so that no flood of samples loses what names them.
#pragma once

#include "perf_data/records.hpp"
#include "sampling/sampled_event.hpp"

#include <poll.h>

#include <functional>

namespace chainpmu::cli::recorder {

struct stream_request {
    std::string event;
    sampling how;
    std::vector<target> targets;
    bool has_kernel;
    // For sample_regs_user. With none, stacks are never copied.
    std::uint64_t registers;
    // Otherwise start_tracking() and start_sampling() do it.
    bool tracks_on_exec;
    bool samples_on_exec;
};

class sample_streams {
public:
    using visitor = std::function<void(const perf_data::record&, const perf_event_attr&)>;

    // Takes smaller buffers if the user may not lock the usual ones. It begins with copies.
    static std::unique_ptr<sample_streams> open(const stream_request& wanted);
    sample_streams(const stream_request& wanted, std::size_t buffer_size);

    // The event without copies.
    [[nodiscard]] const detail::sampled_event& sampled() const noexcept { return plain_; }

    void start_tracking() { changes_.set_running(true); }
    void start_sampling() { copying_.set_running(true); }
    void stop();
    // While sampling.
    void copy_stacks(bool copies);

    // Until there is much to read or a task has changed. False once all tasks have exited.
    bool wait(std::chrono::milliseconds timeout);
    // Visits the records from before that time, in order. Later ones wait, since another buffer may
    // still get an earlier one.
    void drain(std::uint64_t before, const visitor& visit);

    // Of both events that sample.
    [[nodiscard]] detail::sample_buffer::totals read();

private:
    struct stream {
        detail::sample_buffer* buffer;
        const perf_event_attr* attr;
        // How many of its descriptors are of tasks that have exited.
        std::size_t exited = 0;
    };

    detail::sampled_event plain_;
    detail::sampled_event copying_;
    detail::sampled_event changes_;
    std::vector<stream> streams_;
    bool copies_ = true;
    bool has_just_switched_ = false;
};

} // namespace chainpmu::cli::recorder
