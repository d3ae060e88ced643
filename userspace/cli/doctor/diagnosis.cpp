// SPDX-License-Identifier: MIT
#include "diagnosis.hpp"

#include "plain_events.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::doctor {
namespace {

using enum verdict;

constexpr const char* as_root = "sudo chainpmu doctor";
constexpr const char* enable_virtual_pmu =
    "qemu-system-$(uname -m) -cpu host,pmu=on ...  # on the host";
constexpr const char* allow_in_container =
    "docker run --cap-add PERFMON ...  # or the like, on the host";
constexpr const char* read_module_log = "sudo dmesg | grep chainpmu:";

// Some processors count an extra instruction for each interrupt.
constexpr std::int64_t loop_tolerance = loop_instructions / 1000;
// A Cortex-A53 may count extra ones at each branch too (erratum 855827). Arm does not say how many.
constexpr std::int64_t loop_excess = loop_tolerance + 9 * loop_branches;

std::string name_pmu_version(const std::string& field)
{
    static const std::map<std::string, std::string> names{
        {"1", "PMUv3"},   {"4", "PMUv3p1"}, {"5", "PMUv3p4"}, {"6", "PMUv3p5"},
        {"7", "PMUv3p7"}, {"8", "PMUv3p8"}, {"9", "PMUv3p9"}};
    return names.contains(field) ? names.at(field) : "PMU version " + field;
}

class examination {
public:
    examination(const survey& machine, const experiments& tried) : machine_(machine), tried_(tried)
    {
    }

    std::vector<finding> run()
    {
        if (machine_.module_loaded) {
            check_module();
        } else if (machine_.in_tree.empty()) {
            explain_missing_driver();
        } else {
            check_in_tree_alone();
        }
        check_core_types();
        check_offline_cpus();
        check_in_tree_interrupt();
        if (machine_.module_loaded) {
            check_module_interrupt();
        }
        check_access();
        check_direct_reads();
        check_loop();
        check_recording();
        if (const std::optional<finding> plain = judge_plain_events(machine_, tried_)) {
            found_.push_back(*plain);
        }
        offer_search();
        if (!module_found_no_pmu()) {
            const std::vector<finding> fixes = lasting_fixes(machine_, tried_);
            found_.insert(found_.end(), fixes.begin(), fixes.end());
        }
        return std::move(found_);
    }

private:
    void add(const char* id, verdict verdict, std::string text, std::string fix = "")
    {
        found_.push_back({id, verdict, std::move(text), std::move(fix)});
    }

    [[nodiscard]] std::string load_module() const
    {
        return machine_.module_installed
                   ? "sudo modprobe chainpmu"
                   : "make && sudo insmod chainpmu.ko  # in chainpmu's source";
    }

    [[nodiscard]] std::optional<std::string> last_module_message() const
    {
        std::optional<std::string> last;
        for (const std::string& line : machine_.log.value_or(std::vector<std::string>{})) {
            last = line.find("chainpmu: ") != std::string::npos ? line : last;
        }
        return last;
    }

    [[nodiscard]] bool module_found_no_pmu() const
    {
        return last_module_message().value_or("").find("no CPU has a PMUv3") != std::string::npos;
    }

    [[nodiscard]] bool module_would_help() const
    {
        return machine_.is_arm64() && !machine_.module_loaded && !module_found_no_pmu() &&
               (machine_.in_tree.empty() || machine_.has_arm_in_tree());
    }

    [[nodiscard]] std::string in_tree_names() const
    {
        std::vector<std::string> names;
        names.reserve(machine_.in_tree.size());
        for (const auto& [name, cpus] : machine_.in_tree) {
            names.push_back(cpus.empty() ? name : name + " on " + name_cpus(cpus));
        }
        return join(names, ", ");
    }

