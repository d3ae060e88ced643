// SPDX-License-Identifier: MIT
#include "symbol_table.hpp"

#include "debug_info.hpp"
#include "demangle.hpp"
#include "function_ranges.hpp"
#include "support/text.hpp"

#include <boost/crc.hpp>
#include <elfutils/libdwfl.h>
#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <tuple>

namespace chainpmu::cli::symbols {
namespace {

GElf_Word checksum_of(const elf_file& file)
{
    boost::crc_32_type sum;
    std::vector<char> block(std::size_t{1} << 16);
    off_t offset = 0;
    for (ssize_t size = 0;
         (size = pread(file.file().number(), block.data(), block.size(), offset)) > 0;
         offset += size) {
        sum.process_bytes(block.data(), static_cast<std::size_t>(size));
    }
    return sum.checksum();
}

// libdw's own search would open whatever a user has put beside a program, even a pipe or a device.
int find_verified_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                             const char* file, const char* link, GElf_Word checksum, char** found)
{
    const int by_id =
        dwfl_build_id_find_debuginfo(module, data, name, base, file, link, checksum, found);
    // There is no checksum for a file that dwz has split off, which libdw finds by itself.
    if (by_id >= 0 || file == nullptr || link == nullptr || checksum == 0) {
        return by_id;
    }

    const std::string folder = std::filesystem::path(file).parent_path();
    for (const std::string& place : {folder, folder + "/.debug", "/usr/lib/debug" + folder}) {
        const std::string path = std::filesystem::path(place) / link;
        const std::shared_ptr<elf_file> debug = elf_file::open(path);
        if (debug && checksum_of(*debug) == checksum) {
            *found = strdup(path.c_str());
            return fcntl(debug->file().number(), F_DUPFD_CLOEXEC, 0);
        }
    }
    return -1;
}

Dwfl* begin_session()
{
    // With this variable set, libdw would tell a server what was profiled, and wait for it.
    unsetenv("DEBUGINFOD_URLS");
    static const Dwfl_Callbacks callbacks{dwfl_build_id_find_elf, find_verified_debug_file,
                                          dwfl_offline_section_address, nullptr};
    return dwfl_begin(&callbacks);
}

// Chooses among a function's aliases: "malloc" is plainer than "__libc_malloc".
bool is_plainer(std::string_view one, std::string_view other)
{
    const auto rank = [](std::string_view name) {
        return std::tuple(name.find_first_not_of('_'), std::min(name.find('@'), name.size()), name);
    };
    return rank(one) < rank(other);
}

// The first of some sorted things with a `start` that is past the address.
auto first_after(const auto& sorted, std::uint64_t address)
{
    return std::partition_point(sorted.begin(), sorted.end(),
                                [&](const auto& each) { return each.start <= address; });
}

// The end of the symbol's section, if it names code.
std::optional<std::uint64_t> end_of_code(const GElf_Sym& found, std::string_view name, Elf* elf,
                                         GElf_Word section)
{
    const int type = GELF_ST_TYPE(found.st_info);
    GElf_Shdr header{};
    // "$x" marks code for a disassembler.
    if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || name.empty() ||
        name.starts_with('$') || name.starts_with(".L") ||
        gelf_getshdr(elf_getscn(elf, section), &header) == nullptr ||
        (header.sh_flags & SHF_EXECINSTR) == 0 ||
        found.st_value - header.sh_addr >= header.sh_size) {
        return std::nullopt;
    }
    return header.sh_addr + header.sh_size;
}

} // namespace

symbol_table::symbol_table(std::shared_ptr<elf_file> binary, const std::shared_ptr<elf_file>& debug,
                           std::string title)
    : binary_(std::move(binary)), title_(std::move(title)), session_(begin_session(), dwfl_end)
{
    const elf_file& source = debug ? *debug : *binary_;
    // libdw closes it, if it succeeds.
    const int copy = fcntl(source.file().number(), F_DUPFD_CLOEXEC, 0);
    Dwfl_Module* module = copy < 0 ? nullptr
                                   : dwfl_report_elf(session_.get(), title_.c_str(),
                                                     source.path().c_str(), copy, 0, true);
    if (module == nullptr) {
        close(copy);
        return;
    }
    dwfl_report_end(session_.get(), nullptr, nullptr);

    read_symbols(module);
    end_sizeless_symbols();
    if (title_ == "[vdso]" && binary_) {
        name_wrapped_functions();
    }
    if (Dwarf* dwarf = dwfl_module_getdwarf(module, &dwarf_bias_)) {
        debug_info_ = std::make_unique<debug_info>(dwarf);
        detail_ = detail_level::lines;
    }
    for (const elf_file::section& each : source.sections()) {
        if (is_plt(each)) {
            plt_sections_.push_back(
                {each.header.sh_addr, each.header.sh_addr + each.header.sh_size});
        }
    }
}

symbol_table::~symbol_table() = default;

