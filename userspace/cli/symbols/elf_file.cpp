// SPDX-License-Identifier: MIT
#include "elf_file.hpp"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

#include <algorithm>

namespace chainpmu::cli::symbols {
namespace {

Elf* begin_reading(const descriptor& file)
{
    elf_version(EV_CURRENT);
    return file.is_open() ? elf_begin(file.number(), ELF_C_READ, nullptr) : nullptr;
}

std::shared_ptr<elf_file> if_elf(descriptor file, const std::string& path)
{
    auto opened = std::make_shared<elf_file>(std::move(file), path);
    return opened->machine() != EM_NONE ? opened : nullptr;
}

} // namespace

std::optional<std::uint64_t> address_at(const std::vector<segment>& segments, std::uint64_t offset)
{
    for (const segment& each : segments) {
        if (offset - each.offset < each.size) {
            return offset - each.offset + each.address;
        }
    }
    return std::nullopt;
}

descriptor open_regular_file(const std::string& path)
{
    const descriptor found(::open(path.c_str(), O_PATH | O_CLOEXEC));
    struct ::stat facts{};
    if (!found.is_open() || fstat(found.number(), &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return descriptor();
    }
    return descriptor(::open(("/proc/self/fd/" + std::to_string(found.number())).c_str(),
                             O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

std::string build_id_path(std::string_view build_id)
{
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const char each : build_id) {
        const auto byte = static_cast<unsigned char>(each);
        text += {digits[byte / 16], digits[byte % 16]};
        text += text.size() == 2 ? "/" : "";
    }
    return ".build-id/" + text;
}

std::shared_ptr<elf_file> elf_file::open(const std::string& path)
{
    return if_elf(open_regular_file(path), path);
}

std::shared_ptr<elf_file> elf_file::own_vdso()
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives it as a number
    const auto* image = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
    if (image == nullptr || image->e_ident[EI_CLASS] != ELFCLASS64) {
        return nullptr;
    }
    // The table of sections comes last.
    const std::size_t size = image->e_shoff + std::size_t{image->e_shnum} * image->e_shentsize;
    descriptor memory(memfd_create("vdso", MFD_CLOEXEC));
    const bool is_whole = write(memory.number(), image, size) == static_cast<ssize_t>(size);
    return is_whole ? if_elf(std::move(memory), "[vdso]") : nullptr;
}

std::shared_ptr<elf_file> elf_file::copy() const
{
    descriptor memory(memfd_create("code", MFD_CLOEXEC));
    off_t start = 0;
    const bool is_whole = sendfile(memory.number(), file_.number(), &start,
                                   static_cast<std::size_t>(facts_.st_size)) == facts_.st_size;
    return is_whole && is_unchanged() ? if_elf(std::move(memory), path_) : nullptr;
}

elf_file::elf_file(descriptor file, std::string path)
    : file_(std::move(file)), path_(std::move(path)), elf_(begin_reading(file_), elf_end)
{
    GElf_Ehdr header{};
    if (gelf_getehdr(elf(), &header) == nullptr || fstat(file_.number(), &facts_) != 0) {
        return;
    }
    machine_ = header.e_machine;

    const void* bytes = nullptr;
    if (const ssize_t size = dwelf_elf_gnu_build_id(elf(), &bytes); size > 0) {
        build_id_.assign(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
    }

    const std::optional<section> text = section_named(".text");
    const bool has_code = !text || text->header.sh_type != SHT_NOBITS;
    GElf_Phdr next{};
    for (int index = 0; has_code && gelf_getphdr(elf(), index, &next) != nullptr; ++index) {
        if (next.p_type == PT_LOAD && (next.p_flags & PF_X) != 0) {
            segments_.push_back({next.p_offset, next.p_filesz, next.p_vaddr});
        }
    }
}

bool elf_file::is_unchanged() const
{
    struct ::stat now{};
    return fstat(file_.number(), &now) == 0 && now.st_size == facts_.st_size &&
           now.st_mtim.tv_sec == facts_.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == facts_.st_mtim.tv_nsec;
}

std::vector<elf_file::section> elf_file::sections() const
{
    std::vector<section> all;
    std::size_t names = 0;
    elf_getshdrstrndx(elf(), &names);
    for (Elf_Scn* next = elf_nextscn(elf(), nullptr); next != nullptr;
         next = elf_nextscn(elf(), next)) {
        GElf_Shdr header{};
        const char* name = gelf_getshdr(next, &header) != nullptr
                               ? elf_strptr(elf(), names, header.sh_name)
                               : nullptr;
        if (name != nullptr) {
            all.push_back({name, header, next});
        }
    }
    return all;
}

std::optional<elf_file::section> elf_file::section_named(std::string_view name) const
{
    const std::vector<section> all = sections();
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const section& each) { return each.name == name; });
    return found != all.end() ? std::optional(*found) : std::nullopt;
}

std::string_view elf_file::content_of(const section& wanted)
{
    const Elf_Data* data = elf_rawdata(wanted.handle, nullptr);
    return data != nullptr && data->d_buf != nullptr
               ? std::string_view(static_cast<const char*>(data->d_buf), data->d_size)
               : "";
}

} // namespace chainpmu::cli::symbols
