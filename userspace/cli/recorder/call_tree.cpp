// SPDX-License-Identifier: MIT
#include "call_tree.hpp"

#include "support/text.hpp"
#include "symbols.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

namespace chainpmu::cli::recorder {
namespace {

frame frame_at(const std::string& file, const symbol_table& symbols, std::uint64_t offset)
{
    const std::string name = symbols.name_at(offset);
    if (!name.empty()) {
        return {name, file};
    }
    // Nobody could look up an offset in the kernel or in unknown code, so none is shown.
    if (file == unknown_file || file == kernel_file) {
        return {file, file};
    }
    return {std::filesystem::path(file).filename().string() + '+' + hex(offset), file};
}

} // namespace

named_stacks name_stacks(const stack_collector& collected)
{
    std::map<std::size_t, symbol_table> tables;
    std::map<location, frame> known;
    const auto name_of = [&](const location& place) -> const frame& {
        const std::string& file = collected.files()[place.file];
        if (!tables.contains(place.file)) {
            tables[place.file] =
                file == kernel_file ? symbol_table::of_kernel() : symbol_table::of_program(file);
        }
        if (!known.contains(place)) {
            known[place] = frame_at(file, tables[place.file], place.offset);
        }
        return known[place];
    };

    named_stacks named;
    for (const auto& [stack, weight] : collected.stacks()) {
        std::vector<frame> frames{{stack.program}};
        std::transform(stack.frames.rbegin(), stack.frames.rend(), std::back_inserter(frames),
                       name_of);
        if (weight > 0) {
            named[std::move(frames)] += weight;
        }
    }
    return named;
}

std::uint64_t total_of(const named_stacks& stacks)
{
    std::uint64_t total = 0;
    for (const auto& [frames, weight] : stacks) {
        total += weight;
    }
    return total;
}

std::vector<hot_function> hottest(const named_stacks& stacks)
{
    std::map<frame, hot_function> functions;
    for (const auto& [frames, weight] : stacks) {
        functions[frames.back()].self += weight;
        // Once, however deep it recurses.
        for (const frame& each : std::set(frames.begin(), frames.end())) {
            functions[each].total += weight;
        }
    }

    std::vector<hot_function> ranked;
    for (const auto& [where, weights] : functions) {
        if (weights.self > 0) {
            ranked.push_back({where, weights.self, weights.total});
        }
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& one, const auto& other) { return one.self > other.self; });
    return ranked;
}

std::string folded(const named_stacks& stacks)
{
    std::string text;
    for (const auto& [frames, weight] : stacks) {
        std::vector<std::string> names;
        names.reserve(frames.size());
        for (const frame& each : frames) {
            names.push_back(join(split(printable(each.name), ';'), "\\x3b") +
                            (each.file == kernel_file ? "_[k]" : ""));
        }
        text.append(join(names, ";")).append(" ").append(std::to_string(weight)).append("\n");
    }
    return text;
}

} // namespace chainpmu::cli::recorder