    [[nodiscard]] std::string why_no_in_tree() const
    {
        switch (machine_.tree.pmu_node) {
        case tree_node::missing:
            return "the device tree has no PMU node";
        case tree_node::no_tree:
            return "the firmware describes no PMU, or the kernel was built without a driver";
        default:
            return "the device tree has a PMU node, but no driver of the kernel's is bound to it";
        }
    }

    [[nodiscard]] std::string why_taken_over() const
    {
        const std::string state = machine_.capability("in_tree");
        if (state == "no-interrupt") {
            return "that driver's interrupt does not arrive";
        }
        return state == "missing-cpus" ? "that driver lacks some CPUs" : "take_over is 'always'";
    }

    void check_module()
    {
        add("pmu.known", ok,
            fmt::format("{} with {} event counters of {} bits{}, and {} chaining.",
                        name_pmu_version(machine_.capability("pmu_version")),
                        machine_.capability("counters"), machine_.capability("counter_width"),
                        machine_.capability("cycle_counter") == "1" ? ", a cycle counter" : "",
                        machine_.capability("chaining") == "1" ? "with" : "no"));

        if (machine_.in_tree.empty()) {
            add("driver.module", ok, "chainpmu drives every CPU: " + why_no_in_tree() + '.');
        } else if (machine_.capability("take_over") == "1") {
            add("driver.taken-over", ok,
                "chainpmu takes those of perf's plain events that the kernel's own driver (" +
                    in_tree_names() + ") cannot serve, because " + why_taken_over() + '.');
        } else if (machine_.capability("ownership") == "shared") {
            add("driver.shared", ok,
                "chainpmu shares every CPU with the kernel's own driver (" + in_tree_names() +
                    "). In perf, its events are those named chainpmu_*.");
        } else {
            add("driver.mixed", warning,
                "chainpmu counts on every CPU, but perf's plain events go to the kernel's own "
                "driver, which has only some (" +
                    in_tree_names() + ").",
                "perf stat -e chainpmu_cycles,chainpmu_instructions ./program");
        }
    }

    void explain_missing_driver()
    {
        if (!machine_.is_arm64()) {
            add("driver.none", problem,
                std::string("The kernel has no hardware counters, so only software events count") +
                    (machine_.is_guest ? ": this virtual machine was given no PMU." : ".") +
                    " The chainpmu module is for arm64.",
                machine_.is_guest ? enable_virtual_pmu : "sudo dmesg | grep -i 'perf.*events'");
            return;
        }
        if (module_found_no_pmu()) {
            add("pmu.absent", problem,
                "No CPU has a PMUv3, so the module refused to load and only software events "
                "count. A virtual machine must be given a PMU.",
                enable_virtual_pmu);
            return;
        }

        const bool has_node = machine_.tree.pmu_node > tree_node::missing;
        add("pmu.unknown", unknown,
            std::string(
                "Only the module can tell whether the CPUs have a PMUv3, and what it has.") +
                (machine_.log ? ""
                              : " If it refused to load, the kernel's log says why, and "
                                "reading that needs root."),
            machine_.log ? load_module() : as_root);
        add(has_node                                       ? "driver.unbound"
            : machine_.tree.pmu_node == tree_node::missing ? "driver.no-node"
                                                           : "driver.none",
            problem,
            "Nothing drives the counters: " + why_no_in_tree() + ", and chainpmu is not loaded.",
            load_module());
    }

    void check_in_tree_alone()
    {
        if (tried_.group_size > 0) {
            add("pmu.measured", ok,
                fmt::format("{} events fit on the counters at once.", tried_.group_size));
        }
        if (module_would_help()) {
            add("pmu.unknown", unknown,
                "Only the module can tell the PMU's version, its counters' width and whether "
                "they chain.",
                load_module());
        }

        const std::set<int> lacking = machine_.cpus_with_in_tree(false);
        if (!lacking.empty()) {
            add("driver.partial", problem,
                "The kernel's own driver (" + in_tree_names() + ") leaves out " +
                    name_cpus(lacking) + ", where nothing is counted.",
                module_would_help() ? load_module() : "sudo dmesg | grep -i pmu");
        } else if (machine_.in_tree.size() > 1 && module_would_help()) {
            add("driver.clusters", warning,
                "The kernel's own driver has a PMU for each cluster (" + in_tree_names() +
                    "), so perf counts a task in pieces.",
                load_module());
        } else {
            add("driver.in-tree", ok,
                "The kernel's own driver has every CPU (" + in_tree_names() +
                    "). chainpmu is not loaded.");
        }
    }

