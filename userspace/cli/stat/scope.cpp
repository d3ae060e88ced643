// SPDX-License-Identifier: MIT
#include "scope.hpp"

#include "support/sysfs.hpp"

#include <chainpmu/catalogue.hpp>

#include <algorithm>
#include <climits>

namespace chainpmu::cli::stat {
namespace {

std::set<int> cpus_of(const arguments& given)
{
    if (!given.has("--cpu")) {
        return given.has("--all-cpus") ? cpus_that_are("online") : std::set<int>{};
    }

    const std::string list = join(given.all("--cpu"), ",");
    const std::optional<std::set<int>> cpus = parse_ranges(list);
    if (!cpus) {
        throw usage_error("--cpu takes a list such as 0,2-3, not " + in_quotes(list));
    }
    const std::set<int> online = cpus_that_are("online");
    for (const int cpu : *cpus) {
        if (!online.contains(cpu)) {
            throw usage_error(name_cpus({cpu}) + " is not online: choose from " +
                              name_cpus(online));
        }
    }
    return *cpus;
}

std::vector<pid_t> processes_of(const arguments& given)
{
    std::set<pid_t> processes;
    for (const std::string& list : given.all("--pid")) {
        // pgrep puts each on a line, and pidof puts spaces between them.
        std::string words = list.empty() ? "," : list;
        std::replace_if(
            words.begin(), words.end(), [](char each) { return each == ' ' || each == '\n'; }, ',');
        for (const std::string& word : split(words, ',')) {
            const std::uint64_t process = parse_number(word).value_or(0);
            if (process == 0 || process > INT_MAX) {
                throw usage_error("--pid takes process IDs, not " + in_quotes(list));
            }
            processes.insert(static_cast<pid_t>(process));
        }
    }
    return {processes.begin(), processes.end()};
}

std::vector<part> one_for_each_core_type(const std::vector<target>& targets)
{
    std::vector<part> parts;
    for (const catalogue& model : catalogue::of_this_machine()) {
        const std::set<int> cpus(model.cpus().begin(), model.cpus().end());
        const std::string table = std::filesystem::path(model.table()).filename();
        part next{
            {"core_type", model.cpu(),
             model.cpu() + (table.empty() ? "" : " (" + table + ')') + ", " + name_cpus(cpus)},
            targets,
            cpus};

        std::erase_if(next.targets, [&](const target& each) {
            return each.what == target::kind::cpu && !cpus.contains(each.id);
        });
        if (!next.targets.empty()) {
            parts.push_back(std::move(next));
        }
    }
    if (parts.empty()) {
        throw std::runtime_error(
            "this machine does not say what its cores are: leave out --per-core-type");
    }
    return parts;
}

} // namespace

scope::scope(const arguments& given)
    : program_(given.program), cpus_(cpus_of(given)),
      all_cpus_(given.has("--all-cpus") && !given.has("--cpu")), processes_(processes_of(given)),
      by_core_type_(given.has("--per-core-type"))
{
}

std::string scope::subject() const
{
    if (processes_.empty()) {
        return cpus_.empty() ? '\'' + join(program_, " ") + '\'' : name_cpus(cpus_);
    }
    std::vector<std::string> ids(processes_.size());
    std::transform(processes_.begin(), processes_.end(), ids.begin(),
                   [](pid_t process) { return std::to_string(process); });
    return (ids.size() == 1 ? "process " : "processes ") + join(ids, ",");
}

std::set<int> scope::online_cpus() const
{
    std::set<int> online = cpus_that_are("online");
    if (!all_cpus_ && !cpus_.empty()) {
        std::erase_if(online, [&](int cpu) { return !cpus_.contains(cpu); });
    }
    return online;
}

std::vector<part> scope::parts(pid_t program) const
{
    std::vector<target> targets;
    for (const int cpu : cpus_.empty() ? cpus_ : online_cpus()) {
        targets.push_back(target::cpu(cpu));
    }
    for (const pid_t process : is_program() ? std::vector{program} : processes_) {
        targets.push_back(target::process(process));
    }
    return by_core_type_ ? one_for_each_core_type(targets) : std::vector{part{.targets = targets}};
}

} // namespace chainpmu::cli::stat
