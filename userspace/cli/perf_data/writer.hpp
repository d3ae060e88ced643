// SPDX-License-Identifier: MIT
// Writes a perf.data of one event as its records come, so that it takes no memory.
#pragma once

#include "description.hpp"
#include "fields.hpp"
#include "support/error.hpp"

namespace chainpmu::cli::perf_data {

struct write_error : error {
    using error::error;
};

// `sampled`, with the fields that a writer's records have.
perf_event_attr as_written(perf_event_attr sampled);

// Records must be added in order of time. What writes them may throw write_error.
class writer {
public:
    // `file` is an empty one, which must stay open. `attr` is from as_written().
    writer(int file, const perf_event_attr& attr);

    // Its registers and its stack are left out.
    void add(const sample_record& taken);
    void add(const mapping_record& mapped, std::uint64_t time);
    void add(const name_record& named, std::uint64_t time);
    void add(const task_record& changed, std::uint64_t time);
    void add_loss(std::uint64_t records, std::uint64_t time);
    void add_throttling(std::uint64_t time);

    // Writes what has been added, if that is enough to be worth a system call.
    void flush_if_full();
    // After the last record. A later call replaces the description.
    void finish(const description& about);

private:
    void add_record(std::uint32_t type, int misc, field_writer& body, task_id task,
                    std::uint64_t time);
    void flush();
    void write_at(std::uint64_t offset, std::string_view bytes) const;

    int file_;
    file_header header_;
    field_writer waiting_;
    std::uint64_t written_ = 0;
};

} // namespace chainpmu::cli::perf_data