    void check_offline_cpus()
    {
        if (!machine_.offline.empty()) {
            add("cpus.offline", unknown,
                "Offline, and so not checked: " + name_cpus(machine_.offline) + '.',
                fmt::format("echo 1 | sudo tee /sys/devices/system/cpu/cpu{}/online",
                            *machine_.offline.begin()));
        }
    }

    void check_in_tree_interrupt()
    {
        std::set<int> arriving;
        std::set<int> dead;
        std::set<int> untried = machine_.cpus_with_in_tree(true);
        for (const auto& [cpu, arrives] : tried_.interrupts) {
            (arrives ? arriving : dead).insert(cpu);
            untried.erase(cpu);
        }

        if (!dead.empty()) {
            report_dead_interrupt(dead);
        } else if (!arriving.empty()) {
            add("interrupt.arrives", ok,
                "The kernel's own driver gets its overflow interrupt on " + name_cpus(arriving) +
                    '.');
        }
        if (!untried.empty()) {
            add("interrupt.untested", unknown,
                "Whether the kernel's own driver gets its interrupt on " + name_cpus(untried) +
                    " is unknown: that takes sampling cycles there.",
                how_to_try());
        }
    }

    void report_dead_interrupt(const std::set<int>& cpus)
    {
        const std::string dead =
            "The kernel's own driver gets no overflow interrupt on " + name_cpus(cpus);

        if (machine_.module_loaded) {
            add("interrupt.dead", warning,
                dead + ". chainpmu keeps its counts right, but events that name it get no samples.",
                "perf record -e chainpmu_cycles ./program");
        } else {
            add("interrupt.dead", problem,
                dead + ", so its counts can lose whole wraps and 'perf record' gets no samples "
                       "from it.",
                module_would_help() ? load_module() : "perf record -e cpu-clock ./program");
        }
    }

    // Such as "PPI 7 on CPUs 0-3".
    [[nodiscard]] std::string name_lines() const
    {
        std::map<gic_line, std::set<int>> cpus_of;
        for (const auto& [cpu, line] : parse_lines(machine_.capability("interrupt_lines"))) {
            cpus_of[line].insert(cpu);
        }
        std::vector<std::string> names;
        names.reserve(cpus_of.size());
        for (const auto& [line, cpus] : cpus_of) {
            names.push_back(fmt::format("{} {} on {}", line.is_private ? "PPI" : "SPI", line.number,
                                        name_cpus(cpus)));
        }
        return join(names, ", ");
    }

    void check_module_interrupt()
    {
        const auto add_timer = [&](const char* id, verdict verdict, const std::string& because) {
            add(id, verdict,
                "chainpmu samples from a timer, and its counts are exact: " + because +
                    ", and it found none that it could use. The kernel's log says why.",
                read_module_log);
        };

        if (machine_.capability("interrupt_source") == "found") {
            add("interrupt.found", ok,
                "The device tree does not name the PMU's true interrupt, and chainpmu found it: " +
                    name_lines() + '.');
        }
        if (machine_.capability("interrupt") == "1") {
            add("sampling.interrupt", ok,
                "Samples are taken on the overflow interrupt, which chainpmu saw arrive on every "
                "CPU.");
        } else if (!machine_.in_tree.empty()) {
            add_timer("sampling.shared", note,
                      "it did not see the interrupt of the kernel's own driver arrive");
        } else if (machine_.tree.pmu_node == tree_node::with_interrupt) {
            add_timer("sampling.dead", warning,
                      "the interrupt that the device tree names does not arrive on every CPU");
        } else {
            add_timer("sampling.unnamed", note,
                      machine_.tree.pmu_node == tree_node::no_tree
                          ? "it takes no interrupt from the firmware's tables"
                          : "the device tree names no interrupt for the PMU");
        }
    }

