// SPDX-License-Identifier: MIT
// All that a recording holds besides its records, and the sections in which it does so.
#pragma once

#include "layout.hpp"
#include "records.hpp"

#include <map>
#include <vector>

namespace chainpmu::cli::perf_data {

// perf's name for the kernel. In a mapping, the symbol at the mapping's offset follows it.
inline constexpr std::string_view kernel_path = "[kernel.kallsyms]";

struct recorded_event {
    perf_event_attr attr{};
    std::string name{};
};

// What was found out about one address. Its texts are indexes of supplement::texts.
struct saved_place {
    struct function {
        std::uint32_t name;
        std::uint32_t full_name;
    };

    bool is_named = false;
    std::uint32_t source = 0;
    std::uint32_t line = 0;
    // Innermost first. Never empty.
    std::vector<function> functions{};
};

struct saved_file {
    // A symbols::detail_level.
    std::uint32_t detail = 0;
    // For each segment of code: its offset, size and address.
    std::vector<std::array<std::uint64_t, 3>> segments{};
    // By offset.
    std::map<std::uint64_t, saved_place> places{};
};

// What "chainpmu record" adds, so that a report needs nothing else of the machine.
struct supplement {
    // "'./program'" or "CPUs 0-3".
    std::string subject{};
    bool is_of_cpus = false;
    std::vector<std::string> notes{};
    // By CPU.
    std::map<int, std::string> core_types{};
    std::vector<std::string> texts{};
    std::map<file_id, saved_file> files{};
};

struct description {
    std::vector<recorded_event> events{};
    // As uname has them.
    std::string host{};
    std::string kernel_release{};
    std::string architecture{};
    std::uint32_t cpus = 0;
    // Without arguments that could be secrets. It is not read back.
    std::vector<std::string> command_line{};
    // By path.
    std::multimap<std::string, std::string> build_ids{};
    std::optional<supplement> ours{};
};

// The first bytes of perf_event_attr, which are all that is written: any perf since 4.1 reads them.
inline constexpr std::size_t written_attr_size = PERF_ATTR_SIZE_VER5;
std::string_view written_part(const perf_event_attr& attr);

std::map<feature, std::string> sections_of(const description& about);

// Whether read_section() has a use for it.
bool is_read(feature which);
// After the events have their attributes. Throws `damage`, or ENOTSUP for a newer supplement.
void read_section(feature which, std::string_view content, description& about);

} // namespace chainpmu::cli::perf_data
