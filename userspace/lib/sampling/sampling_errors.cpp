// SPDX-License-Identifier: MIT
#include "sampling_errors.hpp"

#include "machine/system.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

namespace chainpmu::detail {

void fail_to_map(int code, std::size_t size)
{
    const std::string buffer = "a sample buffer of " + std::to_string(size / 1024) + " KiB";
    if (code != EPERM) {
        fail_in_call(code, "cannot map " + buffer);
    }

    // The setting is for each CPU. This is the kernel's default, which holds a usual profiler.
    constexpr std::uint64_t least_added_kib = 516;
    const std::uint64_t enough_kib =
        parse_number(first_line("/proc/sys/kernel/perf_event_mlock_kb")).value_or(0) +
        std::max<std::uint64_t>((size + page_size()) / 1024, least_added_kib);
    throw lock_limit_error(code, "this user may not lock the memory for " + buffer + ": " +
                                     (size > page_size() ? "lower sampling.buffer_size, " : "") +
                                     "stop their other profilers, or run 'sudo sysctl "
                                     "kernel.perf_event_mlock_kb=" +
                                     std::to_string(enough_kib) + "'");
}

void fail_to_sample(int code, const attempt& attempt)
{
    const std::string cannot = "cannot sample " + in_quotes(attempt.event) + ": ";
    const perf_event_attr& attr = attempt.attr;
    const bool on_module = attempt.core != nullptr && attempt.core->is_module();
    const std::string pmu = attempt.core != nullptr ? attempt.core->name : "a software event";

    const std::uint64_t highest = highest_frequency();
    if (code == EINVAL && attr.freq != 0 && attr.sample_freq > highest) {
        fail(code, cannot + "lower the frequency to " + std::to_string(highest) +
                       ", or run 'sudo sysctl kernel.perf_event_max_sample_rate=" +
                       std::to_string(attr.sample_freq) + "'");
    }
    if (code == EACCES && attempt.paranoid > 1 &&
        (attr.branch_sample_type & (PERF_SAMPLE_BRANCH_KERNEL | PERF_SAMPLE_BRANCH_HV)) != 0) {
        fail(code, cannot + "filter for user branches only, run 'sudo sysctl "
                            "kernel.perf_event_paranoid=1', or give the program CAP_PERFMON");
    }
    if ((code == ENOTSUP || code == EINVAL) && attr.branch_sample_type != 0) {
        fail(code, cannot +
                       (on_module ? "the chainpmu module has no branch hardware to drive"
                                  : pmu + " records no branches, or none with this filter") +
                       "; clear sampling.branches");
    }
    if (code == ENOTSUP && on_module && (attr.sample_type & PERF_SAMPLE_DATA_SRC) != 0) {
        fail(code, cannot + "the chainpmu module has no data sources; clear sampling.memory, "
                            "or use 'perf mem record' on a core with SPE");
    }
    if ((code == ENOTSUP || code == EINVAL) && attr.precise_ip != 0) {
        fail(code, cannot + pmu + " is not that precise; lower sampling.precision");
    }
    if (code == ENOTSUP && attempt.core != nullptr && !on_module) {
        fail(code, cannot + pmu +
                       " has no interrupt, or cannot count it; on arm64 run "
                       "'sudo insmod chainpmu.ko', or sample 'cpu-clock'");
    }
    fail_to_open(code, attempt);
}

} // namespace chainpmu::detail
