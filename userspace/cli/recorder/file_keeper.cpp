// SPDX-License-Identifier: MIT
#include "file_keeper.hpp"

#include "procfs.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

namespace chainpmu::cli::recorder {
namespace {

using symbols::elf_file;
using maybe_age = std::optional<std::chrono::nanoseconds>;

bool was_written_within(const struct ::stat& file, std::chrono::nanoseconds age)
{
    const auto written =
        std::chrono::seconds(file.st_mtim.tv_sec) + std::chrono::nanoseconds(file.st_mtim.tv_nsec);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    // On a board without a clock, old files are from the future.
    return written > now - age && written <= now;
}

// A file system gives a new file the inode of a deleted one, with another generation.
bool has_generation(const elf_file& found, std::uint64_t generation)
{
    long own = 0;
    return generation == 0 || ioctl(found.file().number(), FS_IOC_GETVERSION, &own) != 0 ||
           static_cast<std::uint32_t>(own) == generation;
}

// Overlays and btrfs give stat() another device than a mapping has. So through the process's own
// links, which cannot lead to another root's file, the inode is enough.
bool is_mapped_file(const elf_file& found, const perf_data::file_id& id, maybe_age age)
{
    if (!id.build_id.empty()) {
        return found.build_id() == id.build_id;
    }
    const struct ::stat& facts = found.facts();
    return facts.st_ino == id.inode &&
           (facts.st_dev == id.device || found.path().starts_with("/proc/")) &&
           has_generation(found, id.generation) && !(age && was_written_within(facts, *age));
}

std::shared_ptr<elf_file> open_mapped(const perf_data::mapping_record& mapped,
                                      const perf_data::file_id& id, maybe_age age)
{
    if (id.path == "[vdso]") {
        // A 32-bit process has another.
        return mapped.start > UINT32_MAX ? elf_file::own_vdso() : nullptr;
    }
    const std::string process = proc_folder(mapped.task.process);
    const std::string range =
        hex(mapped.start).substr(2) + '-' + hex(mapped.start + mapped.length).substr(2);
    // The two in the middle also lead to a deleted file, and one of them takes root's rights.
    const std::vector paths{process + "/root" + id.path, process + "/exe",
                            process + "/map_files/" + range, id.path};
    for (const std::string& path : paths) {
        std::shared_ptr<elf_file> found = elf_file::open(path);
        if (found && is_mapped_file(*found, id, age)) {
            // A debug file is looked for beside this path, when the process may have gone.
            const bool is_ours_too = path != id.path && is_one_file(path, id.path);
            std::shared_ptr<elf_file> plain = is_ours_too ? elf_file::open(id.path) : nullptr;
            return plain && is_mapped_file(*plain, id, age) ? plain : found;
        }
    }
    return nullptr;
}

// A container's own, which libdw would not find.
std::shared_ptr<elf_file> debug_file_in_root(pid_t process, const elf_file& binary)
{
    const std::string path =
        "/usr/lib/debug/" + symbols::build_id_path(binary.build_id()) + ".debug";
    std::shared_ptr<elf_file> found = access(path.c_str(), R_OK) == 0
                                          ? nullptr
                                          : elf_file::open(proc_folder(process) + "/root" + path);
    return found && !found->build_id().empty() && found->build_id() == binary.build_id() ? found
                                                                                         : nullptr;
}

perf_data::file_id id_by_inode(const std::string& path, const struct ::stat& file)
{
    return {path, "", file.st_dev, file.st_ino, profiles::version_of(file)};
}

// The linker leaves the symbols out of a build ID, so two programs can share one and not their
// names.
bool have_one_set_of_names(const elf_file& one, const elf_file& other)
{
    const auto names_in = [](const elf_file& file) {
        const std::optional<elf_file::section> names = file.section_named(".strtab");
        return names ? elf_file::content_of(*names) : "";
    };
    return one.is_unchanged() && names_in(one) == names_in(other);
}

} // namespace

file_keeper::kept_file& file_keeper::keep(const perf_data::file_id& id,
                                          profiles::code_source source)
{
    kept_file& kept = files_[id];
    if (!kept.source.binary) {
        kept.source = std::move(source);
    }
    if (!kept.file) {
        kept.file = std::make_shared<stacks::code_file>(id, [&kept] { return kept.source.binary; });
    }
    return kept;
}

perf_data::file_id file_keeper::id_to_record(const std::string& path, const elf_file& found) const
{
    const perf_data::file_id by_build{path, found.build_id()};
    const perf_data::file_id by_inode = id_by_inode(path, found.facts());
    const auto known = files_.find(by_build);
    const bool is_taken = known != files_.end() && known->second.source.binary &&
                          known->second.origin != by_inode &&
                          !have_one_set_of_names(*known->second.source.binary, found);
    return is_taken || found.build_id().empty() ||
                   found.build_id().size() > perf_data::longest_build_id
               ? by_inode
               : by_build;
}

// cp overwrites a program in place as soon as it has exited. A package manager renames.
void file_keeper::protect(kept_file& kept)
{
    constexpr std::size_t largest_copy = std::size_t{8} << 20;
    constexpr std::size_t all_copies = std::size_t{32} << 20;
    const std::string& path = kept.file->id().path;
    const auto size = static_cast<std::size_t>(kept.source.binary->facts().st_size);
    const bool is_packaged = path.starts_with("/usr/") || path.starts_with("/lib/") ||
                             path.starts_with("/bin/") || !path.starts_with('/');
    if (is_packaged || kept.copied_bytes > 0 || size > largest_copy ||
        copied_bytes_ + size > all_copies) {
        return;
    }
    if (std::shared_ptr<elf_file> copy = kept.source.binary->copy()) {
        kept.source.binary = std::move(copy);
        kept.copied_bytes = size;
        copied_bytes_ += size;
    }
}

std::shared_ptr<stacks::code_file> file_keeper::open(const perf_data::mapping_record& mapped,
                                                     maybe_age age)
{
    perf_data::file_id id = mapped.file;
    if (constexpr std::string_view mark = " (deleted)"; id.path.ends_with(mark)) {
        id.path.resize(id.path.size() - mark.size());
    }
    if (id.is_anonymous()) {
        expect_map(mapped.task.process);
        return keep({id.path}, {}).file;
    }
    // Most mappings are of a few libraries, which need not be opened again.
    struct ::stat facts{};
    if (const auto known = files_.find(id);
        known != files_.end() &&
        ::stat((proc_folder(mapped.task.process) + "/root" + id.path).c_str(), &facts) == 0 &&
        known->second.origin == id_by_inode(id.path, facts)) {
        return known->second.file;
    }

    const std::shared_ptr<elf_file> found = open_mapped(mapped, id, age);
    if (!found) {
        return keep(id, {}).file;
    }
    kept_file& kept = keep(id_to_record(id.path, *found),
                           {found, debug_file_in_root(mapped.task.process, *found)});
    kept.origin = id_by_inode(id.path, found->facts());
    if (age) {
        protect(kept);
    }
    return kept.file;
}

// All the processes of a container share one descriptor.
int file_keeper::hold_folder(const std::string& path)
{
    descriptor folder(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    struct ::stat facts{};
    if (!folder.is_open() || fstat(folder.number(), &facts) != 0) {
        return -1;
    }
    return folders_.try_emplace({facts.st_dev, facts.st_ino}, std::move(folder))
        .first->second.number();
}

void file_keeper::expect_map(pid_t process)
{
    if (map_places_.contains(process)) {
        return;
    }
    const std::string folder = proc_folder(process) + "/root/tmp";
    // Neither clock is exact to a second.
    constexpr std::time_t leeway = 2;
    map_places_.emplace(
        process, map_place{is_one_file(folder, "/tmp") ? -1 : hold_folder(folder),
                           status_number(process, "NSpid").value_or(process),
                           static_cast<uid_t>(status_number(process, "Uid").value_or(geteuid())),
                           start_of(process).value_or(start_) - leeway});
}

void file_keeper::add_child(pid_t parent, pid_t child)
{
    if (parent != child && map_places_.contains(parent)) {
        map_places_.erase(child);
        expect_map(child);
    }
}

descriptor file_keeper::open_map(pid_t process) const
{
    const auto found = map_places_.find(process);
    if (found == map_places_.end()) {
        return descriptor();
    }
    const auto& [folder, id, owner, since] = found->second;
    const std::string name = "perf-" + std::to_string(id) + ".map";
    return profiles::open_generated_map(folder, folder >= 0 ? name : "/tmp/" + name, owner, since);
}

void file_keeper::tidy()
{
    if (files_.size() < tidy_at_) {
        return;
    }
    std::erase_if(files_, [this](const auto& each) {
        const kept_file& kept = each.second;
        const bool is_unused = kept.file.use_count() == 1 && !kept.file->is_sampled;
        copied_bytes_ -= is_unused ? kept.copied_bytes : 0;
        return is_unused;
    });
    tidy_at_ = files_.size() + 256;
}

profiles::held_files file_keeper::held() const
{
    profiles::held_files files{{}, [this](pid_t process) { return open_map(process); }};
    for (const auto& [id, kept] : files_) {
        files.code[id] = kept.source;
    }
    return files;
}

} // namespace chainpmu::cli::recorder
