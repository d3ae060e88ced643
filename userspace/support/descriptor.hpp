// SPDX-License-Identifier: MIT
#pragma once

#include <unistd.h>

#include <utility>

namespace chainpmu::inline support {

// Closes a file descriptor at the end. It may hold the -1 of a call that failed.
class descriptor {
public:
    explicit descriptor(int number = -1) noexcept : number_(number) {}
    descriptor(descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    descriptor& operator=(descriptor&& other) noexcept
    {
        std::swap(number_, other.number_);
        return *this;
    }
    ~descriptor()
    {
        if (is_open()) {
            close(number_);
        }
    }

    [[nodiscard]] bool is_open() const noexcept { return number_ >= 0; }
    [[nodiscard]] int number() const noexcept { return number_; }

private:
    int number_;
};

} // namespace chainpmu::inline support
