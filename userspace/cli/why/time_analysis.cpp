// SPDX-License-Identifier: MIT
#include "time_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace chainpmu::cli::why {
namespace {

// What a page fault takes at least, with clearing its page.
constexpr double seconds_per_fault = 1e-6;

// Seconds that add up to `whole`.
struct time_parts {
    double whole;
    double running;
    double kernel;
    double waiting;
    double asleep;
};

// While any thread runs, the program does. So waiting fills only the time in which none ran: more
// threads than CPUs lose nothing by waiting for each other.
time_parts divide_time(const time_spent& time)
{
    const double whole = time.elapsed * static_cast<double>(std::max<std::uint64_t>(time.cpus, 1));
    const double asleep = std::clamp(
        std::max(whole - time.running - time.waiting.value_or(0), time.all_asleep), 0.0, whole);
    const double running = std::min(time.running, whole - asleep);
    const double kernel_part =
        time.running > 0 ? std::min(time.kernel.value_or(0) / time.running, 1.0) : 0;
    return {whole, running, running * kernel_part, whole - asleep - running, asleep};
}

std::vector<time_share> shares_of_time(const time_spent& time, const time_parts& parts)
{
    std::vector<time_share> shares;
    const auto add = [&](std::string_view name, std::string_view title, double seconds) {
        shares.push_back({name, title, std::max(100 * seconds / parts.whole, 0.0)});
    };

    if (time.kernel) {
        add("user", "running in user mode", parts.running - parts.kernel);
        add("kernel", "running in the kernel", parts.kernel);
    } else {
        add("running", "running", parts.running);
    }
    if (time.cpus > 0) {
        add("waiting", "taken by a hypervisor", parts.waiting);
        add("idle", "idle", parts.asleep);
    } else if (time.waiting) {
        add("waiting", "waiting for a CPU", parts.waiting);
        add("asleep", "asleep", parts.asleep);
    } else {
        add("off_cpu", "asleep or waiting for a CPU", parts.asleep);
    }
    return shares;
}

advice advice_off_cpu(const time_spent& time, const time_parts& parts, double asleep)
{
    const double half = (parts.running + parts.waiting + asleep) / 2;
    const cause reason = parts.waiting > half                                  ? cause::no_cpu
                         : time.blocked > asleep / 2 && asleep > parts.waiting ? cause::disk
                         : time.cpus > 0                                       ? cause::idle
                         : time.waiting && asleep > half                       ? cause::asleep
                                                                               : cause::off_cpu;
    return {reason,
            time.cpus > 0
                ? fmt::format("{:.2f} of {} were busy", time.running / time.elapsed, time.cpus)
                : fmt::format("it ran for {:.1f}% of the time", 100 * parts.running / parts.whole)};
}

advice advice_in_kernel(const time_spent& time, bool counts_kernel, const std::string& clock_event)
{
    const std::string share = fmt::format("{:.0f}% of its time on a CPU",
                                          100 * std::min(*time.kernel / time.running, 1.0));
    const auto faults = static_cast<double>(time.faults.value_or(0));
    if (faults * seconds_per_fault > *time.kernel / 4) {
        return {cause::page_faults,
                fmt::format("{}, with {:.0f} page faults in each millisecond there", share,
                            faults / *time.kernel / 1000),
                "page-faults"};
    }
    return {cause::kernel, share + (counts_kernel ? "" : ", which was not counted"), clock_event,
            !counts_kernel};
}

} // namespace

time_analysis analyse_time(const time_spent& time, bool counts_kernel,
                           const std::string& clock_event)
{
    const time_parts parts = divide_time(time);
    time_analysis result{shares_of_time(time, parts)};

    // One busy CPU is worth explaining, however many others are idle beside it.
    const double asleep =
        time.cpus > 0 ? std::max(time.elapsed - parts.running - parts.waiting, 0.0) : parts.asleep;
    const double off_cpu = asleep + parts.waiting;

    if (off_cpu > std::max(parts.running, least_telling_seconds)) {
        result.advice = advice_off_cpu(time, parts, asleep);
        result.is_whole_answer = true;
    } else if (parts.kernel > std::max(parts.running / 2, least_telling_seconds)) {
        result.advice = advice_in_kernel(time, counts_kernel, clock_event);
        result.is_whole_answer = !counts_kernel;
    }
    return result;
}

} // namespace chainpmu::cli::why
