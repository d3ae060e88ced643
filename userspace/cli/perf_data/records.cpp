// SPDX-License-Identifier: MIT
#include "records.hpp"

#include "fields.hpp"

#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <bit>

namespace chainpmu::cli::perf_data {
namespace {

// Bits that older headers lack.
constexpr std::uint64_t read_lost = 1U << 4;
constexpr std::uint64_t branch_index = 1U << 17;
constexpr std::uint64_t branch_counters = 1U << 19;

field_reader fields_in(words body)
{
    return field_reader({reinterpret_cast<const char*>(body.data()), body.size_bytes()});
}

std::size_t bits_among(std::uint64_t bits, std::uint64_t mask)
{
    return static_cast<std::size_t>(std::popcount(bits & mask));
}

words take_words(words& rest, std::uint64_t count, std::size_t size_of_each = 1)
{
    if (count > rest.size() / size_of_each) {
        throw damage();
    }
    const words taken = rest.first(count * size_of_each);
    rest = rest.subspan(taken.size());
    return taken;
}

std::uint64_t take_word(words& rest)
{
    return take_words(rest, 1)[0];
}

std::uint64_t word_from_start(words body, std::size_t before)
{
    return take_words(body, before + 1).back();
}

std::uint64_t word_from_end(words body, std::size_t after)
{
    return word_from_start(body, body.size() - std::min(body.size(), after + 1));
}

void skip_counts(words& rest, std::uint64_t format)
{
    const std::size_t for_each = 1 + bits_among(format, PERF_FORMAT_ID | read_lost);
    const std::uint64_t events = (format & PERF_FORMAT_GROUP) != 0 ? take_word(rest) : 1;
    take_words(rest,
               bits_among(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    take_words(rest, events, for_each);
}

// What lies between the call chain and the registers.
void skip_raw_and_branches(words& rest, const perf_event_attr& attr)
{
    if ((attr.sample_type & PERF_SAMPLE_RAW) != 0) {
        take_words(rest, (std::uint64_t{fields_in(rest).half()} + 4 + 7) / 8);
    }
    if ((attr.sample_type & PERF_SAMPLE_BRANCH_STACK) != 0) {
        const std::uint64_t branches = take_word(rest);
        take_words(rest, bits_among(attr.branch_sample_type, branch_index));
        take_words(rest, branches, 3 + bits_among(attr.branch_sample_type, branch_counters));
    }
}

void take_user_state(words rest, const perf_event_attr& attr, sample_record& into)
{
    skip_raw_and_branches(rest, attr);
    const std::uint64_t abi = take_word(rest);
    if (abi != PERF_SAMPLE_REGS_ABI_64) {
        return;
    }
    into.register_mask = attr.sample_regs_user;
    into.registers = take_words(rest, bits_among(attr.sample_regs_user, UINT64_MAX));

    if ((attr.sample_type & PERF_SAMPLE_STACK_USER) != 0) {
        into.wants_stack = true;
        const words room = take_words(rest, take_word(rest) / 8);
        into.stack = room.first(
            room.empty() ? 0 : std::min<std::uint64_t>(room.size(), take_word(rest) / 8));
    }
}

} // namespace

bool file_id::is_anonymous() const
{
    if (!build_id.empty() || path == "[vdso]") {
        return false;
    }
    return !path.starts_with('/') || path.starts_with("//anon") || path.starts_with("/dev/zero") ||
           path.starts_with("/anon_hugepage") || path.starts_with("/SYSV") ||
           path.starts_with("/memfd:");
}

std::optional<std::uint64_t> sample_record::user_register(unsigned int number) const
{
    if (number >= 64 || (register_mask >> number & 1) == 0) {
        return std::nullopt;
    }
    return registers[bits_among(register_mask, (std::uint64_t{1} << number) - 1)];
}

std::uint64_t record::time(const perf_event_attr& attr) const
{
    const std::uint64_t has = attr.sample_type;
    if ((has & PERF_SAMPLE_TIME) == 0) {
        return 0;
    }
    if (header.type == PERF_RECORD_SAMPLE) {
        return word_from_start(
            body, bits_among(has, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID));
    }
    const std::size_t after = bits_among(has, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                                  PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    return attr.sample_id_all != 0 ? word_from_end(body, after) : 0;
}

std::optional<std::uint64_t> record::event_id(const perf_event_attr& attr) const
{
    const std::uint64_t has = attr.sample_type;
    const bool is_sample = header.type == PERF_RECORD_SAMPLE;
    if ((has & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) == 0 ||
        (!is_sample && attr.sample_id_all == 0)) {
        return std::nullopt;
    }
    // An identifier is the outermost field.
    const std::uint64_t outside = (has & PERF_SAMPLE_IDENTIFIER) != 0 ? 0 : has;
    return is_sample
               ? word_from_start(body, bits_among(outside, PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                                               PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR))
               : word_from_end(body, bits_among(outside, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
}

sample_record record::as_sample(const perf_event_attr& attr) const
{
    const std::uint64_t has = attr.sample_type;
    words rest = body;
    const auto field = [&](std::uint64_t bit, std::uint64_t otherwise) {
        return (has & bit) != 0 ? take_word(rest) : otherwise;
    };

    sample_record taken;
    taken.mode = header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    field(PERF_SAMPLE_IDENTIFIER, 0);
    taken.ip = field(PERF_SAMPLE_IP, 0);
    taken.task = std::bit_cast<task_id>(field(PERF_SAMPLE_TID, UINT64_MAX));
    taken.time = field(PERF_SAMPLE_TIME, 0);
    take_words(rest, bits_among(has, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID));
    taken.cpu = std::bit_cast<std::array<int, 2>>(field(PERF_SAMPLE_CPU, UINT64_MAX))[0];
    taken.period = field(PERF_SAMPLE_PERIOD, attr.freq != 0 ? 1 : attr.sample_period);
    if ((has & PERF_SAMPLE_READ) != 0) {
        skip_counts(rest, attr.read_format);
    }
    taken.chain = take_words(rest, field(PERF_SAMPLE_CALLCHAIN, 0));
    if ((has & PERF_SAMPLE_REGS_USER) != 0) {
        take_user_state(rest, attr, taken);
    }
    return taken;
}

mapping_record record::as_mapping() const
{
    field_reader fields = fields_in(body);
    mapping_record mapped{fields.next<task_id>(), fields.word(), fields.word(), fields.word()};
    mapped.is_kernel = (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;

    if (header.type == PERF_RECORD_MMAP2) {
        if ((header.misc & misc_build_id) != 0) {
            const auto size = static_cast<unsigned char>(fields.take(4)[0]);
            mapped.file.build_id = fields.take(longest_build_id).substr(0, size);
        } else {
            const std::uint32_t major_number = fields.half();
            mapped.file.device = makedev(major_number, fields.half());
            mapped.file.inode = fields.word();
            mapped.file.generation = fields.word();
        }
        fields.word(); // the protection and the flags
    }
    mapped.file.path = fields.last_text();
    return mapped;
}

name_record record::as_name() const
{
    field_reader fields = fields_in(body);
    return {fields.next<task_id>(), fields.last_text(),
            (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0};
}

task_record record::as_task() const
{
    const auto [process, parent, thread, parent_thread] =
        fields_in(body).next<std::array<pid_t, 4>>();
    return {{process, thread}, {parent, parent_thread}, header.type == PERF_RECORD_EXIT};
}

std::uint64_t record::as_loss() const
{
    return word_from_start(body, header.type == PERF_RECORD_LOST ? 1 : 0);
}

} // namespace chainpmu::cli::perf_data
