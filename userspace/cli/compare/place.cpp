// SPDX-License-Identifier: MIT
#include "place.hpp"

#include "frame/command.hpp"
#include "metrics/metric_table.hpp"
#include "support/affinity.hpp"
#include "support/sysfs.hpp"

#include <algorithm>

namespace chainpmu::cli::compare {
namespace {

// Empty if any will do.
std::string model_of(const std::vector<side>& benchmarks)
{
    for (const side& each : benchmarks) {
        if (each.conditions.cpu != benchmarks.front().conditions.cpu) {
            throw std::runtime_error(
                in_quotes(benchmarks.front().name) + " and " + in_quotes(each.name) +
                " were saved on different types of core: compare one at a time");
        }
    }
    return benchmarks.empty() ? "" : benchmarks.front().conditions.cpu;
}

} // namespace

place choose_place(const std::set<int>& listed, const std::vector<side>& benchmarks)
{
    const affinity allowed;
    std::vector<detail::online_model> places;
    for (const detail::metrics::core& core : detail::metrics::core::of_this_machine()) {
        const std::vector<int>& own = core.events.cpus();
        const std::set<int> online = cpus_that_are("online");
        detail::online_model next{core.model,
                                  own.empty() ? std::vector(online.begin(), online.end()) : own};
        std::erase_if(next.cpus, [&](int cpu) {
            return listed.empty() ? !allowed.had(cpu) : !listed.contains(cpu);
        });
        if (!next.cpus.empty()) {
            places.push_back(std::move(next));
        }
    }
    if (!listed.empty() && places.size() > 1) {
        throw usage_error(name_cpus(listed) +
                          " are of several types: choose those of one, such as " +
                          name_cpus({places.back().cpus.begin(), places.back().cpus.end()}));
    }

    const std::string model = model_of(benchmarks);
    std::erase_if(places,
                  [&](const auto& each) { return !model.empty() && each.model.id != model; });
    if (places.empty()) {
        throw std::runtime_error(
            "the baseline is from a core of type " + in_quotes(model) +
            (listed.empty() ? ", and this process can run on none: make one here with --save"
                            : ", and those of --cpu are not: leave that out"));
    }
    const detail::online_model fastest = detail::fastest_of(places, "/");
    const std::set<int> cpus(fastest.cpus.begin(), fastest.cpus.end());
    return {cpus, {fastest.model.id, first_line("/proc/sys/kernel/osrelease"), governor_of(cpus)}};
}

std::string governor_of(const std::set<int>& cpus, const std::filesystem::path& root)
{
    std::set<std::string> governors;
    for (const int cpu : cpus) {
        const std::string own = first_line(cpu_folder(cpu, root) / "cpufreq/scaling_governor");
        governors.insert(own.empty() ? "none" : own);
    }
    return join({governors.begin(), governors.end()}, " and ");
}

} // namespace chainpmu::cli::compare
