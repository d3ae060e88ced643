// SPDX-License-Identifier: MIT
// What the library and the command throw. A message gives the cause, and ends with the remedy.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace chainpmu::inline support {

// The base of all our exceptions. Callers of the library catch it as a std::system_error.
class error : public std::system_error {
public:
    static constexpr std::string_view prefix = "chainpmu: ";

    error(int code, const std::string& message);

    // Without the errno's own words, which the base class would put last.
    [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

private:
    // A runtime_error holds the text because, unlike a string, it is copied without throwing.
    std::runtime_error message_;
};

// Somebody mistyped an event. No machine would count it.
struct mistake : error {
    using error::error;
};

// The event is well written, and this machine or this user cannot count it.
class refusal : public error {
public:
    // The message is "ATTEMPT: REASON", and only the attempt names the event.
    refusal(int code, const std::string& attempt, const std::string& reason)
        : error(code, attempt + ": " + reason), reason_(reason)
    {
    }

    // The same for all events that are refused for one cause.
    [[nodiscard]] const char* reason() const noexcept { return reason_.what(); }

private:
    std::runtime_error reason_;
};

// The user may lock no more memory, though perhaps enough for a smaller buffer.
struct lock_limit_error : error {
    using error::error;
};

// what(), without the prefix of an `error`.
std::string message_of(const std::exception& thrown);
// Whether the cause is the user's rights.
bool is_denial(const std::system_error& thrown);

[[noreturn]] void fail(int code, const std::string& message);
// "FILE: CAUSE", for a fault in a file's content.
[[noreturn]] void fail_in_file(int code, const std::filesystem::path& file,
                               const std::string& cause);

// For a call to the system, whose errno is the cause: "cannot read 'x': Is a directory; name a
// file instead".
std::string with_cause(const std::string& attempt, int code);
[[noreturn]] void fail_in_call(int code, const std::string& attempt);

} // namespace chainpmu::inline support
