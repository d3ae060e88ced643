// SPDX-License-Identifier: MIT
#include "sampling_errors.hpp"

#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

namespace chainpmu::detail {

void fail_to_sample(int code, const attempt& attempt)
{
    const std::string cannot = "cannot sample " + in_quotes(attempt.event) + ": ";
    const perf_event_attr& attr = attempt.attr;
    const bool on_module = attempt.core != nullptr && attempt.core->is_module();
    const std::string pmu = attempt.core != nullptr ? attempt.core->name : "a software event";

    const std::uint64_t highest =
        parse_number(first_line("/proc/sys/kernel/perf_event_max_sample_rate"))
            .value_or(UINT64_MAX);
    if (code == EINVAL && attr.freq != 0 && attr.sample_freq > highest) {
        fail(code, cannot + "lower sampling.frequency to " + std::to_string(highest) +
                       ", or raise kernel.perf_event_max_sample_rate");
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