    void offer_search()
    {
        const bool tree_is_wrong =
            machine_.tree.pmu_node == tree_node::missing ||
            (machine_.tree.pmu_node > tree_node::missing && in_tree_is_broken(machine_, tried_));
        if (tree_is_wrong && module_would_help()) {
            add("lasting.search", note,
                "The module can find the PMU's true interrupt. Once it is loaded, this command "
                "prints an overlay that mends the device tree for good.",
                load_module());
        }
    }

    void check_access()
    {
        const std::string because = " (kernel.perf_event_paranoid is " +
                                    std::to_string(machine_.paranoid.value_or(0)) + ").";
        const bool bars_users = machine_.paranoid > 2;
        const std::string allow = "sudo sysctl kernel.perf_event_paranoid=";

        if (tried_.access == access::whole_cpus && bars_users) {
            add("access.privileged", note,
                "This user may count everything, but most distributions' kernels let ordinary "
                "users count nothing" +
                    because,
                allow + '2');
        } else if (tried_.access == access::whole_cpus) {
            add("access.all", ok, "This user may count everything" + because);
        } else if (tried_.access == access::kernel_mode) {
            add("access.processes", note,
                "This user may count their own processes, but not whole CPUs" + because,
                allow + '0');
        } else if (tried_.access == access::user_mode) {
            add("access.user-mode", note,
                "This user may count their own processes, in user mode only" + because,
                allow + '1');
        } else if (!machine_.paranoid) {
            add("access.no-perf", problem,
                "This kernel has no perf events. It needs CONFIG_PERF_EVENTS.",
                "grep CONFIG_PERF_EVENTS= /boot/config-$(uname -r)");
        } else if (machine_.is_filtered) {
            add("access.blocked", problem,
                "A seccomp filter, as containers and sandboxed services have, refuses "
                "perf_event_open. No sysctl or privilege inside it can help.",
                allow_in_container);
        } else if (bars_users) {
            add("access.denied", problem, "This user may count nothing" + because, allow + '2');
        } else {
            add("access.blocked", problem,
                "A container's or a security module's policy refuses perf_event_open" + because,
                allow_in_container);
        }
    }

    void check_core_types()
    {
        const std::vector<std::string> types = split(machine_.capability("core_types"), ' ');
        if (types.size() > 1) {
            add("pmu.mixed", note,
                "There are cores of the types " + join(types, " and ") +
                    ". perf calls an event that not all have '<not supported>' until it is tied to "
                    "one type. 'chainpmu stat' does that by itself.",
                "perf stat -e chainpmu/event=NUMBER,core_type=" + types.front() + "/ COMMAND");
        }
    }

    void check_direct_reads()
    {
        const bool possible =
            machine_.capability("direct_reads") == "1" && machine_.user_access.has_value();
        const bool used = std::any_of(tried_.loops.begin(), tried_.loops.end(),
                                      [](const auto& loop) { return loop.second.direct; });

        if (!machine_.module_loaded) {
            add("direct.unavailable", note,
                "Without the module, libchainpmu reads counters with a system call.",
                module_would_help() ? load_module() : "");
        } else if (machine_.user_access == 1 && possible) {
            add("direct.allowed", ok,
                std::string("Programs may read their counters directly") +
                    (used ? ", as the loop below did." : ".") +
                    " One that reads PMCCNTR_EL0 itself needs 'chainpmu run'.");
        } else if (!possible) {
            add("direct.unavailable", note,
                "The module could not provide direct reads, so each read is a system call.",
                read_module_log);
        } else {
            add("direct.off", note,
                "Direct reads are off, so each read is a system call, and 'chainpmu run' cannot "
                "start a program that reads PMCCNTR_EL0 itself.",
                "sudo sysctl kernel.perf_user_access=1");
        }
    }

