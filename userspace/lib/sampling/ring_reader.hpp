// SPDX-License-Identifier: MIT
#pragma once

#include "record_decoder.hpp"

namespace chainpmu::detail {

// As the kernel wrote it. `body` follows the header.
struct raw_record {
    perf_event_header header;
    std::span<const std::uint64_t> body;
};

// The reading side of one perf ring buffer, which someone else has mapped.
class ring_reader {
public:
    // The size of `data` is a power of two.
    ring_reader(perf_event_mmap_page& control, std::span<const std::uint64_t> data)
        : control_(&control), data_(data)
    {
    }

    // The oldest record, or none. It stays in the ring, and valid, until pop() gives its room back.
    [[nodiscard]] std::optional<raw_record> peek();
    void pop(const raw_record& oldest);

    // Appends what is there now, and gives the room back. What comes meanwhile waits, so that a
    // thread which samples itself gets to the end.
    void drain(const sampling& sampling, std::vector<record>& records);

    // The kernel writes its record of a loss only with the next one that fits, so never for the
    // last. Given its own total, this appends what has not been reported yet.
    void report_losses(std::uint64_t total, std::chrono::steady_clock::time_point time,
                       std::vector<record>& records);

private:
    perf_event_mmap_page* control_;
    std::span<const std::uint64_t> data_;
    // A record that wraps round the end, in one piece.
    std::vector<std::uint64_t> joined_;
    std::uint64_t losses_in_ring_ = 0;
    std::uint64_t losses_reported_ = 0;
};

} // namespace chainpmu::detail
