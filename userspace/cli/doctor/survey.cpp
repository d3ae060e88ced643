// SPDX-License-Identifier: MIT
#include "survey.hpp"

#include "machine/machine.hpp"
#include "machine/system.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <sys/klog.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace chainpmu::cli::doctor {
namespace {

constexpr std::size_t log_lines = 12;
constexpr const char* tree_folder = "/sys/firmware/devicetree/base";

std::string first_line_with(const std::string& path, const std::string& part)
{
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.find(part) != std::string::npos) {
            return line;
        }
    }
    return "";
}

// By what its firmware calls the machine. A cloud's bare metal says so there.
bool firmware_is_virtual()
{
    const std::string name = first_line("/sys/class/dmi/id/sys_vendor") + ' ' +
                             first_line("/sys/class/dmi/id/product_name");
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    const auto signs = {"QEMU", "KVM", "Virtual", "VMware", "Amazon EC2", "Compute Engine"};
    return std::any_of(signs.begin(), signs.end(), has) && !has(".metal");
}

std::map<std::string, std::set<int>> find_cores(const std::set<int>& online)
{
    const std::string line = first_line_with("/proc/cpuinfo", "model name");
    const std::string model = line.empty() ? "unknown" : line.substr(line.find(':') + 2);

    std::map<std::string, std::set<int>> cores;
    for (const int cpu : online) {
        const std::optional<detail::cpu_model> arm = detail::arm_model_of(cpu, "/");
        cores[arm ? "MIDR " + arm->full_id() : model].insert(cpu);
    }
    return cores;
}

std::optional<std::vector<std::string>> read_log()
{
    constexpr int read_all = 3;
    constexpr int buffer_size = 10;

    std::string log(static_cast<std::size_t>(std::max(klogctl(buffer_size, nullptr, 0), 0)), '\0');
    const int length = klogctl(read_all, log.data(), static_cast<int>(log.size()));
    if (length < 0) {
        return std::nullopt;
    }
    log.resize(static_cast<std::size_t>(length));

    std::vector<std::string> lines;
    for (const std::string& line : split(log, '\n')) {
        if (line.find(CHAINPMU_NAME ": ") != std::string::npos ||
            line.find("perfevents: ") != std::string::npos ||
            line.find("Performance Events: ") != std::string::npos) {
            lines.push_back(line.substr(line.find('>') + 1));
        }
    }
    lines.erase(lines.begin(),
                lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), log_lines)));
    return lines;
}

std::vector<std::string> find_overlay(const survey& machine)
{
    if (machine.capability("interrupt_source") == "firmware") {
        return {};
    }

    const std::map<int, gic_line> lines = parse_lines(machine.capability("interrupt_lines"));
    std::vector<wired_cpu> cpus;
    for (const int cpu : cpus_that_are("present")) {
        std::error_code missing;
        const std::filesystem::path node =
            std::filesystem::canonical(cpu_folder(cpu) / "of_node", missing);
        if (missing || !lines.contains(cpu)) {
            return {};
        }
        cpus.push_back({node, lines.at(cpu)});
    }
    return make_overlay(tree_folder, cpus);
}

} // namespace

std::string survey::capability(const std::string& name) const
{
    return capabilities.contains(name) ? capabilities.at(name) : "";
}

std::set<int> survey::cpus_with_in_tree(bool has) const
{
    std::set<int> cpus = online;
    std::erase_if(cpus, [&](int cpu) {
        return has != std::any_of(in_tree.begin(), in_tree.end(),
                                  [&](const auto& pmu) { return pmu.second.contains(cpu); });
    });
    return cpus;
}

survey take_survey()
{
    utsname system{};
    uname(&system);

    survey found;
    found.kernel = system.release;
    found.architecture = system.machine;
    found.tree = device_tree::read(tree_folder);
    found.board = found.tree.model;
    if (found.board.empty()) {
        found.board = first_line("/sys/class/dmi/id/product_name");
    }
    found.user = geteuid();
    found.is_guest = found.tree.is_virtual || firmware_is_virtual() ||
                     !first_line_with("/proc/cpuinfo", " hypervisor").empty();

    found.online = cpus_that_are("online");
    if (found.online.empty()) {
        throw std::runtime_error("cannot list the CPUs: run 'sudo mount -t sysfs none /sys'");
    }
    found.offline = cpus_that_are("present");
    std::erase_if(found.offline, [&](int cpu) { return found.online.contains(cpu); });
    found.cores = find_cores(found.online);

    const detail::machine machine = detail::machine::discover();
    for (const detail::pmu& pmu : machine.in_tree()) {
        found.in_tree[pmu.name] = exists(pmu.directory / "cpus") ? pmu.cpus : found.online;
    }

    found.module_loaded = machine.module() != nullptr;
    found.module_installed =
        !first_line_with("/lib/modules/" + found.kernel + "/modules.dep", "/" CHAINPMU_NAME ".ko")
             .empty();
    found.module_version = first_line("/sys/module/" CHAINPMU_NAME "/version");
    for (const std::string& name : list_folder(CHAINPMU_SYSFS_DIR "/caps")) {
        found.capabilities[name] = first_line(CHAINPMU_SYSFS_DIR "/caps/" + name);
    }
    found.overlay = find_overlay(found);

    found.paranoid = machine.paranoid;
    found.user_access = machine.user_access;
    found.is_filtered = detail::seccomp_refuses_events();
    found.log = read_log();
    return found;
}

} // namespace chainpmu::cli::doctor
