// SPDX-License-Identifier: MIT
#include "silence.hpp"

namespace chainpmu::cli::recorder {

std::string explain_silence(const silent_run& run)
{
    if (run.ended_in_delay) {
        return "it ended before the delay did; give a shorter -D";
    }
    // The kernel accounts time by ticks, which last up to this long.
    constexpr double tick = 0.01;
    const auto [user, kernel] = run.used.value_or(processor_time{run.elapsed_seconds, 0});
    const double busy = user + kernel;

    if (run.attr.exclude_kernel != 0 && kernel > tick && kernel > 4 * user) {
        return run.may_sample_kernel
                   ? "it ran almost only in the kernel, which this event leaves out; take off the "
                     "':u'"
                   : "it ran almost only in the kernel, which this user may not sample; use sudo, "
                     "or run 'sudo sysctl kernel.perf_event_paranoid=1'";
    }
    if (run.elapsed_seconds >= 5 * tick && busy <= run.elapsed_seconds / 10) {
        return "it was asleep or waiting, and only running code is sampled; record it while it has "
               "work to do";
    }
    if (run.attr.freq == 0 && run.events > 0 && run.events < run.attr.sample_period) {
        return "it had " + std::to_string(run.events) +
               " of them, which is less than one period; give a lower -c";
    }
    if (busy < 5 * tick ||
        (run.attr.freq != 0 && busy * static_cast<double>(run.attr.sample_freq) < 5)) {
        return "it ran too briefly; give it more to do, or raise -F";
    }
    if (run.events == 0) {
        return "the event never occurred; choose another with -e, or see with 'chainpmu events "
               "probe' whether this core counts it";
    }
    return "the event counted, but no sample came; 'chainpmu doctor' says why";
}

} // namespace chainpmu::cli::recorder
