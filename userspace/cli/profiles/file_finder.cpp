// SPDX-License-Identifier: MIT
#include "file_finder.hpp"

#include <fcntl.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include <cstdlib>
#include <filesystem>

namespace chainpmu::cli::profiles {
namespace {

using symbols::elf_file;

std::time_t boot_time()
{
    struct sysinfo system{};
    sysinfo(&system);
    return std::time(nullptr) - system.uptime;
}

bool is_this_host(const std::string& name)
{
    utsname own{};
    return name.empty() || (uname(&own) == 0 && name == own.nodename);
}

// An old perf pads each to 20 bytes.
std::string_view unpadded(std::string_view build_id)
{
    return build_id.substr(0, build_id.find_last_not_of('\0') + 1);
}

int richness_of(const std::shared_ptr<elf_file>& file)
{
    return !file                                ? 0
           : file->section_named(".debug_info") ? 2
           : file->section_named(".symtab")     ? 1
                                                : 0;
}

} // namespace

std::uint64_t version_of(const struct ::stat& file)
{
    const auto seconds = static_cast<std::uint64_t>(file.st_mtim.tv_sec) + 1;
    return seconds << 32 | static_cast<std::uint64_t>(file.st_mtim.tv_nsec);
}

descriptor open_generated_map(int folder, const std::string& name, uid_t owner, std::time_t since)
{
    // Anybody can put a file of that name in /tmp, and an earlier process may have left one.
    descriptor map(
        openat(folder, name.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY));
    struct ::stat facts{};
    const bool is_trusted = map.is_open() && fstat(map.number(), &facts) == 0 &&
                            S_ISREG(facts.st_mode) &&
                            (facts.st_uid == owner || facts.st_uid == 0) && facts.st_mtime >= since;
    return is_trusted ? std::move(map) : descriptor();
}

file_finder::file_finder(const perf_data::reader& recording, const held_files* held,
                         std::string folder)
    : recording_(recording), held_(held), folder_(std::move(folder)),
      is_same_boot_(held != nullptr ||
                    (!recording.about().host.empty() && is_this_host(recording.about().host) &&
                     recording.modified() >= boot_time()))
{
}

perf_data::file_id file_finder::with_build_id(perf_data::file_id id) const
{
    const perf_data::description& about = recording_.about();
    if (id.build_id.empty() && !about.ours && about.build_ids.count(id.path) == 1) {
        id.build_id = about.build_ids.find(id.path)->second;
    }
    return id;
}

bool file_finder::is_the_file(const elf_file& found, const perf_data::file_id& id) const
{
    if (!id.build_id.empty()) {
        return !found.build_id().empty() && unpadded(found.build_id()) == unpadded(id.build_id);
    }
    const struct ::stat& facts = found.facts();
    const bool is_unchanged = id.generation > UINT32_MAX ? id.generation == version_of(facts)
                                                         : facts.st_mtime <= recording_.modified();
    return facts.st_ino == id.inode && facts.st_dev == id.device && is_unchanged &&
           is_this_host(recording_.about().host);
}

void file_finder::consider(const std::shared_ptr<elf_file>& found, const perf_data::file_id& id,
                           code_source& best) const
{
    if (!found || !is_the_file(*found, id)) {
        return;
    }
    if (!best.binary && !found->segments().empty()) {
        best.binary = found;
    }
    if (richness_of(found) > std::max(richness_of(best.binary), richness_of(best.debug))) {
        best.debug = found;
    }
}

const std::multimap<std::string, std::string>& file_finder::folder_index()
{
    namespace fs = std::filesystem;
    if (!folder_index_) {
        folder_index_.emplace();
        std::error_code failure;
        for (fs::recursive_directory_iterator
                 each(folder_, fs::directory_options::skip_permission_denied, failure),
             end;
             !failure && each != end; each.increment(failure)) {
            if (const std::shared_ptr<elf_file> found = elf_file::open(each->path())) {
                folder_index_->emplace(unpadded(found->build_id()), found->path());
            }
        }
    }
    return *folder_index_;
}

const code_source& file_finder::find(const perf_data::file_id& id)
{
    const auto [entry, is_new] = found_.try_emplace(id);
    code_source& best = entry->second;
    if (!is_new || id.is_anonymous()) {
        return best;
    }
    if (held_ != nullptr) {
        const auto held = held_->code.find(id);
        best = held != held_->code.end() ? held->second : code_source{};
        return best;
    }

    consider(id.path == "[vdso]" ? elf_file::own_vdso() : elf_file::open(id.path), id, best);
    if (id.build_id.empty()) {
        return best;
    }
    const std::string by_id = symbols::build_id_path(id.build_id);
    if (!folder_.empty()) {
        // A whole root file system is slow to search.
        consider(elf_file::open(folder_ + id.path), id, best);
        consider(elf_file::open(folder_ + "/usr/lib/debug/" + by_id + ".debug"), id, best);
    }
    if (!folder_.empty() && !best.debug && richness_of(best.binary) < 2) {
        const auto [first, last] = folder_index().equal_range(std::string(unpadded(id.build_id)));
        for (auto each = first; each != last; ++each) {
            consider(elf_file::open(each->second), id, best);
        }
    }
    if (const char* home = std::getenv("HOME"); home != nullptr && !best.binary) {
        // perf's own copies.
        consider(elf_file::open(home + ("/.debug/" + by_id) + "/elf"), id, best);
    }
    if (!best.binary) {
        consider(elf_file::open("/usr/lib/debug/" + by_id + ".debug"), id, best);
    }
    return best;
}

descriptor file_finder::open_generated(pid_t process) const
{
    if (held_ != nullptr) {
        return held_->open_generated(process);
    }
    const std::string name = "/perf-" + std::to_string(process) + ".map";
    descriptor map = folder_.empty() ? descriptor() : symbols::open_regular_file(folder_ + name);
    return map.is_open() || !is_same_boot_
               ? std::move(map)
               : open_generated_map(AT_FDCWD, "/tmp" + name, geteuid(), 0);
}

} // namespace chainpmu::cli::profiles
