// SPDX-License-Identifier: MIT
// Opens each file that a process maps while the process is still there, and through its own root.
// Later the path may lead to another file, or to none.
#pragma once

#include "profiles/file_finder.hpp"
#include "stacks/tasks.hpp"

#include <chrono>

namespace chainpmu::cli::recorder {

class file_keeper {
public:
    // Returns the mapping's file, whose ID is the one to record. `age` is the time since it was
    // mapped, or empty if that was before the recording.
    std::shared_ptr<stacks::code_file> open(const perf_data::mapping_record& mapped,
                                            std::optional<std::chrono::nanoseconds> age);
    // A child has its parent's generated code, and a map of its own.
    void add_child(pid_t parent, pid_t child);

    // Closes the files that have no samples and are mapped nowhere, if there are many.
    void tidy();
    // It refers to this keeper.
    [[nodiscard]] profiles::held_files held() const;

private:
    struct kept_file {
        profiles::code_source source;
        std::shared_ptr<stacks::code_file> file;
        // By its inode, as it was last opened.
        perf_data::file_id origin{};
        std::size_t copied_bytes = 0;
    };

    // Where a process's perf-PID.map will be, and what it must be like.
    struct map_place {
        // A descriptor in folders_, or -1 for our own /tmp.
        int folder;
        std::uint64_t id_in_namespace;
        uid_t owner;
        std::time_t since;
    };

    kept_file& keep(const perf_data::file_id& id, profiles::code_source source);
    [[nodiscard]] perf_data::file_id id_to_record(const std::string& path,
                                                  const symbols::elf_file& found) const;
    void protect(kept_file& kept);
    int hold_folder(const std::string& path);
    void expect_map(pid_t process);
    [[nodiscard]] descriptor open_map(pid_t process) const;

    std::time_t start_ = std::time(nullptr);
    std::map<perf_data::file_id, kept_file> files_;
    std::size_t tidy_at_ = 256;
    std::size_t copied_bytes_ = 0;
    std::map<pid_t, map_place> map_places_;
    std::map<std::pair<dev_t, ino_t>, descriptor> folders_;
};

} // namespace chainpmu::cli::recorder
