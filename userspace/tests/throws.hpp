// SPDX-License-Identifier: MIT
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <system_error>

// Does `action` throw this errno, with all of `phrases` in its message?
testing::AssertionResult throws(int error, std::initializer_list<std::string_view> phrases,
                                auto action)
{
    try {
        action();
    } catch (const std::system_error& thrown) {
        const std::string_view message = thrown.what();
        const bool complete = std::all_of(phrases.begin(), phrases.end(), [&](auto phrase) {
            return message.find(phrase) != std::string_view::npos;
        });
        // A message ends with its remedy, not with the errno's own words.
        const bool is_stray = message.ends_with(thrown.code().message());
        return testing::AssertionResult(complete && !is_stray && thrown.code().value() == error)
               << message;
    }
    return testing::AssertionFailure() << "nothing was thrown";
}
