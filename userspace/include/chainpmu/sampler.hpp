// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/branch_filter.hpp>
#include <chainpmu/event.hpp>
#include <chainpmu/method.hpp>
#include <chainpmu/options.hpp>
#include <chainpmu/record.hpp>

#include <memory>

namespace chainpmu {

// When to take a sample, and what to put in it.
struct sampling {
    // Events between samples. If 0, the kernel adjusts it to reach `frequency` samples a second.
    // An event's own period= or freq= term overrides both.
    std::uint64_t period = 0;
    std::uint64_t frequency = 1000;
    bool call_chain = false;
    std::optional<branch_filter> branches{};
    // The address, data source and latency of the access.
    bool memory = false;
    // perf's precise_ip, from 0 to 3.
    std::uint8_t precision = 0;
    // For each buffer, rounded up to a power of two of pages. At most 1 GiB.
    std::size_t buffer_size = std::size_t{256} * 1024;
    // Also deliver, as other_record, what it takes to name addresses: PERF_RECORD_MMAP for code,
    // and PERF_RECORD_COMM, FORK and EXIT.
    bool mappings = false;

    // Room for later members, so that the size stays the same. Leave it zero.
    std::array<std::uint8_t, 63> reserved{};
};

// Samples one event. It is for one thread at a time, but any thread may start() or stop() it while
// another is in wait(). In a forked child, every function that is not noexcept throws EPERM.
class CHAINPMU_EXPORT sampler {
public:
    // Opens the event and its buffers, stopped. Of the options, target, children, kernel, chained
    // and start_on_exec apply.
    // Throws as event_set's constructor does; EINVAL if a member of `sampling` is out of range;
    // ENOTSUP if no PMU can sample the event, or give the branches, memory or precision; and EPERM
    // if the user may not lock the buffers' memory.
    explicit sampler(chainpmu::event event, const sampling& sampling = {},
                     const options& options = {});
    // Each takes over the event of `other`, which may then only be assigned to or destroyed.
    sampler(sampler&& other) noexcept;
    sampler& operator=(sampler&& other) noexcept;
    // Closes the event. Records that were not drained are lost.
    ~sampler();

    // The event that it was opened with.
    [[nodiscard]] const chainpmu::event& event() const noexcept;
    // How it counts, and on which PMU.
    [[nodiscard]] const chainpmu::method& method() const noexcept;
    // What to print beside the result, or empty: that this core's list lacks the event, or that a
    // timer samples an event other than cycles, so that the samples follow time.
    [[nodiscard]] const std::string& caveat() const noexcept;

    // Starts sampling, or goes on after stop().
    void start();
    // Stops sampling. What is in the buffers stays there for drain().
    void stop();

    // Sleeps until a buffer is half full, a signal comes or the time is up.
    // Returns false once all of the target has exited.
    bool wait(std::chrono::milliseconds timeout);

    // Empties the buffers, and returns their records in order of time. It does not wait.
    [[nodiscard]] std::vector<record> drain();

    // The sum of the lost_records that drain() has returned.
    [[nodiscard]] std::uint64_t lost() const noexcept;
    // Returns the number of events since opening, sampled or not.
    [[nodiscard]] std::uint64_t counted() const;

private:
    class CHAINPMU_HIDDEN state;

    std::unique_ptr<state> state_;
};

} // namespace chainpmu
