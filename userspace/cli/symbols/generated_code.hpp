// SPDX-License-Identifier: MIT
// The names that a program gives to the code that it generates, in /tmp/perf-PID.map.
#pragma once

#include "support/descriptor.hpp"

#include <cstdint>
#include <map>
#include <string>

namespace chainpmu::cli::symbols {

class generated_code {
public:
    // Each line is "START SIZE NAME", with the numbers in hexadecimal. Others are passed over.
    explicit generated_code(const descriptor& map);

    [[nodiscard]] bool empty() const noexcept { return by_start_.empty(); }
    // Empty if it has none.
    [[nodiscard]] std::string name_at(std::uint64_t address) const;

private:
    struct function {
        std::uint64_t end;
        std::string name;
        // The file has no times, so a sample may be of the code that was there before.
        bool replaces_another;
    };

    void add_line(std::string_view line);

    // They do not overlap.
    std::map<std::uint64_t, function> by_start_;
};

} // namespace chainpmu::cli::symbols