    [[nodiscard]] std::string how_to_try() const
    {
        if (!machine_.module_loaded && machine_.in_tree.empty()) {
            return module_would_help() ? load_module() : "chainpmu doctor  # once there is a PMU";
        }
        return machine_.user != 0
                   ? as_root
                   : "chainpmu doctor  # outside any container, with no other perf running";
    }

    void check_loop()
    {
        // CPUs with one result share a finding, which shows the figures of the first.
        std::map<std::string, std::pair<finding, std::set<int>>> results;
        std::set<int> untried = machine_.online;
        for (const auto& [cpu, loop] : tried_.loops) {
            const finding judged = judge(loop);
            results.try_emplace(judged.id, judged, std::set<int>{})
                .first->second.second.insert(cpu);
            untried.erase(cpu);
        }

        for (auto& [id, result] : results) {
            result.first.text.insert(0, "On " + name_cpus(result.second) + ", ");
            found_.push_back(result.first);
        }
        if (!untried.empty()) {
            add("loop.untested", unknown,
                "No known loop could be counted on " + name_cpus(untried) + '.', how_to_try());
        }
    }

    void check_recording()
    {
        if (!tried_.recording) {
            return;
        }
        const auto& [has_stacks, error] = *tried_.recording;
        if (has_stacks) {
            add("record.works", ok,
                "'chainpmu record' gets samples of cycles, with their callers, for this user.");
        } else {
            add("record.fails", problem,
                "'chainpmu record' gets no samples of cycles" +
                    (error.empty() ? "" : ": " + error) + '.',
                module_would_help() && in_tree_is_broken(machine_, tried_) ? load_module()
                                                                           : how_to_try());
        }
    }

    [[nodiscard]] finding judge(const loop_result& loop) const
    {
        const std::string subject = fmt::format("a loop of {} instructions", loop_instructions);
        const std::string investigate =
            machine_.module_loaded ? "sudo cat /sys/kernel/debug/chainpmu/counters"
            : module_would_help() ? load_module()
                                  : "sudo sysctl kernel.nmi_watchdog=0  # and stop other profilers";

        if (!loop.instructions && !loop.error.empty() && loop.cycles > 0) {
            return {"loop.cycles-only", unknown,
                    "cycles count, but the loop could not be checked: " + loop.error + '.',
                    "chainpmu events probe"};
        }
        if (!loop.instructions || !loop.cycles) {
            return {"loop.not-counted", problem,
                    subject + " was not counted: " +
                        (loop.error.empty() ? "its events got no counter" : loop.error) + '.',
                    investigate};
        }

        const std::string text = fmt::format("{} counted {} instructions in {} cycles.", subject,
                                             *loop.instructions, *loop.cycles);
        const bool is_short =
            *loop.instructions < loop_instructions - loop_tolerance || *loop.cycles <= 0;
        // The guest's own kernel sees its counters running all the while.
        if (machine_.is_guest && is_short) {
            return {"loop.wrong", problem,
                    text + " This is a virtual machine, and its host's own events may be holding "
                           "the counters.",
                    "sudo sysctl kernel.nmi_watchdog=0  # on the host, and stop its profilers"};
        }
        if (is_short || *loop.instructions > loop_instructions + loop_excess) {
            return {"loop.wrong", problem,
                    text + " Firmware, a hypervisor or another module may be using the counters.",
                    investigate};
        }
        return {"loop.right", ok, text};
    }

    const survey& machine_;
    const experiments& tried_;
    std::vector<finding> found_;
};

} // namespace

std::vector<finding> diagnose(const survey& machine, const experiments& tried)
{
    return examination(machine, tried).run();
}

} // namespace chainpmu::cli::doctor
