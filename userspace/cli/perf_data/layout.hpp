// SPDX-License-Identifier: MIT
// The layout of a perf.data: a header, the events' attributes, the records, a table with a section
// for each feature whose bit the header has, and those sections.
#pragma once

#include <array>
#include <cstdint>

namespace chainpmu::cli::perf_data {

// "PERFILE2", read on a little-endian machine.
inline constexpr std::uint64_t file_magic = 0x32454c4946524550;

struct file_section {
    std::uint64_t offset;
    std::uint64_t size;
};

struct file_header {
    std::uint64_t magic;
    std::uint64_t size;
    // Of an attribute and the file_section of its IDs.
    std::uint64_t attr_size;
    file_section attrs;
    // Its size is 0 until the recording has ended.
    file_section data;
    file_section unused;
    std::array<std::uint64_t, 4> features;
};

enum class feature : unsigned int {
    build_ids = 2,
    host = 3,
    kernel_release = 4,
    architecture = 6,
    cpus = 7,
    command_line = 11,
    event_names = 12,
    several_files = 24,
    compression = 27,
    // Ours. perf counts its own up from 0, and passes over those that it does not know.
    supplement = 250,
};

// Records that perf adds to the kernel's.
inline constexpr std::uint32_t first_tool_record = 64;
// No later record is older than the newest before the previous one of these.
inline constexpr std::uint32_t finished_round = 68;
// A trace follows it, outside its own size.
inline constexpr std::uint32_t hardware_trace = 71;

// In the entry of a build ID: its size is given.
inline constexpr std::uint16_t misc_build_id_size = 1U << 15;

} // namespace chainpmu::cli::perf_data
