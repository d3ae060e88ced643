// SPDX-License-Identifier: MIT
#include "matching.hpp"

#include "resolve/resolver.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

// Empty for what is no event here, such as the elapsed time.
std::optional<detail::event_spec> event_spelt(const std::string& text)
{
    static const detail::resolver here;
    try {
        return text.empty() ? std::nullopt : std::optional(here.settle(detail::parse_event(text)));
    } catch (const mistake&) {
        return std::nullopt;
    }
}

// Whether two events are the same but for their labels and modifiers.
bool are_one_event(const detail::event_spec& one, const detail::event_spec& other)
{
    return one.pmu == other.pmu && one.name == other.name &&
           std::is_permutation(one.terms.begin(), one.terms.end(), other.terms.begin(),
                               other.terms.end());
}

} // namespace

// The clocks ignore privilege levels.
bool leaves_out_kernel(const quantity& counted)
{
    const std::optional<detail::event_spec> event = event_spelt(counted.event);
    return counted.unit != nanoseconds_unit && event && event->has_modifier("u") &&
           !event->has_modifier("k");
}

// A name alone would not do: after name=, it stays the same when the kernel's part is left out.
likeness likeness_of(const quantity& before, const quantity& after)
{
    const std::optional<detail::event_spec> one = event_spelt(before.event);
    const std::optional<detail::event_spec> other = event_spelt(after.event);
    if (!one || !other) {
        return detail::plain_name(before.name) == detail::plain_name(after.name) ? likeness::same
                                                                                 : likeness::none;
    }
    if (!are_one_event(*one, *other)) {
        return likeness::none;
    }
    return after.unit == nanoseconds_unit || one->modifiers == other->modifiers
               ? likeness::same
               : likeness::but_for_modifiers;
}

bool limit::covers(const quantity& counted) const
{
    if (detail::plain_name(event) == detail::plain_name(counted.name)) {
        return true;
    }
    const std::optional<detail::event_spec> actual = event_spelt(counted.event);
    const std::optional<detail::event_spec> wanted = actual ? event_spelt(event) : std::nullopt;
    if (!wanted || !are_one_event(*wanted, *actual)) {
        return false;
    }
    detail::event_spec as_ordinary_user = *wanted;
    as_ordinary_user.add_modifiers(wanted->has_modifier("ukh") ? "" : "u");
    return wanted->modifiers.empty() || wanted->modifiers == actual->modifiers ||
           as_ordinary_user.modifiers == actual->modifiers;
}

std::optional<double> lowest_limit_on(const quantity& counted, const std::vector<limit>& limits)
{
    std::optional<double> lowest;
    for (const limit& each : limits) {
        if (each.covers(counted)) {
            lowest = std::min(each.percent, lowest.value_or(each.percent));
        }
    }
    return lowest;
}

} // namespace chainpmu::cli::compare
