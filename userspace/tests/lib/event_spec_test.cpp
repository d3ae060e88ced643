// SPDX-License-Identifier: MIT
#include "resolve/event_spec.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

namespace chainpmu::detail {
namespace {

// "LABEL = PMU/NAME/TERMS/MODIFIERS" for each event, with a group in braces.
std::string parsed(const std::string& list)
{
    std::vector<std::string> groups;
    for (const event_group& group : parse_event_list(list)) {
        std::vector<std::string> events;
        for (const event_spec& spec : group.events) {
            std::vector<std::string> terms;
            terms.reserve(spec.terms.size());
            for (const auto& [key, value] : spec.terms) {
                terms.push_back(value ? key + '=' + std::to_string(*value) : key);
            }
            events.push_back(spec.label + " = " +
                             join({spec.pmu, spec.name, join(terms, ","), spec.modifiers}, "/"));
        }
        groups.push_back('{' + join(events, "; ") + (group.weak ? "}W" : "}"));
    }
    return join(groups, " ");
}

TEST(EventSpec, FollowsPerf)
{
    EXPECT_EQ(parsed("cycles:ppku, pmu/event=8,name=mine,long/u"),
              "{cycles:ppku = /cycles//uk} {mine = pmu//event=8,long/u}");
    EXPECT_EQ(parsed("{r11,pmu/event=1, long/,r08:k,a/name=b/}:uW"),
              "{r11:u = /r11//u; pmu/event=1, long/u = pmu//event=1,long/u; r08:ku = /r08//uk; "
              "b = a///u}W");
    EXPECT_EQ(parsed("pmu/event = 010,r0x11/:k"),
              "{pmu/event = 010,r0x11/:k = pmu//event=10,r0x11/k}");
    EXPECT_EQ(parsed("group{a/name='x,{y/z:'/,b}"), "{x,{y/z: = a///; b = /b//}");
    EXPECT_EQ(parsed("a/percore,metric-id=x/"), "{a/percore,metric-id=x/ = a///}");
}

TEST(EventSpec, TheLastOfPeriodAndFreqWins)
{
    const event_spec spec = parse_event("cycles/freq=99,period=0x10/");
    EXPECT_EQ(spec.period, 16);
    EXPECT_FALSE(spec.frequency);
}

TEST(EventSpec, RefusesWhatIsMalformed)
{
    for (const char* bad : {"",       "a,",      "{}",        "{a",         "a}",     "{a,{b}}",
                            "a:u{b}", "{a}{b}",  "pmu/a",     "a:z",        "a:bcde", "{a/}/",
                            "/{/}",   ":u",      "a/b/c/d/",  "a/,b/",      "a/=1/",  "a/b=/",
                            "a/b=z/", "a/name/", "a/period/", "a/name='b/", "{a}b",   "a/b=-1/"}) {
        EXPECT_THROW(parse_event_list(bad), mistake) << bad;
    }
}

} // namespace
} // namespace chainpmu::detail
