// SPDX-License-Identifier: MIT
#include "capacity.hpp"

#include "open_plan.hpp"

#include <chainpmu/event_set.hpp>

namespace chainpmu::detail {
namespace {

// The most instruction events that open as a group with `others`, and of which `is_good` approves.
std::size_t most_fitting(const std::vector<event>& others, bool (*is_good)(event_set&))
{
    const resolver here;
    const auto fit = [&](std::size_t number) {
        std::vector<event> events(number, "instructions");
        events.insert(events.end(), others.begin(), others.end());
        try {
            event_set trial(
                open_plan(here, here.read(events), {.multiplex = false, .direct = false}));
            return is_good(trial);
        } catch (const std::system_error&) {
            return false;
        }
    };

    std::size_t fitting = 0;
    for (std::size_t stride = 32; stride > 0; stride /= 2) {
        fitting += fit(fitting + stride) ? stride : 0;
    }
    return fitting;
}

bool gets_counters(event_set& trial)
{
    std::vector<count> counted(trial.events().size());
    trial.measure([] {}, counted);
    return counted.front().coverage() > 0;
}

} // namespace

std::size_t largest_group()
{
    return most_fitting({}, [](event_set& /*trial*/) { return true; });
}

std::size_t free_counters()
{
    // If nothing can be counted now, any plan will do: opening its events will say why.
    constexpr std::size_t usual = 6;
    const std::size_t fitting = most_fitting({"cycles"}, gets_counters);
    return fitting == 0 ? usual : fitting;
}

} // namespace chainpmu::detail
