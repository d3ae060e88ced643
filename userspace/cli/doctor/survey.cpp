// SPDX-License-Identifier: MIT
#include "survey.hpp"

#include "machine/machine.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <sys/klog.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace chainpmu::cli::doctor {
namespace fs = std::filesystem;
namespace {

constexpr const char* device_tree = "/sys/firmware/devicetree/base";
constexpr std::size_t log_lines = 12;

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

// A property of the device tree, up to the end of its first string.
std::string first_string(const fs::path& path)
{
    const std::string strings = first_line(path);
    return strings.substr(0, strings.find('\0'));
}

// Interconnects, memory controllers and power managers have "pmu" nodes too.
bool names_core_pmu(const std::string& compatible)
{
    const auto prefixes = {"arm,cortex-", "arm,neoverse-",   "arm,c1-",        "apple,",
                           "brcm,vulcan", "cavium,",         "nvidia,carmel-", "nvidia,denver-",
                           "qcom,kryo",   "samsung,mongoose"};
    return compatible == "arm,armv8-pmuv3" ||
           (compatible.ends_with("-pmu") &&
            std::any_of(prefixes.begin(), prefixes.end(),
                        [&](const char* prefix) { return compatible.starts_with(prefix); }));
}

tree_node find_pmu_node()
{
    std::error_code error;
    // Booted by ACPI, the kernel may still show a stub of a tree.
    if (!fs::exists(fs::path(device_tree) / "cpus", error)) {
        return tree_node::no_tree;
    }

    tree_node best = tree_node::missing;
    for (const fs::path& file : fs::recursive_directory_iterator(
             device_tree, fs::directory_options::skip_permission_denied)) {
        if (file.filename() != "compatible") {
            continue;
        }
        const fs::path node = file.parent_path();
        const std::vector<std::string> names = split(first_line(file), '\0');
        const std::string status = first_string(node / "status");
        if (std::any_of(names.begin(), names.end(), names_core_pmu) &&
            (status.empty() || status.starts_with("ok"))) {
            const bool named = exists(node / "interrupts") || exists(node / "interrupts-extended");
            best = std::max(best, named ? tree_node::with_interrupt : tree_node::without_interrupt);
        }
    }
    return best;
}

std::map<std::string, std::set<int>> find_cores(const std::set<int>& online)
{
    const std::string line = first_line_with("/proc/cpuinfo", "model name");
    const std::string model = line.empty() ? "unknown" : line.substr(line.find(':') + 2);

    std::map<std::string, std::set<int>> cores;
    for (const int cpu : online) {
        const std::string midr = first_line("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                                            "/regs/identification/midr_el1");
        // The upper half of the register is reserved.
        cores[midr.size() < 8 ? model : "MIDR 0x" + midr.substr(midr.size() - 8)].insert(cpu);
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
    found.board = first_string(fs::path(device_tree) / "model");
    if (found.board.empty()) {
        found.board = first_line("/sys/class/dmi/id/product_name");
    }
    found.user = geteuid();
    found.is_x86_guest = !first_line_with("/proc/cpuinfo", " hypervisor").empty();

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
    found.pmu_node = find_pmu_node();

    found.module_loaded = machine.module() != nullptr;
    found.module_installed =
        !first_line_with("/lib/modules/" + found.kernel + "/modules.dep", "/" CHAINPMU_NAME ".ko")
             .empty();
    found.module_version = first_line("/sys/module/" CHAINPMU_NAME "/version");
    for (const std::string& name : list_folder(CHAINPMU_SYSFS_DIR "/caps")) {
        found.capabilities[name] = first_line(CHAINPMU_SYSFS_DIR "/caps/" + name);
    }

    found.paranoid = machine.paranoid;
    found.user_access = machine.user_access;
    found.log = read_log();
    return found;
}

} // namespace chainpmu::cli::doctor
