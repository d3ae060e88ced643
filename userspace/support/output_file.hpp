// SPDX-License-Identifier: MIT
// The one way in which the library and the command write a file.
#pragma once

#include "descriptor.hpp"

#include <filesystem>
#include <string_view>

namespace chainpmu::inline support {

// What becomes of a file that is there already.
enum class old_file {
    // A new file with its owner and mode takes its place. A symbolic link is followed.
    replaced,
    // For a name that the user did not choose: whatever has it is renamed, and is never opened.
    set_aside,
    // It stays the same file, for whoever follows it with tail.
    overwritten,
    appended_to,
};

// The name under which a file is set aside.
std::filesystem::path name_set_aside(const std::filesystem::path& file);

// Whether both name one file, or would once it is written.
bool is_one_file(const std::filesystem::path& one, const std::filesystem::path& other);

// A file with no name, for reading and writing: on a disk if there is one for temporary files.
descriptor open_temporary_file();

// A file changes only in write(), and then wholly or not at all. A program is never changed.
// A pipe or a device is written directly.
class output_file {
public:
    // Throws if write() is bound to fail, so that a long run is not wasted.
    explicit output_file(std::filesystem::path name, old_file fate = old_file::replaced);

    // Each later call appends.
    void write(std::string_view content);

    // For content that is too large for memory, and that only its owner may read. The caller fills
    // the file of open_scratch(), which has no name, and keep() makes it the output.
    [[nodiscard]] descriptor open_scratch() const;
    void keep(const descriptor& scratch);

    [[nodiscard]] bool has_set_aside() const noexcept { return has_set_aside_; }

private:
    std::filesystem::path name_;
    old_file fate_;
    // Of a pipe or a device, or of a file that has had its first content.
    descriptor stream_;
    bool has_set_aside_ = false;
};

} // namespace chainpmu::inline support
