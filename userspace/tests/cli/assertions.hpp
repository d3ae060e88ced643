// SPDX-License-Identifier: MIT
#pragma once

#include "run_command.hpp"

#include <gtest/gtest.h>

inline testing::AssertionResult has(const std::string& text, const std::string& part)
{
    return testing::AssertionResult(text.find(part) != std::string::npos)
           << "looked for '" << part << "' in:\n"
           << text;
}

inline testing::AssertionResult fails(const std::vector<std::string>& arguments, int status,
                                      const std::string& cause)
{
    const outcome result = run_chainpmu(arguments);
    return testing::AssertionResult(result.status == status && result.out.empty() &&
                                    result.err.starts_with("chainpmu: ") && has(result.err, cause))
           << result;
}
