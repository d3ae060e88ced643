// SPDX-License-Identifier: MIT
#include "record_decoder.hpp"

#include "support/error.hpp"

#include <bit>
#include <ctime>

namespace chainpmu::detail {
namespace {

using words = std::span<const std::uint64_t>;

// Every record but a sample ends in the thread, the time and the CPU.
constexpr std::size_t trailer_size = 3;
constexpr std::size_t branch_size = sizeof(perf_branch_entry) / sizeof(std::uint64_t);

class cursor {
public:
    explicit cursor(words all) : rest_(all) {}

    [[nodiscard]] std::size_t left() const { return rest_.size(); }

    words take(std::uint64_t count, std::size_t size_of_each = 1)
    {
        require(count <= left() / size_of_each);
        const words taken = rest_.first(count * size_of_each);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    words take_last(std::size_t count)
    {
        require(count <= left());
        const words taken = rest_.last(count);
        rest_ = rest_.first(left() - count);
        return taken;
    }

    std::uint64_t next() { return take(1)[0]; }
    std::array<int, 2> next_pair() { return std::bit_cast<std::array<int, 2>>(next()); }

private:
    static void require(bool fits)
    {
        if (!fits) {
            fail(EBADMSG, "a record in the ring buffer is shorter than its fields");
        }
    }

    words rest_;
};

std::chrono::steady_clock::time_point to_time(std::uint64_t nanoseconds)
{
    return std::chrono::steady_clock::time_point(std::chrono::nanoseconds(nanoseconds));
}

privilege_level privilege_in(unsigned mode)
{
    switch (mode) {
    case PERF_RECORD_MISC_USER:
    case PERF_RECORD_MISC_GUEST_USER:
        return privilege_level::user;
    case PERF_RECORD_MISC_KERNEL:
    case PERF_RECORD_MISC_GUEST_KERNEL:
        return privilege_level::kernel;
    case PERF_RECORD_MISC_HYPERVISOR:
        return privilege_level::hypervisor;
    default:
        return privilege_level::unknown;
    }
}

// `fields` holds nothing after the stack. The kernel leaves out the index and the counters when
// the PMU gives none, though they were asked for, so only the length tells.
void read_branches(flags<branch_output> outputs, cursor& fields, sample& sample)
{
    const std::uint64_t count = fields.next();
    if (outputs.has(branch_output::hardware_index) && fields.left() > 0) {
        sample.hardware_index = fields.next();
    }
    const words entries = fields.take(count, branch_size);
    const bool counted = outputs.has(branch_output::counters) && fields.left() > 0;
    const words counters = fields.take(counted ? count : 0);

    for (std::size_t index = 0; index < count; ++index) {
        const words raw = entries.subspan(index * branch_size);
        branch_entry entry = branch_entry::decode(raw[0], raw[1], raw[2]);
        entry.counters = counted ? counters[index] : 0;
        if (!entry.is_unused()) {
            sample.branches.push_back(entry);
        }
    }
}

sample decode_sample(const sampling& sampling, unsigned misc, cursor fields)
{
    const unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    sample result;
    result.privilege = privilege_in(mode);
    result.in_guest = mode == PERF_RECORD_MISC_GUEST_USER || mode == PERF_RECORD_MISC_GUEST_KERNEL;
    result.exact = (misc & PERF_RECORD_MISC_EXACT_IP) != 0;

    result.ip = fields.next();
    const auto [process, thread] = fields.next_pair();
    result.process = process;
    result.thread = thread;
    result.time = to_time(fields.next());
    if (sampling.memory) {
        const words last = fields.take_last(2);
        result.memory = {
            .address = fields.next(), .source = data_source(last[1]), .latency = last[0]};
    }
    result.cpu = fields.next_pair()[0];
    result.period = fields.next();

    if (sampling.call_chain) {
        for (const std::uint64_t address : fields.take(fields.next())) {
            // Above that are the markers between kernel and user frames.
            if (address < PERF_CONTEXT_MAX) {
                result.call_chain.push_back(address);
            }
        }
    }
    if (sampling.branches) {
        read_branches(sampling.branches->request().outputs(), fields, result);
    }
    return result;
}

} // namespace

void ask_for_fields(const sampling& sampling, perf_event_attr& attr)
{
    // The period always: a sample that the module's timer takes has a weight of its own.
    attr.sample_type =
        PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
    attr.sample_id_all = 1;
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC;

    if (sampling.mappings) {
        attr.mmap = attr.comm = attr.comm_exec = attr.task = 1;
    }
    if (sampling.call_chain) {
        attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
        // Newer kernels want the right to count the kernel for its frames, even if no sample is
        // taken there.
        attr.exclude_callchain_kernel = attr.exclude_kernel;
    }
    if (sampling.memory) {
        attr.sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
    }
    if (sampling.branches) {
        if constexpr (std::endian::native != std::endian::little) {
            fail(ENOTSUP, "branch entries can be decoded on little-endian machines only");
        }
        attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
        attr.branch_sample_type = sampling.branches->encode();
    }
}

record decode_record(const sampling& sampling, const perf_event_header& header, words body)
{
    cursor fields(body);
    if (header.type == PERF_RECORD_SAMPLE) {
        return decode_sample(sampling, header.misc, fields);
    }

    switch (header.type) {
    case PERF_RECORD_LOST:
        fields.next(); // the event's id
        [[fallthrough]];
    case PERF_RECORD_LOST_SAMPLES:
        return lost_records{to_time(fields.take_last(trailer_size)[1]), fields.next()};
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
        return throttling{to_time(fields.take_last(trailer_size)[1]),
                          header.type == PERF_RECORD_THROTTLE};
    default:
        const std::span<const std::byte> bytes = std::as_bytes(body);
        return other_record{to_time(body.size() >= trailer_size ? body.last(trailer_size)[1] : 0),
                            header.type,
                            header.misc,
                            {bytes.begin(), bytes.end()}};
    }
}

} // namespace chainpmu::detail
