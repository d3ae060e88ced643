// SPDX-License-Identifier: MIT
#include "namer.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::profiles {
namespace {

using symbols::code_place;
using symbols::detail_level;

code_place one_function(const std::string& name, bool is_named)
{
    return {{{name, name}}, is_named};
}

// Why code has no name.
enum class lack { of_symbols, of_file, of_map, of_kernel, of_kernel_rights, of_mapping };

lack lack_in(const std::string& path, bool has_table, bool is_kernel_hidden)
{
    if (path == kernel_file) {
        return is_kernel_hidden ? lack::of_kernel_rights : lack::of_kernel;
    }
    if (path == unknown_file || path == anonymous_file) {
        return path == unknown_file ? lack::of_mapping : lack::of_map;
    }
    return has_table ? lack::of_symbols : lack::of_file;
}

// `files` are the heaviest few.
std::string explanation_of(lack cause, const std::string& files)
{
    switch (cause) {
    case lack::of_symbols:
        return "stripped code, where each FILE+0xSTART is one function. The debug symbols of " +
               files +
               " would name it: install them (on Debian, PACKAGE-dbgsym), or give their folder to "
               "'chainpmu report --symbols'";
    case lack::of_file:
        return files + ", which could not be opened or is another build by now: put the build that "
                       "ran in a folder, and give that to 'chainpmu report --symbols'";
    case lack::of_map:
        return "generated code: have the program name it in /tmp/perf-PID.map, as 'python3 -X "
               "perf' and 'node --perf-basic-prof' do";
    case lack::of_kernel:
        return "a kernel or a module that is not the one running here: use 'chainpmu record', "
               "which keeps the kernel's names";
    case lack::of_kernel_rights:
        return "the kernel, which hides its addresses from this user: record with sudo, after "
               "'sudo sysctl kernel.kptr_restrict=1' if that is 2";
    default:
        return "code of a process or a guest whose files are not known";
    }
}

} // namespace

namer::namer(const perf_data::description& about, file_finder& finder, bool wants_lines, bool saves)
    : about_(about), finder_(finder), wants_lines_(wants_lines || saves), saves_(saves)
{
    number_of({std::string(kernel_file)});
    number_of({std::string(unknown_file)});
}

std::size_t namer::number_of(const perf_data::file_id& id)
{
    const auto [entry, is_new] = numbers_.try_emplace(id, files_.size());
    if (is_new) {
        files_.push_back({id});
    }
    return entry->second;
}

std::size_t namer::number_of_generated(pid_t process)
{
    return number_of(
        {.path = std::string(anonymous_file), .inode = static_cast<std::uint64_t>(process)});
}

void namer::add_kernel_mapping(const perf_data::mapping_record& mapped)
{
    if (mapped.file.path.starts_with(perf_data::kernel_path)) {
        kernel_mapping_ = mapped;
    }
}

void namer::load(file_names& file)
{
    file.is_loaded = true;
    if (about_.ours) {
        const auto found = about_.ours->files.find(file.id);
        file.saved = found != about_.ours->files.end() ? &found->second : nullptr;
    }
    if (file.saved != nullptr && detail_level{file.saved->detail} >= detail_level::lines) {
        return;
    }

    if (file.id.path == kernel_file) {
        load_kernel(file);
    } else if (file.id.path == anonymous_file) {
        file.generated.emplace(finder_.open_generated(static_cast<pid_t>(file.id.inode)));
        file.detail = file.generated->empty() ? detail_level::nothing : detail_level::lines;
    } else if (file.id.path != unknown_file) {
        load_binary(file);
    }
}

void namer::load_kernel(file_names& file)
{
    const std::string recorded =
        finder_.with_build_id({std::string(perf_data::kernel_path), kernel_mapping_.file.build_id})
            .build_id;
    if (!saves_ &&
        (recorded.empty() ? !finder_.is_same_boot() : recorded != symbols::kernel_build_id())) {
        return;
    }
    kernel_symbols_.emplace();
    const std::string& path = kernel_mapping_.file.path;
    const std::uint64_t start = kernel_symbols_->address_of(
        path.substr(std::min(path.size(), perf_data::kernel_path.size())));
    if (start != 0 && kernel_mapping_.offset != 0) {
        kernel_shift_ = start - kernel_mapping_.offset;
        file.detail = detail_level::lines;
    }
}

void namer::load_binary(file_names& file)
{
    auto [binary, debug] = finder_.find(file.id);
    if (binary) {
        file.segments = binary->segments();
        binary = binary->is_unchanged() ? binary : nullptr;
    } else if (file.saved != nullptr) {
        for (const auto& [offset, size, address] : file.saved->segments) {
            file.segments.push_back({offset, size, address});
        }
    }
    if ((binary || debug) && !file.segments.empty()) {
        file.table = std::make_unique<symbols::symbol_table>(
            binary, debug, file.id.path.substr(file.id.path.rfind('/') + 1));
        file.detail = file.table->detail();
    }
}