void symbol_table::read_symbols(Dwfl_Module* module)
{
    detail_ = detail_level::exported_symbols;
    std::vector<symbol> all;
    for (int index = dwfl_module_getsymtab(module) - 1; index > 0; --index) {
        GElf_Sym found{};
        GElf_Addr start = 0;
        GElf_Word section = 0;
        Elf* elf = nullptr;
        const char* name =
            dwfl_module_getsym_info(module, index, &found, &start, &section, &elf, nullptr);
        const std::optional<std::uint64_t> limit =
            name != nullptr ? end_of_code(found, name, elf, section) : std::nullopt;
        if (limit) {
            all.push_back({start, found.st_size != 0 ? start + found.st_size : *limit, name,
                           found.st_size != 0});
            detail_ =
                GELF_ST_BIND(found.st_info) == STB_LOCAL ? detail_level::all_symbols : detail_;
        }
    }

    std::sort(all.begin(), all.end(), [](const symbol& one, const symbol& other) {
        if (one.start != other.start || one.has_size != other.has_size) {
            return std::pair(one.start, other.has_size) < std::pair(other.start, one.has_size);
        }
        return is_plainer(one.name, other.name);
    });
    for (const symbol& each : all) {
        // An alias, or a label or second entry inside a function.
        const bool is_inside =
            !symbols_.empty() && (each.start == symbols_.back().start ||
                                  (symbols_.back().has_size && each.start < symbols_.back().end));
        if (!is_inside) {
            symbols_.push_back(each);
        }
    }
}

// Assembly often gives no size. Its name must not reach the stripped functions that follow it.
void symbol_table::end_sizeless_symbols()
{
    for (auto each = symbols_.begin(); each != symbols_.end(); ++each) {
        if (each->has_size) {
            continue;
        }
        if (std::next(each) != symbols_.end()) {
            each->end = std::min(each->end, std::next(each)->start);
        }
        const auto next = first_after(ranges(), each->start);
        if (next != ranges().end()) {
            each->end = std::min(each->end, next->start);
        }
        if (next != ranges().begin() && std::prev(next)->end > each->start) {
            each->end = std::min(each->end, std::prev(next)->end);
        }
    }
}

// The vDSO is stripped, and some of its exported functions only jump to the one that does the work.
void symbol_table::name_wrapped_functions()
{
    for (const symbol& wrapper : std::vector(symbols_)) {
        const std::optional<std::uint64_t> target =
            target_of_wrapper(*binary_, {wrapper.start, wrapper.end});
        if (!target || symbol_at(*target) != nullptr) {
            continue;
        }
        const auto next = first_after(ranges(), *target);
        const auto later = first_after(symbols_, *target);
        if (next != ranges().begin() && std::prev(next)->start == *target) {
            symbols_.insert(later, {*target, std::prev(next)->end, wrapper.name, true});
        }
    }
}

const std::vector<address_range>& symbol_table::ranges()
{
    if (!ranges_) {
        ranges_ = binary_ ? function_ranges(*binary_) : std::vector<address_range>{};
    }
    return *ranges_;
}

const symbol_table::symbol* symbol_table::symbol_at(std::uint64_t address) const
{
    const auto after = first_after(symbols_, address);
    return after != symbols_.begin() && address < std::prev(after)->end ? &*std::prev(after)
                                                                        : nullptr;
}

std::optional<function_name> symbol_table::stub_at(std::uint64_t address)
{
    const auto holds = [&](const address_range& range) {
        return address >= range.start && address < range.end;
    };
    if (std::none_of(plt_sections_.begin(), plt_sections_.end(), holds)) {
        return std::nullopt;
    }
    if (!plt_entries_) {
        plt_entries_ = binary_ ? plt_entries(*binary_) : std::vector<plt_entry>{};
    }
    for (const plt_entry& each : *plt_entries_) {
        const symbol* chooser =
            holds(each.code) && each.symbol.empty() ? symbol_at(each.chooser) : nullptr;
        if (holds(each.code) && (chooser != nullptr || !each.symbol.empty())) {
            const function_name target =
                name_of_symbol(chooser != nullptr ? chooser->name : each.symbol);
            return function_name{target.name + "@plt", target.full_name + "@plt"};
        }
    }
    return function_name{title_ + "@plt", title_ + "@plt"};
}

// Of its function, or else of the gap between the functions that are known.
std::uint64_t symbol_table::start_of_unnamed(std::uint64_t address)
{
    std::uint64_t start = 0;
    for (const elf_file::section& each :
         binary_ ? binary_->sections() : std::vector<elf_file::section>{}) {
        start = (each.header.sh_flags & SHF_EXECINSTR) != 0 &&
                        address - each.header.sh_addr < each.header.sh_size
                    ? each.header.sh_addr
                    : start;
    }
    if (const auto after = first_after(ranges(), address); after != ranges().begin()) {
        start = address < std::prev(after)->end ? std::prev(after)->start
                                                : std::max(start, std::prev(after)->end);
    }
    const auto after = first_after(symbols_, address);
    return after != symbols_.begin() ? std::max(start, std::prev(after)->end) : start;
}

code_place symbol_table::place_at(std::uint64_t address, bool with_line)
{
    code_place place{.is_named = true};
    if (debug_info_) {
        place.functions = debug_info_->inlined_at(address - dwarf_bias_);
        if (with_line) {
            debug_info_->add_line(address - dwarf_bias_, place);
        }
    }

    if (const std::optional<function_name> stub = stub_at(address)) {
        place.functions.push_back(*stub);
    } else if (const symbol* found = symbol_at(address)) {
        const auto [known, is_new] = names_.try_emplace(found->name);
        if (is_new) {
            known->second = name_of_symbol(found->name);
        }
        place.functions.push_back(known->second);
    } else {
        const std::string name = title_ + '+' + hex(start_of_unnamed(address));
        place.functions.push_back({name, name});
        place.is_named = false;
    }
    return place;
}

} // namespace chainpmu::cli::symbols
