// SPDX-License-Identifier: MIT
#include "mapfile.hpp"

#include "files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <regex.h>

#include <algorithm>
#include <set>

namespace chainpmu::detail {
namespace fs = std::filesystem;
namespace {

constexpr std::ptrdiff_t most_lines = 2000;
constexpr std::size_t longest_pattern = 200;

struct row {
    std::size_t line;
    std::string cpu;
    std::string folder;
};

[[noreturn]] void fail_in_row(const fs::path& file, std::size_t line, const std::string& cause)
{
    fail_in_file(EINVAL, file, "line " + std::to_string(line) + ": " + cause);
}

// No field can hold a separator, so quotes are just padding. Spreadsheets also save ';' and tabs.
std::vector<std::string> fields_of(std::string line)
{
    std::replace(line.begin(), line.end(), ';', ',');
    if (line.find(',') == std::string::npos) {
        std::replace(line.begin(), line.end(), '\t', ',');
    }
    std::vector<std::string> fields = split(line, ',');
    for (std::string& field : fields) {
        field = trim(field, " \t\r\"");
    }
    while (!fields.empty() && fields.back().empty()) {
        fields.pop_back();
    }
    return fields;
}

std::vector<row> read_rows(const fs::path& file)
{
    const std::vector<std::string> lines = lines_of(read_table_file(file));
    if (std::ssize(lines) - 1 > most_lines) {
        fail_in_file(EFBIG, file,
                     "it may have at most " + std::to_string(most_lines) + " lines; remove some");
    }

    std::vector<row> rows;
    std::size_t line = 0;
    for (const std::string& text : lines) {
        ++line;
        const std::vector<std::string> fields = fields_of(text);
        if (fields.empty() || fields[0].starts_with('#') || fold(fields[0]) == "family_model" ||
            fold(fields[0]) == "midr") {
            continue;
        }
        if (fields.size() < 3 || fields[0].empty() || fields[2].empty() ||
            text.find('\0') != std::string::npos) {
            fail_in_row(file, line,
                        "expected CPU,VERSION,FOLDER,core in UTF-8, and found " + in_quotes(text) +
                            "; correct it, or put '#' before it");
        }
        if (fields.size() == 3 || fold(fields[3]) == "core") {
            rows.push_back({line, fields[0], fields[2]});
        } else if (fold(fields[3]) != "uncore") {
            fail_in_row(file, line, "the type " + in_quotes(fields[3]) + " should be 'core'");
        }
    }
    return rows;
}

bool pattern_matches(const fs::path& file, const row& row, const std::string& id)
{
    // Counts and back-references can make a short pattern take any amount of memory or time.
    if (row.cpu.size() > longest_pattern || row.cpu.find_first_of("{\\") != std::string::npos) {
        fail_in_row(file, row.line,
                    "a pattern may have at most " + std::to_string(longest_pattern) +
                        " characters, and no '{' or '\\'; write several rows instead");
    }
    regex_t pattern;
    if (regcomp(&pattern, row.cpu.c_str(), REG_EXTENDED | REG_ICASE) != 0) {
        fail_in_row(
            file, row.line,
            in_quotes(row.cpu) +
                " is not a regular expression; write one such as AuthenticAMD-23-[0-9A-F]+");
    }
    regmatch_t match{};
    const bool found = regexec(&pattern, id.c_str(), 1, &match, 0) == 0;
    regfree(&pattern);
    return found && match.rm_so == 0 && match.rm_eo == std::ssize(id);
}

// How well a row suits the wanted model. Only the first three can be its own table.
enum class fit { exact, later_revision, same_design, sibling };

struct candidate {
    detail::fit fit;
    // Among those that fit alike, the least wins.
    std::uint64_t distance;
    std::string folder;
};

using ranking = std::vector<candidate>;

// The core type whose events a core has, though the kernel's mapfile does not say so.
std::uint32_t design_of(std::uint32_t core_type)
{
    switch (core_type) {
    case 0x41d84:       // Neoverse V3
        return 0x41d83; // Neoverse V3AE
    case 0x6dd49:       // Microsoft's Cobalt 100
        return 0x41d49; // Neoverse N2
    default:
        return core_type;
    }
}

std::uint64_t distance(std::uint64_t one, std::uint64_t other)
{
    return std::max(one, other) - std::min(one, other);
}

ranking rank_arm(const fs::path& file, const std::vector<row>& rows, const cpu_model& model)
{
    const std::uint32_t design = design_of(model.core_type);
    ranking ranked;
    for (const row& row : rows) {
        const std::optional<cpu_model> other = cpu_model::parse(row.cpu);
        if (!other || !other->is_arm()) {
            fail_in_row(file, row.line,
                        in_quotes(row.cpu) + " is not a MIDR such as 0x410fd030; correct it");
        }
        // As in perf, a row holds from its revision on.
        const std::uint64_t too_new = other->revision > model.revision ? other->revision : 0;
        const std::uint32_t vendor = other->core_type >> 12;
        if (other->core_type == model.core_type) {
            ranked.push_back(
                {too_new == 0 ? fit::exact : fit::later_revision, too_new, row.folder});
        } else if (other->core_type == design) {
            ranked.push_back({fit::same_design, too_new, row.folder});
        } else if (vendor == model.core_type >> 12 || vendor == design >> 12) {
            ranked.push_back({fit::sibling, distance(other->core_type, design), row.folder});
        }
    }
    return ranked;
}

ranking rank_x86(const fs::path& file, const std::vector<row>& rows, const cpu_model& model)
{
    ranking ranked;
    for (const row& row : rows) {
        const std::vector<std::string> words = split(row.cpu, '-');
        if (pattern_matches(file, row, model.id)) {
            ranked.push_back({fit::exact, 0, row.folder});
        } else if (words.size() > 1 && fold(words[0]) == fold(model.vendor)) {
            const std::uint64_t family = parse_digits(words[1], 10).value_or(0);
            ranked.push_back({fit::sibling, distance(family, model.family), row.folder});
        }
    }
    return ranked;
}

} // namespace

model_folders read_mapfile(const fs::path& file, const cpu_model& model)
{
    if (std::error_code error; !fs::exists(file, error) && !error) {
        return {};
    }
    const std::vector<row> rows = read_rows(file);
    ranking ranked = model.is_arm() ? rank_arm(file, rows, model) : rank_x86(file, rows, model);
    // Of several rows that match, the first wins.
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& one, const auto& other) {
        return std::tie(one.fit, one.distance) < std::tie(other.fit, other.distance);
    });

    model_folders folders;
    std::set<std::string> seen;
    for (const candidate& each : ranked) {
        if (each.fit != fit::sibling && seen.empty()) {
            folders.own = each.folder;
        } else if (!seen.contains(each.folder)) {
            folders.siblings.push_back(each.folder);
        }
        seen.insert(each.folder);
    }
    return folders;
}

} // namespace chainpmu::detail
