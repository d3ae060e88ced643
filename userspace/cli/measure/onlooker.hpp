// SPDX-License-Identifier: MIT
#pragma once

#include "frame/supervisor.hpp"

namespace chainpmu::cli::measure {

// Follows each run by other means than counters, such as /proc.
class onlooker {
public:
    onlooker() = default;
    onlooker(const onlooker&) = delete;
    onlooker& operator=(const onlooker&) = delete;
    virtual ~onlooker() = default;

    // `child` is the program, still held before exec, or 0.
    virtual void begin(pid_t child) = 0;
    // When look() is next due, or `never`.
    [[nodiscard]] virtual clock::time_point next_look() const = 0;
    // Also called once after counting has stopped, before a program that still runs is ended.
    virtual void look() = 0;
    // `usage` is the program's, if that is what was measured and it has exited.
    virtual void end(double elapsed_seconds, const std::optional<rusage>& usage) = 0;
};

} // namespace chainpmu::cli::measure
