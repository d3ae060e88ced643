// SPDX-License-Identifier: MIT
#include "writer.hpp"

#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <bit>

namespace chainpmu::cli::perf_data {
namespace {

constexpr std::uint64_t attr_entry_size = written_attr_size + sizeof(file_section);

perf_event_header header_of(std::uint32_t type, int misc, std::size_t body_size)
{
    return {type, static_cast<std::uint16_t>(misc),
            static_cast<std::uint16_t>(sizeof(perf_event_header) + body_size)};
}

} // namespace

perf_event_attr as_written(perf_event_attr sampled)
{
    sampled.size = written_attr_size;
    sampled.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                          PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
    sampled.sample_regs_user = sampled.sample_stack_user = 0;
    // The kernel's limit on a chain does not apply.
    sampled.sample_max_stack = UINT16_MAX;
    sampled.sample_id_all = sampled.mmap = sampled.mmap2 = 1;
    sampled.comm = sampled.comm_exec = sampled.task = 1;
    return sampled;
}

writer::writer(int file, const perf_event_attr& attr)
    : file_(file), header_{file_magic,
                           sizeof(file_header),
                           attr_entry_size,
                           {sizeof(file_header), attr_entry_size},
                           {sizeof(file_header) + attr_entry_size, 0},
                           {},
                           {}}
{
    waiting_.put(header_).raw(written_part(attr)).put(file_section{});
    flush();
}

void writer::add(const sample_record& taken)
{
    const std::array<std::uint64_t, 6> fields{
        taken.ip,     std::bit_cast<std::uint64_t>(taken.task),
        taken.time,   std::bit_cast<std::uint64_t>(std::array{taken.cpu, 0}),
        taken.period, taken.chain.size()};
    waiting_.put(
        header_of(PERF_RECORD_SAMPLE, taken.mode, sizeof(fields) + taken.chain.size_bytes()));
    waiting_.put(fields).raw(
        {reinterpret_cast<const char*>(taken.chain.data()), taken.chain.size_bytes()});
}

void writer::add(const mapping_record& mapped, std::uint64_t time)
{
    const file_id& file = mapped.file;
    int misc = mapped.is_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
    field_writer body;
    body.put(mapped.task).word(mapped.start).word(mapped.length).word(mapped.offset);

    if (file.build_id.empty()) {
        body.half(major(file.device))
            .half(minor(file.device))
            .word(file.inode)
            .word(file.generation);
    } else {
        misc |= misc_build_id;
        std::string padded = file.build_id;
        padded.resize(longest_build_id);
        body.half(file.build_id.size()).raw(padded);
    }
    body.half(PROT_READ | PROT_EXEC).half(MAP_PRIVATE).last_text(file.path);
    add_record(PERF_RECORD_MMAP2, misc, body, mapped.task, time);
}

void writer::add(const name_record& named, std::uint64_t time)
{
    add_record(PERF_RECORD_COMM, named.is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0,
               field_writer().put(named.task).last_text(named.name), named.task, time);
}

void writer::add(const task_record& changed, std::uint64_t time)
{
    const std::array ids{changed.task.process, changed.parent.process, changed.task.thread,
                         changed.parent.thread};
    add_record(changed.is_exit ? PERF_RECORD_EXIT : PERF_RECORD_FORK, 0,
               field_writer().put(ids).word(time), changed.task, time);
}

void writer::add_loss(std::uint64_t records, std::uint64_t time)
{
    add_record(PERF_RECORD_LOST, 0, field_writer().word(0).word(records), {}, time);
}

void writer::add_throttling(std::uint64_t time)
{
    add_record(PERF_RECORD_THROTTLE, 0, field_writer().word(time).word(0).word(0), {}, time);
}

void writer::flush_if_full()
{
    if (waiting_.content().size() >= std::size_t{64} * 1024) {
        waiting_.put(header_of(finished_round, 0, 0));
        flush();
    }
}

void writer::finish(const description& about)
{
    flush();
    header_.data.size = written_ - header_.data.offset;

    const std::map<feature, std::string> sections = sections_of(about);
    std::uint64_t offset = written_ + sections.size() * sizeof(file_section);
    field_writer table;
    for (const auto& [which, content] : sections) {
        const auto bit = static_cast<unsigned int>(which);
        header_.features.at(bit / 64) |= std::uint64_t{1} << bit % 64;
        table.put(file_section{offset, content.size()});
        write_at(offset, content);
        offset += content.size();
    }
    write_at(written_, table.content());
    write_at(0, field_writer().put(header_).content());
}

void writer::add_record(std::uint32_t type, int misc, field_writer& body, task_id task,
                        std::uint64_t time)
{
    body.put(task).word(time).word(0);
    waiting_.put(header_of(type, misc, body.content().size())).raw(body.content());
}

void writer::flush()
{
    write_at(written_, waiting_.content());
    written_ += waiting_.content().size();
    waiting_.clear();
}

void writer::write_at(std::uint64_t offset, std::string_view bytes) const
{
    while (!bytes.empty()) {
        const ssize_t done = pwrite(file_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (done < 0) {
            const int code = errno;
            throw write_error(code, with_cause("cannot write the recording", code));
        }
        offset += static_cast<std::size_t>(done);
        bytes.remove_prefix(static_cast<std::size_t>(done));
    }
}

} // namespace chainpmu::cli::perf_data
