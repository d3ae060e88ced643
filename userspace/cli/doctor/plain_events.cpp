// SPDX-License-Identifier: MIT
#include "plain_events.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::cli::doctor {
namespace {

constexpr const char* unbind_in_tree =
    "initcall_blacklist=armv8_pmu_driver_init  # on the kernel's command line";

bool has_unreachable_events(const survey& machine, const experiments& tried)
{
    return machine.module_loaded && machine.in_tree.size() > 1 && in_tree_is_broken(machine, tried);
}

} // namespace

bool in_tree_is_broken(const survey& machine, const experiments& tried)
{
    return !machine.in_tree.empty() &&
           (!machine.cpus_with_in_tree(false).empty() ||
            machine.capability("in_tree") == "no-interrupt" ||
            std::any_of(tried.interrupts.begin(), tried.interrupts.end(),
                        [](const auto& on_cpu) { return !on_cpu.second; }));
}

std::optional<finding> judge_plain_events(const survey& machine, const experiments& tried)
{
    // No module ever sees those events, so trying the generic one would prove nothing.
    if (has_unreachable_events(machine, tried)) {
        return finding{"plain.clusters", verdict::problem,
                       "Newer versions of perf send plain events to each cluster's own PMU, where "
                       "no module can take them, so some are not sampled or not on every CPU. Name "
                       "chainpmu_cycles, or keep the kernel's own driver out.",
                       unbind_in_tree};
    }

    std::set<int> working;
    std::set<int> failing;
    for (const auto& [cpu, result] : tried.plain) {
        if (result != trial::unknown) {
            (result == trial::sampled ? working : failing).insert(cpu);
        }
    }
    if (!failing.empty() && machine.module_loaded) {
        return finding{"plain.fails", verdict::problem,
                       "Plain 'cycles' gives no samples on " + name_cpus(failing) +
                           ", so tools that name no PMU are wrong there.",
                       machine.in_tree.empty() || machine.capability("take_over") == "1"
                           ? "sudo dmesg | grep chainpmu:"
                           : "sudo rmmod chainpmu && sudo insmod chainpmu.ko take_over=auto"};
    }
    if (!failing.empty() || working.empty()) {
        return std::nullopt;
    }
    return finding{"plain.works", verdict::ok,
                   "Plain 'cycles' counts and gives samples for this user on " +
                       name_cpus(working) + '.'};
}

std::vector<finding> lasting_fixes(const survey& machine, const experiments& tried)
{
    std::vector<finding> fixes;

    if (!machine.tree.clashes.empty()) {
        fixes.push_back({"tree.clash", verdict::warning,
                         "The device tree gives the PMU an interrupt of another device: " +
                             join(machine.tree.clashes, "; ") + '.',
                         "dtc -I fs /proc/device-tree | grep -A8 'pmu.* {'"});
    }
    if (!machine.overlay.empty()) {
        fixes.push_back({"lasting.overlay", verdict::note,
                         "With this overlay, pmu.dts, the kernel's own driver works from the next "
                         "boot, without the module. It names the interrupt that the module found.",
                         "dtc -o pmu.dtbo pmu.dts  # and have the boot loader apply it",
                         machine.overlay});
    }
    if (has_unreachable_events(machine, tried)) {
        fixes.push_back({"lasting.blacklist", verdict::note,
                         "With the kernel's own driver kept out at boot, the module gets every "
                         "event of every tool, also on big.LITTLE. A KVM host's guests then have "
                         "no counters.",
                         unbind_in_tree});
    }
    return fixes;
}

} // namespace chainpmu::cli::doctor
