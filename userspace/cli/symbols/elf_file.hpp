// SPDX-License-Identifier: MIT
// A program or a library, held open so that it can be read after its name has gone.
#pragma once

#include "support/descriptor.hpp"

#include <gelf.h>
#include <sys/stat.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace chainpmu::cli::symbols {

// Of code.
struct segment {
    std::uint64_t offset;
    std::uint64_t size;
    std::uint64_t address;
};

// The address that symbols and DWARF give to the code at an offset in the file.
std::optional<std::uint64_t> address_at(const std::vector<segment>& segments, std::uint64_t offset);

struct address_range {
    std::uint64_t start;
    std::uint64_t end;
};

// Not open unless it is a regular file. A pipe or a device is never opened.
descriptor open_regular_file(const std::string& path);

class elf_file {
public:
    struct section {
        std::string_view name;
        GElf_Shdr header;
        Elf_Scn* handle;
    };

    // Each gives null unless there is such a file, and it is ELF.
    static std::shared_ptr<elf_file> open(const std::string& path);
    static std::shared_ptr<elf_file> own_vdso();
    // In memory, where nobody can overwrite it.
    [[nodiscard]] std::shared_ptr<elf_file> copy() const;

    elf_file(descriptor file, std::string path);

    // The name under which it was opened.
    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] const descriptor& file() const noexcept { return file_; }
    // It reads and does not map, so a file that shrinks raises no signal.
    [[nodiscard]] Elf* elf() const noexcept { return elf_.get(); }
    // As they were at opening.
    [[nodiscard]] const struct ::stat& facts() const noexcept { return facts_; }
    // False once the file has been written to, as cp does. It then has other code.
    [[nodiscard]] bool is_unchanged() const;

    // As bytes, or empty.
    [[nodiscard]] const std::string& build_id() const noexcept { return build_id_; }
    // EM_AARCH64 and the like.
    [[nodiscard]] int machine() const noexcept { return machine_; }
    // Empty in a file that has only debug information.
    [[nodiscard]] const std::vector<segment>& segments() const noexcept { return segments_; }

    [[nodiscard]] std::vector<section> sections() const;
    [[nodiscard]] std::optional<section> section_named(std::string_view name) const;
    // Empty if the file lacks it.
    [[nodiscard]] static std::string_view content_of(const section& wanted);

private:
    descriptor file_;
    std::string path_;
    struct ::stat facts_{};
    std::unique_ptr<Elf, int (*)(Elf*)> elf_;
    std::string build_id_;
    int machine_ = EM_NONE;
    std::vector<segment> segments_;
};

// ".build-id/ab/cdef", to which a folder of debug files adds ".debug".
std::string build_id_path(std::string_view build_id);

} // namespace chainpmu::cli::symbols
