// SPDX-License-Identifier: MIT
#include "limits.hpp"

#include <sys/resource.h>

#include <map>

namespace chainpmu::cli {
namespace {

std::map<decltype(RLIMIT_NOFILE), rlimit>& users_limits()
{
    static std::map<decltype(RLIMIT_NOFILE), rlimit> limits;
    return limits;
}

} // namespace

void raise_limits()
{
    for (const auto resource : {RLIMIT_NOFILE, RLIMIT_MEMLOCK}) {
        rlimit& original = users_limits()[resource];
        getrlimit(resource, &original);
        const rlimit raised{original.rlim_max, original.rlim_max};
        setrlimit(resource, &raised);
    }
}

void restore_limits() noexcept
{
    for (const auto& [resource, original] : users_limits()) {
        setrlimit(resource, &original);
    }
}

} // namespace chainpmu::cli