std::string namer::kernel_name_at(std::uint64_t address) const
{
    const symbols::kernel_symbol* found = kernel_symbols_->at(address + kernel_shift_);
    const bool has_moved = kernel_shift_ != 0 || !finder_.is_same_boot();
    return found == nullptr || (found->is_in_module && has_moved) ? "" : found->name;
}

code_place namer::look_up(file_names& file, std::uint64_t offset)
{
    if (const std::optional<std::uint64_t> address = address_at(file.segments, offset);
        address && file.table) {
        return file.table->place_at(*address, wants_lines_);
    }
    std::string name;
    if (file.generated) {
        name = file.generated->name_at(offset);
    } else if (file.id.path == kernel_file && file.detail != detail_level::nothing) {
        name = kernel_name_at(offset);
    }
    const std::string& path = file.id.path;
    const std::string stand_in =
        path.starts_with('/') ? '[' + path.substr(path.rfind('/') + 1) + ']' : path;
    return one_function(name.empty() ? stand_in : name, !name.empty());
}

std::optional<code_place> namer::saved_place(const file_names& file, std::uint64_t offset) const
{
    if (file.saved == nullptr || detail_level{file.saved->detail} < file.detail) {
        return std::nullopt;
    }
    const auto found = file.saved->places.find(offset);
    if (found == file.saved->places.end()) {
        return std::nullopt;
    }
    const std::vector<std::string>& texts = about_.ours->texts;
    code_place place{{}, found->second.is_named, texts[found->second.source], found->second.line};
    for (const auto& [name, full_name] : found->second.functions) {
        place.functions.push_back({texts[name], texts[full_name]});
    }
    return place;
}

code_place namer::place_at(std::size_t file, std::uint64_t offset)
{
    file_names& names = files_[file];
    if (!names.is_loaded) {
        load(names);
    }
    std::optional<code_place> place = saved_place(names, offset);
    if (!place) {
        place = look_up(names, offset);
    }
    if (saves_) {
        keep(names, offset, *place);
    }
    return *std::move(place);
}

std::uint32_t namer::text_number(const std::string& text)
{
    return text_numbers_.try_emplace(text, static_cast<std::uint32_t>(text_numbers_.size()))
        .first->second;
}

void namer::keep(const file_names& file, std::uint64_t offset, const code_place& place)
{
    const auto [entry, is_new] = kept_.try_emplace(file.id);
    if (is_new) {
        entry->second.detail = static_cast<std::uint32_t>(file.detail);
        for (const symbols::segment& each : file.segments) {
            entry->second.segments.push_back({each.offset, each.size, each.address});
        }
    }
    perf_data::saved_place kept{place.is_named, text_number(place.source), place.line};
    for (const auto& [name, full_name] : place.functions) {
        kept.functions.push_back({text_number(name), text_number(full_name)});
    }
    entry->second.places[offset] = std::move(kept);
}

void namer::save(perf_data::supplement& into)
{
    into.texts.resize(text_numbers_.size());
    for (const auto& [text, number] : text_numbers_) {
        into.texts[number] = text;
    }
    into.files = std::move(kept_);
}

std::vector<std::string> namer::notes(std::uint64_t all_events) const
{
    const bool is_kernel_hidden =
        kernel_mapping_.offset == 0 || (kernel_symbols_ && kernel_symbols_->empty());
    std::map<lack, std::multimap<std::uint64_t, std::string, std::greater<>>> files_by_cause;
    for (const file_names& each : files_) {
        const std::string& path = each.id.path;
        const bool has_table = each.table || (each.saved != nullptr && each.saved->detail != 0);
        // No package has the vDSO's own symbols.
        if (each.unnamed > 0 && !(path == "[vdso]" && has_table)) {
            files_by_cause[lack_in(path, has_table, is_kernel_hidden)].emplace(each.unnamed,
                                                                               in_quotes(path));
        }
    }

    std::vector<std::string> notes;
    for (const auto& [cause, files] : files_by_cause) {
        double percent = 0;
        std::vector<std::string> heaviest;
        for (const auto& [weight, path] : files) {
            const double share =
                100 * static_cast<double>(weight) / static_cast<double>(all_events);
            percent += share;
            if (heaviest.empty() ||
                (heaviest.size() < 3 && share >= 1 && path != heaviest.back())) {
                heaviest.push_back(path);
            }
        }
        if (percent >= 1) {
            notes.push_back(std::to_string(std::lround(percent)) + "% has no name, and is in " +
                            explanation_of(cause, join(heaviest, " and ")));
        }
    }
    return notes;
}

} // namespace chainpmu::cli::profiles
