// SPDX-License-Identifier: MIT
#include "diff.hpp"

#include "selection.hpp"

namespace chainpmu::cli::events {
namespace {

void explain_absence(difference& absent, const catalogue& lacking, std::uint64_t config)
{
    for (const catalogue_entry& entry : lacking.events()) {
        if (entry.origin == event_origin::table && entry.config == config &&
            absent.listed_as.empty()) {
            absent.listed_as = entry.name;
        }
        if (entry.origin == event_origin::architected && fold(entry.name) == fold(absent.name)) {
            absent.architected = true;
        }
    }
}

} // namespace

std::string difference::kind() const
{
    if (first && second) {
        return "renumbered";
    }
    return first ? "only_first" : "only_second";
}

comparison::comparison(const catalogue& first, const catalogue& second)
    : first(first), second(second)
{
    std::map<std::string, difference> names;
    for (const auto& [model, side] :
         {std::pair{&second, &difference::second}, std::pair{&first, &difference::first}}) {
        for (const catalogue_entry& entry : model->events()) {
            if (entry.origin == event_origin::table) {
                difference& both = names[fold(entry.name)];
                both.name = entry.name;
                both.*side = entry.config;
            }
        }
    }

    for (auto& [key, both] : names) {
        if (both.first == both.second) {
            ++agreed;
            continue;
        }
        if (!both.first) {
            explain_absence(both, first, *both.second);
        } else if (!both.second) {
            explain_absence(both, second, *both.first);
        }
        differences.push_back(std::move(both));
    }
}

} // namespace chainpmu::cli::events
