// SPDX-License-Identifier: MIT
#pragma once

#include "output.hpp"

#include <fmt/format.h>

namespace chainpmu::cli {

// On standard error, if that is a terminal. It leaves nothing behind.
class progress_bar {
public:
    // `things` is what it counts, such as "events".
    progress_bar(std::size_t total, std::string_view things) : total_(total), things_(things)
    {
        advance(0);
    }
    progress_bar(const progress_bar&) = delete;
    progress_bar& operator=(const progress_bar&) = delete;
    ~progress_bar() { erase(); }

    void advance(std::size_t steps)
    {
        constexpr std::size_t width = 40;
        done_ += steps;
        if (shown_) {
            const std::string filled(total_ == 0 ? width : done_ * width / total_, '#');
            print(fmt::format("\r[{:.<{}}] {} of {} {}", filled, width, done_, total_, things_),
                  stderr);
        }
    }

    // Until the next advance(), so that something else can be written.
    void erase() const noexcept
    {
        if (shown_) {
            std::fputs("\r\033[K", stderr);
        }
    }

private:
    bool shown_ = is_terminal(stderr);
    std::size_t total_;
    std::string things_;
    std::size_t done_ = 0;
};

} // namespace chainpmu::cli
