// SPDX-License-Identifier: MIT
#include "stubs.hpp"

#include <cstring>
#include <map>

namespace chainpmu::cli::symbols {
namespace {

// 0 past the end.
std::uint32_t four_bytes_at(std::string_view code, std::size_t place)
{
    std::uint32_t value = 0;
    if (place < code.size() && code.size() - place >= sizeof(value)) {
        std::memcpy(&value, code.data() + place, sizeof(value));
    }
    return value;
}

std::uint64_t sign_extended(std::uint64_t value, unsigned int bits)
{
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(value << (64 - bits)) >>
                                      (64 - bits));
}

// The slot of the global offset table that each entry jumps through, by the entry's address.
using slots_by_entry = std::map<std::uint64_t, std::uint64_t>;

// An entry is "[bti c;] adrp x16, PAGE; ldr x17, [x16, OFFSET]; ...".
slots_by_entry arm64_slots(std::string_view code, std::uint64_t start)
{
    constexpr std::uint32_t bti_c = 0xd503245f;
    slots_by_entry slots;
    for (std::size_t place = 0; place < code.size(); place += 4) {
        const std::uint32_t adrp = four_bytes_at(code, place);
        const std::uint32_t ldr = four_bytes_at(code, place + 4);
        if ((adrp & 0x9f00001f) == 0x90000010 && (ldr & 0xffc003ff) == 0xf9400211) {
            const std::uint64_t pages =
                sign_extended((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
            slots[start + place - (four_bytes_at(code, place - 4) == bti_c ? 4 : 0)] =
                (((start + place) >> 12) + pages) * 4096 + std::uint64_t{ldr >> 10 & 0xfff} * 8;
        }
    }
    return slots;
}

// An entry is "[endbr64;] [bnd] jmp *OFFSET(%rip); ...".
slots_by_entry x86_slots(std::string_view code, std::uint64_t start, std::size_t entry_size)
{
    slots_by_entry slots;
    for (std::size_t place = 0; place < code.size(); place += entry_size) {
        const std::size_t jump = code.substr(place, 8).find("\xff\x25");
        if (jump != std::string_view::npos) {
            slots[start + place] =
                start + place + jump + 6 + sign_extended(four_bytes_at(code, place + jump + 2), 32);
        }
    }
    return slots;
}

// What the loader puts in each slot. The entries' code is not filled in.
std::map<std::uint64_t, plt_entry> targets_by_slot(const elf_file& binary)
{
    std::map<std::uint64_t, plt_entry> targets;
    for (const auto& [name, header, handle] : binary.sections()) {
        Elf_Data* relocations = header.sh_type == SHT_RELA ? elf_getdata(handle, nullptr) : nullptr;
        Elf_Scn* table = elf_getscn(binary.elf(), header.sh_link);
        GElf_Shdr table_header{};
        GElf_Rela next{};
        for (int index = 0; gelf_getrela(relocations, index, &next) != nullptr; ++index) {
            const std::uint64_t type = GELF_R_TYPE(next.r_info);
            GElf_Sym symbol{};
            if (type == R_AARCH64_IRELATIVE || type == R_X86_64_IRELATIVE) {
                targets[next.r_offset].chooser = static_cast<std::uint64_t>(next.r_addend);
            } else if (GELF_R_SYM(next.r_info) != 0 &&
                       gelf_getshdr(table, &table_header) != nullptr &&
                       gelf_getsym(elf_getdata(table, nullptr),
                                   static_cast<int>(GELF_R_SYM(next.r_info)), &symbol) != nullptr) {
                const char* text = elf_strptr(binary.elf(), table_header.sh_link, symbol.st_name);
                targets[next.r_offset].symbol = text != nullptr ? text : "";
            }
        }
    }
    return targets;
}

} // namespace

bool is_plt(const elf_file::section& section)
{
    return section.name == ".plt" || section.name == ".iplt" || section.name.starts_with(".plt.");
}

std::vector<plt_entry> plt_entries(const elf_file& binary)
{
    const std::map<std::uint64_t, plt_entry> targets = targets_by_slot(binary);
    std::vector<plt_entry> entries;
    for (const elf_file::section& each : binary.sections()) {
        const std::string_view code = is_plt(each) ? elf_file::content_of(each) : "";
        const std::uint64_t start = each.header.sh_addr;
        slots_by_entry slots;
        if (binary.machine() == EM_AARCH64) {
            slots = arm64_slots(code, start);
        } else if (binary.machine() == EM_X86_64) {
            slots = x86_slots(code, start, each.header.sh_entsize == 16 ? 16 : 8);
        }

        for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
            if (const auto target = targets.find(slot->second); target != targets.end()) {
                const auto next = std::next(slot);
                entries.push_back(target->second);
                entries.back().code = {slot->first,
                                       next != slots.end() ? next->first : start + code.size()};
            }
        }
    }
    return entries;
}

std::optional<std::uint64_t> target_of_wrapper(const elf_file& binary, address_range function)
{
    const std::optional<elf_file::section> text = binary.section_named(".text");
    const std::string_view code = text ? elf_file::content_of(*text) : "";
    const std::uint64_t size = function.end - function.start;
    if (!text || size < 4 || size > 32 || function.end - text->header.sh_addr - 5 >= code.size()) {
        return std::nullopt;
    }

    const std::size_t end = function.end - text->header.sh_addr;
    const std::uint32_t last = four_bytes_at(code, end - 4);
    if (binary.machine() == EM_AARCH64 && last >> 26 == 0b000101) {
        return function.end - 4 + sign_extended(last, 26) * 4;
    }
    if (binary.machine() == EM_X86_64 && code[end - 5] == '\xe9') {
        return function.end + sign_extended(last, 32);
    }
    return std::nullopt;
}

} // namespace chainpmu::cli::symbols
