// SPDX-License-Identifier: MIT
#include "function_ranges.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace chainpmu::cli::symbols {
namespace {

// Of a pointer in that encoding. 0 for the sizes that vary, which no compiler uses here.
std::size_t encoded_size(unsigned int encoding, std::size_t word_size)
{
    switch (encoding & 0x07) {
    case DW_EH_PE_absptr:
        return word_size;
    case DW_EH_PE_udata4:
        return 4;
    case DW_EH_PE_udata8:
        return 8;
    default:
        return 0;
    }
}

std::uint64_t decoded(const std::uint8_t* bytes, std::size_t size, bool is_signed)
{
    std::uint64_t value = 0;
    std::memcpy(&value, bytes, size);
    return size == 4 && is_signed ? static_cast<std::uint64_t>(static_cast<std::int32_t>(value))
                                  : value;
}

// How a CIE's entries encode their addresses. Each letter after the "z" has its data in turn.
unsigned int address_encoding(const Dwarf_CIE& common, std::size_t word_size)
{
    std::size_t place = 0;
    for (const char letter : std::string_view(common.augmentation)) {
        if (place >= common.augmentation_data_size) {
            break;
        }
        const unsigned int encoding = common.augmentation_data[place];
        if (letter == 'R') {
            return encoding;
        }
        place += letter == 'L' ? 1 : letter == 'P' ? 1 + encoded_size(encoding, word_size) : 0;
    }
    return DW_EH_PE_absptr;
}

} // namespace

std::vector<address_range> function_ranges(const elf_file& binary)
{
    const std::optional<elf_file::section> section = binary.section_named(".eh_frame");
    if (!section || elf_file::content_of(*section).empty()) {
        return {};
    }
    Elf_Data* data = elf_rawdata(section->handle, nullptr);
    const auto* ident = reinterpret_cast<const unsigned char*>(elf_getident(binary.elf(), nullptr));
    const std::size_t word_size = ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;

    std::vector<address_range> ranges;
    std::map<Dwarf_Off, unsigned int> encodings;
    Dwarf_CFI_Entry entry{};
    for (Dwarf_Off offset = 0, next = 0;
         dwarf_next_cfi(ident, data, true, offset, &next, &entry) == 0; offset = next) {
        if (dwarf_cfi_cie_p(&entry)) {
            encodings[offset] = address_encoding(entry.cie, word_size);
            continue;
        }
        const unsigned int encoding = encodings[entry.fde.CIE_pointer];
        const std::size_t size = encoded_size(encoding, word_size);
        if (size == 0 || entry.fde.start + 2 * size > entry.fde.end) {
            continue;
        }
        std::uint64_t start = decoded(entry.fde.start, size, (encoding & DW_EH_PE_signed) != 0);
        if ((encoding & 0x70) == DW_EH_PE_pcrel) {
            start += section->header.sh_addr +
                     static_cast<std::uint64_t>(entry.fde.start -
                                                static_cast<const std::uint8_t*>(data->d_buf));
        }
        ranges.push_back({start, start + decoded(entry.fde.start + size, size, false)});
    }
    std::sort(ranges.begin(), ranges.end(),
              [](const auto& one, const auto& other) { return one.start < other.start; });
    return ranges;
}

} // namespace chainpmu::cli::symbols
