// SPDX-License-Identifier: MIT
#include "pmu_view.hpp"

#include "architected.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>

namespace chainpmu::detail {
namespace {

constexpr std::uint64_t cpu_cycles = 0x11;

// By the files' names, which spares reading each.
std::set<std::uint64_t> listed_numbers(const pmu& pmu)
{
    const std::vector<std::string> files = pmu.event_files();
    const std::string prefix = pmu.is_module() ? CHAINPMU_EVENT_NAME_PREFIX : "";
    std::set<std::uint64_t> numbers;

    for (const architected_event& event : architected_events()) {
        if (std::binary_search(files.begin(), files.end(), prefix + fold(event.name))) {
            numbers.insert(event.number);
        }
    }
    return numbers;
}

} // namespace

pmu_view::pmu_view(const cpu_model& model)
    : model_(model), pmu_(model.is_arm() ? CHAINPMU_NAME : "cpu"), tied_(model.is_arm()),
      architected_(model.is_arm())
{
}

pmu_view::pmu_view(const online_model& online, const machine& machine, bool mixed)
    : pmu_view(online.model)
{
    tied_ = tied_ && mixed;
    mixed_ = mixed;
    if (!model_.is_arm()) {
        return;
    }

    std::vector<const pmu*> in_tree;
    for (const pmu& pmu : machine.cores) {
        if (pmu.is_module()) {
            of_module_ = listed_numbers(pmu);
        } else if (pmu.covers_any(online.cpus)) {
            in_tree.push_back(&pmu);
        }
    }
    if (in_tree.empty()) {
        return;
    }

    // Every PMUv3 has this event.
    if (std::set numbers = listed_numbers(*in_tree.front()); numbers.contains(cpu_cycles)) {
        of_in_tree_ = std::move(numbers);
    }
    if (!of_module_) {
        architected_ = of_in_tree_.has_value();
        pmu_ = in_tree.size() == 1 ? in_tree.front()->name : "";
        tied_ = false;
    }
}

std::optional<bool> pmu_view::advertises(std::uint64_t config) const
{
    // sysfs has no file for a number that has no name.
    const auto events = architected_events();
    if (!can_be_advertised(config) ||
        std::none_of(events.begin(), events.end(),
                     [&](const architected_event& event) { return event.number == config; })) {
        return std::nullopt;
    }
    // The module lists what any core has.
    if (of_module_ && (!mixed_ || !of_module_->contains(config))) {
        return of_module_->contains(config);
    }
    // Older kernels have no names for the events from 0x4000.
    if (of_in_tree_ && (config < 0x4000 || of_in_tree_->contains(config))) {
        return of_in_tree_->contains(config);
    }
    return std::nullopt;
}

std::string pmu_view::perf_spelling(std::uint64_t config) const
{
    if (pmu_.empty()) {
        return 'r' + hex(config).substr(2);
    }
    return pmu_ + '/' + perf_terms(model_, config) +
           (tied_ ? ",core_type=" + hex(model_.core_type) : "") + '/';
}

} // namespace chainpmu::detail
