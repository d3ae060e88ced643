// SPDX-License-Identifier: MIT
// The kernel that runs here, as far as this user may know it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace chainpmu::cli::symbols {

// As bytes, or empty.
std::string kernel_build_id();

struct kernel_symbol {
    std::uint64_t address = 0;
    std::string name{};
    bool is_in_module = false;
};

// The symbol at which the kernel's code begins. Its address is 0 if addresses are hidden.
kernel_symbol kernel_start();

class kernel_symbols {
public:
    // Reads /proc/kallsyms. It is empty if addresses are hidden.
    kernel_symbols();

    [[nodiscard]] bool empty() const noexcept { return sorted_.empty(); }
    // Null if it is in no function.
    [[nodiscard]] const kernel_symbol* at(std::uint64_t address) const;
    // 0 if there is none.
    [[nodiscard]] std::uint64_t address_of(std::string_view name) const;

private:
    std::vector<kernel_symbol> sorted_;
};

} // namespace chainpmu::cli::symbols
