// SPDX-License-Identifier: MIT
// Between C's arguments and error codes, and the library's values and exceptions.
#pragma once

#include <chainpmu/chainpmu.h>
#include <chainpmu/event.hpp>
#include <chainpmu/options.hpp>

namespace chainpmu::detail {

// Call in a handler. Keeps the message for chainpmu_error(), and returns the code.
int note_exception() noexcept;

// All that the library throws is a std::exception. A thread's cancellation is not, and must pass.
int guarded(auto action)
{
    try {
        action();
        return 0;
    } catch (const std::exception&) {
        return note_exception();
    }
}

// These throw EINVAL.

[[noreturn]] void fail_as_null(const char* argument);

template <typename Value>
Value& pointee(Value* pointer, const char* argument)
{
    if (pointer == nullptr) {
        fail_as_null(argument);
    }
    return *pointer;
}

std::vector<event> events_from_c(const char* const* names, std::size_t count);
options options_from_c(const chainpmu_options* given);

} // namespace chainpmu::detail
