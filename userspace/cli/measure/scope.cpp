// SPDX-License-Identifier: MIT
#include "scope.hpp"

#include "frame/command.hpp"
#include "machine/system.hpp"
#include "support/sysfs.hpp"

#include <chainpmu/catalogue.hpp>

#include <mntent.h>

#include <algorithm>

namespace chainpmu::cli::measure {
namespace {

namespace fs = std::filesystem;

// A version 1 hierarchy with perf_event comes first: while it is mounted, version 2 lacks that
// controller.
fs::path cgroup_root()
{
    fs::path root;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> mounts(setmntent("/proc/mounts", "re"),
                                                                 endmntent);
    while (const mntent* each = mounts ? getmntent(mounts.get()) : nullptr) {
        const std::string_view type = each->mnt_type;
        if (type == "cgroup" && hasmntopt(each, "perf_event") != nullptr) {
            return each->mnt_dir;
        }
        if (type == "cgroup2" && root.empty()) {
            root = each->mnt_dir;
        }
    }
    if (root.empty()) {
        throw std::runtime_error("no cgroups are mounted: run 'sudo mount -t cgroup2 none "
                                 "/sys/fs/cgroup'");
    }
    return root;
}

fs::path cgroup_folder(const std::string& name)
{
    const fs::path root = cgroup_root();
    const fs::path folder =
        name.starts_with(root.string()) ? fs::path(name) : root / fs::path(name).relative_path();
    if (std::error_code missing; name.empty() || !fs::exists(folder / "cgroup.procs", missing)) {
        throw usage_error("there is no cgroup " + in_quotes(name) + ": name a folder under " +
                          root.string());
    }
    return folder;
}

part named(part whole, std::string part_name::* member, std::string label, const std::string& title)
{
    whole.name.*member = std::move(label);
    whole.name.title += (whole.name.title.empty() ? "" : ", ") + title;
    return whole;
}

// Keeps a part to these CPUs. False if it has no target left.
bool confine(part& some, const std::set<int>& cpus)
{
    std::erase_if(some.targets, [&](const target& each) {
        return each.what == target::kind::cpu && !cpus.contains(each.id);
    });
    if (some.only_cpus.empty()) {
        some.only_cpus = cpus;
    }
    return !some.targets.empty();
}

// A CPU's core, as perf names it: "S0-D0-C2".
std::string core_of(int cpu)
{
    const auto number = [&](const char* file) {
        return std::to_string(
            parse_number(first_line(cpu_folder(cpu) / "topology" / file)).value_or(0));
    };
    return 'S' + number("physical_package_id") + "-D" + number("die_id") + "-C" + number("core_id");
}

std::vector<part> one_for_each_cpu(const part& whole, bool joins_siblings)
{
    // Device trees may number the cores of each cluster from 0, so a name need not be unique.
    std::map<int, std::set<int>> by_first;
    for (const target& each : whole.targets) {
        const std::optional<std::set<int>> siblings =
            parse_ranges(first_line(cpu_folder(each.id) / "topology/thread_siblings_list"));
        by_first[joins_siblings && siblings ? *siblings->begin() : each.id].insert(each.id);
    }

    std::vector<part> parts;
    for (const auto& [first, cpus] : by_first) {
        const std::string core = core_of(*cpus.begin());
        parts.push_back(
            joins_siblings ? named(whole, &part_name::core, core, core + ", " + name_cpus(cpus))
                           : named(whole, &part_name::cpu, std::to_string(first), name_cpus(cpus)));
        parts.back().name.cpus_in_core = joins_siblings ? cpus.size() : 0;
        confine(parts.back(), cpus);
    }
    return parts;
}

std::vector<part> one_for_each_thread(const part& whole)
{
    std::vector<part> parts;
    for (const target& each : whole.targets) {
        for (const pid_t thread : each.what == target::kind::thread ? std::vector{each.id}
                                                                    : detail::threads_of(each.id)) {
            const std::string label = thread_label(thread);
            parts.push_back(
                named({.targets = {target::thread(thread)}}, &part_name::thread, label, label));
        }
    }
    return parts;
}

std::vector<part> one_for_each_core_type(const std::vector<part>& wholes)
{
    const std::vector<catalogue> models = catalogue::of_this_machine();
    if (models.empty()) {
        throw std::runtime_error(
            "this machine does not say what its cores are: leave out --per-core-type");
    }

    std::vector<part> parts;
    for (const part& whole : wholes) {
        for (const catalogue& model : models) {
            const std::set<int> cpus(model.cpus().begin(), model.cpus().end());
            const std::string table = fs::path(model.table()).filename();
            part next = named(whole, &part_name::core_type, model.cpu(),
                              model.cpu() + (table.empty() ? "" : " (" + table + ')') +
                                  (whole.only_cpus.empty() ? ", " + name_cpus(cpus) : ""));
            if (confine(next, cpus)) {
                parts.push_back(std::move(next));
            }
        }
    }
    return parts;
}

std::string name_tasks(const std::vector<pid_t>& tasks, const char* one, const char* many)
{
    std::vector<std::string> ids(tasks.size());
    std::transform(tasks.begin(), tasks.end(), ids.begin(),
                   [](pid_t task) { return std::to_string(task); });
    return (ids.size() == 1 ? one : many) + join(ids, ",");
}

} // namespace

std::string thread_label(pid_t thread)
{
    const std::string id = std::to_string(thread);
    return first_line("/proc/" + id + "/comm").append("-").append(id);
}

std::string scope::subject() const
{
    if (!threads.empty()) {
        return name_tasks(threads, "thread ", "threads ");
    }
    if (!processes.empty()) {
        return name_tasks(processes, "process ", "processes ");
    }
    return cpus.empty() ? '\'' + join(program, " ") + '\'' : name_cpus(cpus);
}

std::string scope::shared_subject() const
{
    return is_program() && !program.empty() ? '\'' + program.front() + '\'' : subject();
}

std::set<int> scope::online_cpus() const
{
    std::set<int> online = cpus_that_are("online");
    if (!all_cpus && !cpus.empty()) {
        std::erase_if(online, [&](int cpu) { return !cpus.contains(cpu); });
    }
    return online;
}

std::vector<part> scope::parts(pid_t child) const
{
    part whole;
    for (const int cpu : cpus.empty() ? cpus : online_cpus()) {
        whole.targets.push_back(target::cpu(cpu));
    }
    for (const pid_t process : is_program() ? std::vector{child} : processes) {
        whole.targets.push_back(target::process(process));
    }
    for (const pid_t thread : threads) {
        whole.targets.push_back(target::thread(thread));
    }

    std::vector<part> all{whole};
    if (division == division::by_thread) {
        all = one_for_each_thread(whole);
    } else if (division != division::none) {
        all = one_for_each_cpu(whole, division == division::by_core);
    }
    if (by_core_type) {
        all = one_for_each_core_type(all);
    }

    std::vector<part> in_cgroups;
    for (const std::string& name : cgroups) {
        for (const part& each : all) {
            in_cgroups.push_back(named(each, &part_name::cgroup, name, "cgroup " + name));
            in_cgroups.back().cgroup = cgroup_folder(name);
        }
    }
    return cgroups.empty() ? all : in_cgroups;
}

} // namespace chainpmu::cli::measure
