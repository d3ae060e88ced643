// SPDX-License-Identifier: MIT
// Finds the files that a recording names. It gives a file only if it is the very one that ran.
#pragma once

#include "perf_data/reader.hpp"
#include "symbols/elf_file.hpp"

namespace chainpmu::cli::profiles {

struct code_source {
    // It has the code. Null if it was not found.
    std::shared_ptr<symbols::elf_file> binary{};
    // It has more symbols. Null if there is none, or it is installed where libdw looks.
    std::shared_ptr<symbols::elf_file> debug{};
};

// What the recorder opened while the processes were there.
struct held_files {
    std::map<perf_data::file_id, code_source> code{};
    // Opens a process's /tmp/perf-PID.map.
    std::function<descriptor(pid_t)> open_generated{};
};

// What the recorder puts in the `generation` of a file without a build ID, so that a file that has
// been overwritten is another one. It is wider than the kernel's.
std::uint64_t version_of(const struct ::stat& file);

// Not open if it belongs to neither `owner` nor root, or was last written before `since`.
descriptor open_generated_map(int folder, const std::string& name, uid_t owner, std::time_t since);

class file_finder {
public:
    // With `held`, nothing else is looked at. `folder` is the user's, or empty.
    file_finder(const perf_data::reader& recording, const held_files* held, std::string folder);

    // Whether this is the machine, and the boot, that the recording is from.
    [[nodiscard]] bool is_same_boot() const noexcept { return is_same_boot_; }
    // perf's mappings have only an inode, and it lists the build IDs by path.
    [[nodiscard]] perf_data::file_id with_build_id(perf_data::file_id id) const;

    const code_source& find(const perf_data::file_id& id);
    [[nodiscard]] descriptor open_generated(pid_t process) const;

private:
    [[nodiscard]] bool is_the_file(const symbols::elf_file& found,
                                   const perf_data::file_id& id) const;
    void consider(const std::shared_ptr<symbols::elf_file>& found, const perf_data::file_id& id,
                  code_source& best) const;
    const std::multimap<std::string, std::string>& folder_index();

    const perf_data::reader& recording_;
    const held_files* held_;
    std::string folder_;
    bool is_same_boot_;
    std::map<perf_data::file_id, code_source> found_;
    // The paths of the folder's ELF files, by build ID.
    std::optional<std::multimap<std::string, std::string>> folder_index_;
};

} // namespace chainpmu::cli::profiles
