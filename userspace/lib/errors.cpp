// SPDX-License-Identifier: MIT
#include "errors.hpp"

#include "text.hpp"

#include <fstream>
#include <system_error>

namespace chainpmu::detail {
namespace {

std::string permission_remedy(const attempt& attempt)
{
    int needed = attempt.attr.exclude_kernel != 0 ? 2 : 1;
    if (attempt.target.what == target::kind::cpu) {
        needed = 0;
    }

    if (attempt.paranoid > needed) {
        return "kernel.perf_event_paranoid is " + std::to_string(attempt.paranoid.value_or(0)) +
               "; run 'sudo sysctl kernel.perf_event_paranoid=" + std::to_string(needed) +
               "', or give the program CAP_PERFMON";
    }
    if (attempt.target.what == target::kind::process) {
        return "run as the owner of process " + std::to_string(attempt.target.id) +
               ", or give the program CAP_PERFMON";
    }
    return "kernel.perf_event_paranoid allows it, so let perf_event_open through the container's "
           "or security module's policy";
}

} // namespace

void fail(int error, const std::string& message)
{
    throw std::system_error(error, std::generic_category(), "chainpmu: " + message);
}

void fail_without_pmu(const event& event)
{
    fail(ENODEV,
         "cannot count " + in_quotes(event.name()) +
             ": the kernel has no hardware counters and the chainpmu module is not loaded; "
             "on arm64 run 'sudo insmod chainpmu.ko', and in a virtual machine enable its PMU");
}

void fail_as_unsupported(const event& event, const pmu& core)
{
    fail(ENOTSUP, "this CPU cannot count " + in_quotes(event.name()) + ": choose an event from " +
                      (core.directory / "events").string());
}

void fail_as_too_large(std::span<const event> events, std::size_t fitting, bool chained)
{
    std::vector<std::string> names;
    for (const event& event : events.first(fitting)) {
        names.push_back(printable(event.name()));
    }
    fail(E2BIG,
         "the group is too large: of " + std::to_string(events.size()) + " events the first " +
             std::to_string(fitting) + " would fit (" + join(names, ", ") +
             "); drop the rest, or set options.multiplex" +
             (chained ? ", or clear options.chained, which takes two counters for each" : ""));
}

void fail_to_open(int error, const attempt& attempt)
{
    const std::string cannot = "cannot count " + in_quotes(attempt.event.name()) + ": ";
    const std::string id = std::to_string(attempt.target.id);

    if (error == EACCES || error == EPERM) {
        fail(error, cannot + permission_remedy(attempt));
    }
    if (error == EMFILE) {
        fail(error, cannot + "each event of each thread takes a descriptor; raise 'ulimit -n'");
    }
    if (error == ESRCH) {
        fail(error, cannot + "there is no process " + id);
    }
    if (error == ENODEV && attempt.target.what == target::kind::cpu) {
        fail(error, cannot + "CPU " + id + " is offline or has no PMU; choose another");
    }
    if (attempt.core != nullptr && attempt.core->is_module()) {
        fail(error, cannot + "the module refuses it. On mixed cores choose an event that all have. "
                             "For the cause, write 'module chainpmu +p' to "
                             "/sys/kernel/debug/dynamic_debug/control and see dmesg");
    }
    if (attempt.core != nullptr && (error == ENOENT || error == EINVAL || error == ENOTSUP)) {
        fail_as_unsupported(attempt.event, *attempt.core);
    }
    fail(error, cannot + "perf_event_open failed");
}

void fail_to_sample(int error, const attempt& attempt)
{
    const std::string cannot = "cannot sample " + in_quotes(attempt.event.name()) + ": ";
    const perf_event_attr& attr = attempt.attr;
    const bool on_module = attempt.core != nullptr && attempt.core->is_module();
    const std::string pmu = attempt.core != nullptr ? attempt.core->name : "a software event";

    std::uint64_t highest = 0;
    if (error == EINVAL && attr.freq != 0 &&
        std::ifstream("/proc/sys/kernel/perf_event_max_sample_rate") >> highest &&
        attr.sample_freq > highest) {
        fail(error, cannot + "lower sampling.frequency to " + std::to_string(highest) +
                        ", or raise kernel.perf_event_max_sample_rate");
    }
    if (error == EACCES && attempt.paranoid > 1 &&
        (attr.branch_sample_type & (PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_HV)) != 0) {
        fail(error, cannot + "filter for user branches only, run 'sudo sysctl "
                             "kernel.perf_event_paranoid=1', or give the program CAP_PERFMON");
    }
    if ((error == ENOTSUP || error == EINVAL) && attr.branch_sample_type != 0) {
        fail(error, cannot +
                        (on_module ? "the chainpmu module has no branch hardware to drive"
                                   : pmu + " records no branches, or none with this filter") +
                        "; clear sampling.branches");
    }
    if (error == ENOTSUP && on_module && (attr.sample_type & PERF_SAMPLE_DATA_SRC) != 0) {
        fail(error, cannot + "the chainpmu module has no data sources; clear sampling.memory, "
                             "or use 'perf mem record' on a core with SPE");
    }
    if ((error == ENOTSUP || error == EINVAL) && attr.precise_ip != 0) {
        fail(error, cannot + pmu + " is not that precise; lower sampling.precision");
    }
    if (error == ENOTSUP && attempt.core != nullptr && !on_module) {
        fail(error, cannot + pmu +
                        " has no interrupt, or cannot count it; on arm64 run "
                        "'sudo insmod chainpmu.ko', or sample 'cpu-clock'");
    }
    fail_to_open(error, attempt);
}

} // namespace chainpmu::detail
