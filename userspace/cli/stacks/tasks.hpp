// SPDX-License-Identifier: MIT
// The processes and threads at one moment of a recording: their names, and which file each process
// has at which address.
#pragma once

#include "call_frames.hpp"
#include "perf_data/records.hpp"

#include <deque>
#include <functional>
#include <map>

namespace chainpmu::cli::stacks {

// A file of code, or anonymous memory. All of its mappings share one.
class code_file {
public:
    using opener = std::function<std::shared_ptr<symbols::elf_file>()>;

    // `open` gives the binary, or null. `number` is for the owner's own tables.
    code_file(perf_data::file_id id, opener open, std::size_t number = 0)
        : id_(std::move(id)), open_(std::move(open)), number_(number)
    {
    }

    [[nodiscard]] const perf_data::file_id& id() const noexcept { return id_; }
    [[nodiscard]] std::size_t number() const noexcept { return number_; }
    [[nodiscard]] std::shared_ptr<symbols::elf_file> binary() const { return open_(); }
    // They are read at the first call.
    call_frames& frames() { return frames_ ? *frames_ : frames_.emplace(open_()); }

    // Some stack has been in it.
    bool is_sampled = false;

private:
    perf_data::file_id id_;
    opener open_;
    std::size_t number_;
    std::optional<call_frames> frames_;
};

struct mapping {
    std::uint64_t start;
    std::uint64_t end;
    // In the file. For anonymous memory it is `start`, so that an offset there is an address.
    std::uint64_t offset;
    std::shared_ptr<code_file> file;

    [[nodiscard]] std::uint64_t offset_of(std::uint64_t address) const
    {
        return address - start + offset;
    }
};

class address_space {
public:
    // It replaces what it overlaps.
    void map(mapping added);
    // Null if nothing is there.
    [[nodiscard]] const mapping* at(std::uint64_t address) const;
    [[nodiscard]] const std::vector<mapping>& mappings() const noexcept { return sorted_; }

private:
    std::vector<mapping> sorted_;
};

struct process {
    std::string name;
    address_space code{};
    // By ID. A thread stays for a while after its exit, since it is still sampled in the kernel.
    std::map<pid_t, std::string> threads{};
};

// Records must be added in order of time.
class tasks {
public:
    void add(const perf_data::name_record& named);
    void add(const perf_data::task_record& changed);
    void add(const perf_data::mapping_record& mapped, std::shared_ptr<code_file> file);

    [[nodiscard]] bool knows(pid_t id) const { return processes_.contains(id); }
    [[nodiscard]] const std::map<pid_t, process>& processes() const noexcept { return processes_; }
    // One with no mappings, if it is not known.
    [[nodiscard]] const process& process_of(pid_t id) const;

private:
    process& enter(perf_data::task_id task);

    std::map<pid_t, process> processes_;
    // Oldest first.
    std::deque<perf_data::task_id> exited_;
};

} // namespace chainpmu::cli::stacks
