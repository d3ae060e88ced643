// SPDX-License-Identifier: MIT
#include "labeller.hpp"

namespace chainpmu::cli::profiles {

label_id labeller::enter(label next)
{
    const auto [entry, is_new] = ids_.try_emplace({next.kind, next.id, next.full_name, next.file},
                                                  static_cast<label_id>(labels_.size()));
    if (is_new) {
        labels_.push_back(std::move(next));
    } else if (!next.is_inlined) {
        labels_[entry->second].is_inlined = false;
    }
    return entry->second;
}

label_id labeller::group(grouping kind, const std::string& name, int id)
{
    const bool is_task = kind == grouping::thread || kind == grouping::process;
    const std::string text = is_task ? name + " (" + std::to_string(id) + ')' : name;
    return enter({.kind = kind, .name = text, .full_name = text, .owner = name, .id = id});
}

labeller::location labeller::look_up(std::size_t file, std::uint64_t offset)
{
    const symbols::code_place place = names_.place_at(file, offset);
    const std::string& path = names_.path_of(file);
    const auto last_part = [](const std::string& of) { return of.substr(of.rfind('/') + 1); };

    location found{
        {}, enter({grouping::file, last_part(path), path, path}), 0, file, place.is_named};
    for (const symbols::function_name& each : place.functions) {
        const bool is_inlined = &each != &place.functions.back();
        found.functions.push_back(enter({.kind = grouping::function,
                                         .name = each.name,
                                         .full_name = each.full_name,
                                         .file = path,
                                         .is_inlined = is_inlined}));
    }
    if (wants_lines_) {
        const auto& [name, full_name] = place.functions.front();
        const std::string line =
            (place.line != 0 ? ':' + std::to_string(place.line) : "(no line)") + " in ";
        found.line =
            enter({grouping::line, last_part(place.source) + line + name,
                   place.source + line + full_name, path, place.source, place.line, full_name});
    }
    return found;
}

const labeller::location& labeller::at(std::size_t file, std::uint64_t offset)
{
    if (file >= known_.size()) {
        known_.resize(file + 1);
    }
    const location*& found = known_[file][offset];
    if (found == nullptr) {
        found = &locations_.emplace_back(look_up(file, offset));
    }
    return *found;
}

} // namespace chainpmu::cli::profiles
