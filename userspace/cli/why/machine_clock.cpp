// SPDX-License-Identifier: MIT
#include "machine_clock.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

time_spent time_since_boot()
{
    enum column { user, nice, system, idle, iowait, irq, softirq, steal, columns };
    std::map<std::string, std::string> stat = named_values_in("/proc/stat");
    std::map<std::string, std::string> memory = named_values_in("/proc/vmstat");
    std::vector<std::string> ticks = split(stat["cpu"], ' ');
    ticks.resize(columns);
    const auto seconds = [&](column which) {
        return parse_real(ticks[which]).value_or(0) * tick_seconds();
    };

    const double kernel = seconds(system) + seconds(irq) + seconds(softirq);
    return {.running = seconds(user) + seconds(nice) + kernel,
            .kernel = kernel,
            .waiting = seconds(steal),
            .blocked = seconds(iowait),
            .faults = parse_number(memory["pgfault"]),
            .major_faults = parse_number(memory["pgmajfault"]),
            .switches = parse_number(stat["ctxt"])};
}

} // namespace

void machine_clock::begin(pid_t /*child*/)
{
    at_start_ = time_since_boot();
}

void machine_clock::end(double elapsed_seconds, const std::optional<rusage>& /*usage*/)
{
    time_spent time = time_since_boot();
    time.elapsed = elapsed_seconds;
    time.cpus = cpus_that_are("online").size();
    time.running -= at_start_.running;
    *time.kernel -= *at_start_.kernel;
    *time.waiting -= *at_start_.waiting;
    // The kernel's count of this one can go back.
    time.blocked = std::max(time.blocked - at_start_.blocked, 0.0);
    for (const auto count :
         {&time_spent::faults, &time_spent::major_faults, &time_spent::switches}) {
        if (time.*count) {
            *(time.*count) -= (at_start_.*count).value_or(0);
        }
    }
    time_ = time;
}

} // namespace chainpmu::cli::why
