// SPDX-License-Identifier: MIT
#include "judgement.hpp"

#include "frame/command.hpp"
#include "frame/output.hpp"
#include "measure/counters.hpp"
#include "resolve/resolver.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

// Empty for what is no event here, such as the elapsed time.
std::optional<detail::event_spec> event_spelt(const std::string& text)
{
    try {
        return detail::resolver().settle(detail::parse_event(text));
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

// The clocks ignore privilege levels.
bool leaves_out_kernel(const quantity& counted)
{
    const std::optional<detail::event_spec> event = event_spelt(counted.event);
    return !counted.is_nanoseconds && event && event->has_modifier("u") &&
           !event->has_modifier("k");
}

enum class likeness { none, but_for_modifiers, same };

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
    return after.is_nanoseconds || one->modifiers == other->modifiers ? likeness::same
                                                                      : likeness::but_for_modifiers;
}

std::optional<series> old_count_of(const quantity& after, const side& before,
                                   std::vector<std::string>& notes)
{
    const auto find = [&](likeness wanted) {
        return std::find_if(
            before.quantities.begin(), before.quantities.end(),
            [&](const quantity& each) { return likeness_of(each, after) == wanted; });
    };
    if (const auto same = find(likeness::same); same != before.quantities.end()) {
        return same->counted;
    }

    if (after.counted) {
        const auto similar = find(likeness::but_for_modifiers);
        notes.push_back(similar == before.quantities.end()
                            ? "the baseline lacks " + in_quotes(after.name) + ": save it again"
                            : "the baseline has " + in_quotes(similar->event) +
                                  ", which counts other privilege levels than " +
                                  in_quotes(after.event) + ": save it again as this user");
    }
    return std::nullopt;
}

void note_missing_kernel(outcome& compared)
{
    std::vector<std::string> names;
    for (const verdict& each : compared.verdicts) {
        if (each.is_user_mode_only && each.after.counted) {
            names.push_back(in_quotes(each.after.name));
        }
    }
    if (!names.empty()) {
        compared.notes.push_back(
            "the kernel's part of " + join(names, ", ") +
            " was not counted, so a change there does not show" +
            (measure::may_count_kernel()
                 ? ""
                 : "; to count it, run 'sudo sysctl kernel.perf_event_paranoid=1'"));
    }
}

} // namespace

bool limit::covers(const quantity& counted) const
{
    if (detail::plain_name(event) == detail::plain_name(counted.name)) {
        return true;
    }
    const std::optional<detail::event_spec> wanted = event_spelt(event);
    const std::optional<detail::event_spec> actual = event_spelt(counted.event);
    if (!wanted || !actual || !are_one_event(*wanted, *actual)) {
        return false;
    }
    detail::event_spec as_ordinary_user = *wanted;
    as_ordinary_user.add_modifiers(wanted->has_modifier("ukh") ? "" : "u");
    return wanted->modifiers.empty() || wanted->modifiers == actual->modifiers ||
           as_ordinary_user.modifiers == actual->modifiers;
}

void judge(outcome& compared, const side& before, const side& after,
           const std::vector<limit>& limits)
{
    for (const quantity& each : after.quantities) {
        verdict next{each, old_count_of(each, before, compared.notes)};
        next.is_user_mode_only = leaves_out_kernel(each);
        if (next.before && each.counted) {
            next.change.emplace(*next.before, *each.counted, compared.confidence_percent / 100);
        }
        for (const limit& given : limits) {
            if (given.covers(each)) {
                next.limit = std::min(given.percent, next.limit.value_or(given.percent));
            }
        }
        if (next.limit && next.change && next.change->percent && !next.is_exceeded() &&
            next.change->percent->high > *next.limit) {
            compared.notes.push_back(fmt::format(
                "the runs vary too much to rule out a rise of {:g}% in {}: raise --runs",
                *next.limit, in_quotes(each.name)));
        }
        compared.verdicts.push_back(std::move(next));
    }
    note_missing_kernel(compared);
}

int enforce(const outcome& compared, const std::vector<limit>& limits)
{
    std::vector<std::string> complaints;
    const auto unchecked = [&](const std::string& name, const std::string& cause) {
        complaints.push_back("the limit on " + in_quotes(name) + " cannot be checked: " + cause);
    };

    for (const verdict& each : compared.verdicts) {
        if (each.is_exceeded()) {
            complaints.push_back(
                fmt::format("{} rose by more than {:g}%", in_quotes(each.after.name), *each.limit));
        } else if (each.limit && !each.change) {
            unchecked(each.after.name, each.after.counted ? "the old command has no count of it"
                                                          : each.after.missing);
        }
    }
    for (const limit& given : limits) {
        if (std::none_of(compared.verdicts.begin(), compared.verdicts.end(),
                         [&](const verdict& each) { return given.covers(each.after); })) {
            unchecked(given.event, "no count has that name; give one from the report");
        }
    }

    std::for_each(complaints.begin(), complaints.end(), complain);
    return complaints.empty() ? exit_success : exit_failure;
}

} // namespace chainpmu::cli::compare
