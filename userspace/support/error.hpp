// SPDX-License-Identifier: MIT
// What the library and the command throw. A message gives the cause, and ends with the remedy.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace chainpmu::inline support {

// Callers of the library know it as a std::system_error.
class error : public std::system_error {
public:
    static constexpr std::string_view prefix = "chainpmu: ";

    error(int code, const std::string& message);

    // Without the errno's own words, which the base class would put last.
    [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

private:
    // Unlike a string, it is copied without throwing.
    std::runtime_error message_;
};

// Somebody mistyped an event. No machine would count it.
struct mistake : error {
    using error::error;
};

// The event is well written, and this machine or this user cannot count it.
struct refusal : error {
    using error::error;
};

[[noreturn]] void fail(int code, const std::string& message);

// For a call to the system, whose errno is the cause: "cannot read 'x': Is a directory; name a
// file instead".
std::string with_cause(const std::string& attempt, int code);
[[noreturn]] void fail_in_call(int code, const std::string& attempt);

} // namespace chainpmu::inline support
