// SPDX-License-Identifier: MIT
// An overlay that gives the kernel's own driver the interrupts that the module has found.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace chainpmu::cli::doctor {

struct gic_line {
    bool is_private = false;
    unsigned number = 0;

    auto operator<=>(const gic_line&) const = default;
};

// By CPU, from caps/interrupt_lines.
std::map<int, gic_line> parse_lines(const std::string& text);

struct wired_cpu {
    std::filesystem::path node;
    gic_line line;
};

// The lines of its source, for the tree in the folder `base` and all of its CPUs in their order.
// Empty if that cannot be written without a guess, or a phandle that another build may change.
std::vector<std::string> make_overlay(const std::filesystem::path& base,
                                      const std::vector<wired_cpu>& cpus);

} // namespace chainpmu::cli::doctor
