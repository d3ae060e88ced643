// SPDX-License-Identifier: MIT
#include "ring_reader.hpp"

#include "support/error.hpp"

#include <atomic>
#include <bit>

namespace chainpmu::detail {

std::optional<raw_record> ring_reader::peek()
{
    constexpr std::size_t word = sizeof(std::uint64_t);
    const std::uint64_t head = std::atomic_ref(control_->data_head).load(std::memory_order_acquire);
    const std::uint64_t tail = control_->data_tail;
    if (tail == head) {
        return std::nullopt;
    }

    const std::size_t start = tail / word % data_.size();
    const auto header = std::bit_cast<perf_event_header>(data_[start]);
    if (header.size == 0 || header.size % word != 0 || header.size > head - tail ||
        header.size > data_.size_bytes()) {
        fail(EBADMSG, "the ring buffer is damaged: open a new sampler");
    }

    const std::size_t length = header.size / word - 1;
    std::span<const std::uint64_t> body = data_.subspan(start + 1);
    if (length > body.size()) {
        const std::span<const std::uint64_t> wrapped = data_.first(length - body.size());
        joined_.assign(body.begin(), body.end());
        joined_.insert(joined_.end(), wrapped.begin(), wrapped.end());
        body = joined_;
    }
    return raw_record{header, body.first(length)};
}

void ring_reader::pop(const raw_record& oldest)
{
    std::atomic_ref(control_->data_tail)
        .store(control_->data_tail + oldest.header.size, std::memory_order_release);
}

void ring_reader::drain(const sampling& sampling, std::vector<record>& records)
{
    const std::uint64_t head = std::atomic_ref(control_->data_head).load(std::memory_order_acquire);
    while (control_->data_tail != head) {
        const raw_record oldest = *peek();
        record next = decode_record(sampling, oldest.header, oldest.body);
        if (oldest.header.type == PERF_RECORD_LOST) {
            const lost_records& lost = std::get<lost_records>(next);
            losses_in_ring_ += lost.count;
            report_losses(losses_in_ring_, lost.time, records);
        } else {
            records.push_back(std::move(next));
        }
        pop(oldest);
    }
}

void ring_reader::report_losses(std::uint64_t total, std::chrono::steady_clock::time_point time,
                                std::vector<record>& records)
{
    if (total > losses_reported_) {
        records.emplace_back(lost_records{time, total - losses_reported_});
        losses_reported_ = total;
    }
}

} // namespace chainpmu::detail
