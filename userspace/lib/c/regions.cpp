// SPDX-License-Identifier: MIT
#include "errors.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"

#include <chainpmu/profile.hpp>

#include <cstring>
#include <sstream>

using chainpmu::detail::guarded;
using chainpmu::detail::pointee;

struct chainpmu_profile {
    chainpmu::profile regions;
};

// A region that is all zero has no pass, so that leaving it does nothing.
static_assert(sizeof(chainpmu::profile::region) == sizeof(chainpmu_region));

int chainpmu_profile_open(chainpmu_profile** profile, const char* const* names, size_t count,
                          const chainpmu_options* options)
{
    // Looking names up opens files, which destructors close.
    const chainpmu::cancellation_delay delay;
    return guarded([&] {
        pointee(profile, "profile") = nullptr;
        *profile =
            new chainpmu_profile{chainpmu::profile(chainpmu::detail::events_from_c(names, count),
                                                   chainpmu::detail::options_from_c(options))};
    });
}

void chainpmu_profile_close(chainpmu_profile* profile)
{
    delete profile;
}

int chainpmu_region_enter(chainpmu_profile* profile, const char* name, chainpmu_region* region)
{
    return guarded([&] {
        pointee(region, "region") = {};
        new (region) chainpmu::profile::region(
            pointee(profile, "profile").regions.enter(&pointee(name, "name")));
    });
}

void chainpmu_region_leave(chainpmu_region* region)
{
    if (region != nullptr) {
        std::destroy_at(std::launder(reinterpret_cast<chainpmu::profile::region*>(region)));
        *region = {};
    }
}

int chainpmu_profile_report(const chainpmu_profile* profile, int format, char** text)
{
    using chainpmu::report_format;
    static_assert(CHAINPMU_FORMAT_JSON == static_cast<int>(report_format::json) &&
                  CHAINPMU_FORMAT_CSV == static_cast<int>(report_format::csv));

    return guarded([&] {
        pointee(text, "text") = nullptr;
        const int plain = format & ~CHAINPMU_REPORT_TOTALS;
        if (plain < CHAINPMU_FORMAT_TEXT || plain > CHAINPMU_FORMAT_CSV) {
            chainpmu::fail(EINVAL, "there is no format " + std::to_string(format) +
                                       ": use CHAINPMU_FORMAT_TEXT, _JSON or _CSV");
        }

        const chainpmu::profile& regions = pointee(profile, "profile").regions;
        std::ostringstream out;
        write_report(out, format == plain ? regions.paths() : regions.path_totals(),
                     static_cast<report_format>(plain));
        *text = strdup(out.str().c_str());
        if (*text == nullptr) {
            throw std::bad_alloc();
        }
    });
}
