// SPDX-License-Identifier: MIT
// Turns the kernel's records into a recording as they come: it identifies each file and unwinds
// each stack, so that no copy of a stack is kept.
#pragma once

#include "file_keeper.hpp"
#include "perf_data/writer.hpp"
#include "stacks/unwinder.hpp"

namespace chainpmu::cli::recorder {

// Decides whether samples should come with a copy of the stack, which costs the program time. They
// do at first, and stop once many in a row could have done without.
class copy_policy {
public:
    void add_sample(bool needs_copy);
    // Code that has not been seen yet may need them.
    void add_code() { unneeded_ = 0; }
    [[nodiscard]] bool wants_copies() const noexcept { return unneeded_ < patience_; }

private:
    std::uint64_t unneeded_ = 0;
    std::uint64_t patience_ = 100;
};

class transcriber {
public:
    // `file` is an empty one, which must stay open.
    transcriber(int file, const perf_event_attr& written, stacks::register_numbers registers);

    // Records the names and mappings of a process that is running already.
    void adopt(pid_t process);
    void add_kernel();
    // In order of time. `attr` is that of the event that it came from.
    void add(const perf_data::record& next, const perf_event_attr& attr);
    // The kernel's own total of lost samples, of which the last are in no record.
    void add_last_losses(std::uint64_t total);

    [[nodiscard]] bool wants_copies();
    [[nodiscard]] perf_data::writer& output() noexcept { return output_; }
    [[nodiscard]] const file_keeper& files() const noexcept { return files_; }
    [[nodiscard]] const stacks::ending_tally& endings() const noexcept { return endings_; }

private:
    void add_sample(perf_data::sample_record taken);
    void add_mapping(perf_data::mapping_record mapped, std::optional<std::chrono::nanoseconds> age);
    void add_change(const auto& change);
    void start_afresh();

    perf_data::writer output_;
    stacks::unwinder unwinder_;
    file_keeper files_;
    stacks::tasks tasks_;
    copy_policy policy_;
    bool was_copying_ = true;
    stacks::ending_tally endings_;
    // Of the latest record. It never goes back.
    std::uint64_t time_ = 0;
    std::uint64_t lost_samples_ = 0;
    std::vector<std::uint64_t> chain_;
};

} // namespace chainpmu::cli::recorder
