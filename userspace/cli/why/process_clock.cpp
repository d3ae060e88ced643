// SPDX-License-Identifier: MIT
#include "process_clock.hpp"

#include "machine/system.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>

namespace chainpmu::cli::why {
namespace {

// No round number, which a program's own timer might keep in step with.
constexpr std::chrono::milliseconds shortest_pause{11};
// With many threads the pause grows, so that looking takes at most this part of one CPU.
constexpr double most_load = 0.02;
// Waiting is estimated only if at least this part of the running was seen.
constexpr double least_part_seen = 0.05;

// The fields of /proc/PID/stat that follow the name, which may hold anything.
std::vector<std::string> fields_after_name(const std::string& folder)
{
    std::string line;
    std::getline(std::ifstream(folder + "/stat"), line, '\0');
    const std::size_t end = line.rfind(") ");
    return end == std::string::npos ? std::vector<std::string>{} : split(line.substr(end + 2), ' ');
}

double seconds_in(const timeval& time)
{
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

std::uint64_t whole_number(double count)
{
    return static_cast<std::uint64_t>(std::max(count, 0.0));
}

} // namespace

void process_clock::tree_usage::add(const tree_usage& other, double sign)
{
    user += sign * other.user;
    kernel += sign * other.kernel;
    minor_faults += sign * other.minor_faults;
    major_faults += sign * other.major_faults;
}

void process_clock::begin(pid_t child)
{
    run_ = {};
    if (time_) {
        next_look_ = never;
        return;
    }
    for (const pid_t process : processes_.empty() ? std::vector{child} : processes_) {
        run_.roots[process] = {};
    }
    look();
    run_.has_begun = true;
}

void process_clock::look()
{
    const std::clock_t start = std::clock();
    const clock::time_point moment = clock::now();

    glance now;
    for (auto& [process, usage] : run_.roots) {
        usage.last = visit(process, &now).value_or(usage.last);
        usage.first = run_.has_begun ? usage.first : usage.last;
    }

    // A look stands for the time since the one before.
    const double seconds = std::chrono::duration<double>(moment - last_look_).count();
    if (run_.has_begun && !now.has_runnable && !now.sleepers.empty()) {
        run_.all_asleep += now.has_stirred ? 0 : seconds;
        run_.blocked += now.is_blocked ? seconds : 0;
        name_sleeps(now, seconds);
    }
    run_.awake += now.has_stayed_awake ? seconds : 0;

    const std::chrono::duration<double> pause(static_cast<double>(std::clock() - start) /
                                              CLOCKS_PER_SEC / most_load);
    last_look_ = moment;
    next_look_ = clock::now() + std::max<clock::duration>(
                                    shortest_pause, std::chrono::ceil<clock::duration>(pause));
}

std::optional<process_clock::tree_usage> process_clock::visit(pid_t process, glance* now)
{
    const std::string folder = "/proc/" + std::to_string(process);
    const std::vector<std::string> fields = fields_after_name(folder);
    if (fields.size() < 15) {
        return std::nullopt;
    }
    // Each is the process's own, and that of the children that it has waited for.
    const auto sum = [&](std::size_t own, std::size_t reaped) {
        return parse_real(fields[own]).value_or(0) + parse_real(fields[reaped]).value_or(0);
    };
    tree_usage tree{sum(11, 13) * tick_seconds(), sum(12, 14) * tick_seconds(), sum(7, 8),
                    sum(9, 10)};

    for (const pid_t thread : detail::threads_of(process)) {
        const std::string task = folder + "/task/" + std::to_string(thread);
        if (now != nullptr) {
            visit_thread(thread, task, *now);
        }
        std::ifstream children(task + "/children");
        run_.sees_children |= children.is_open();
        for (pid_t child = 0; children >> child;) {
            const bool is_older =
                now != nullptr && (!run_.has_begun || run_.older_children.contains(child));
            const std::optional<tree_usage> below = visit(child, is_older ? nullptr : now);
            tree.add(below.value_or(tree_usage{}), 1);
            if (is_older && below) {
                run_.older_children.try_emplace(child, change<tree_usage>{*below})
                    .first->second.last = *below;
            }
        }
    }
    return tree;
}

void process_clock::visit_thread(pid_t thread, const std::string& folder, glance& now)
{
    std::map<std::string, std::string> status = named_values_in(folder + "/status");
    const std::string& state = status["State"];
    if (state.empty()) {
        return;
    }
    auto& [first, last] = run_.threads[thread];
    const thread_usage before = last;
    double running_ns = 0;
    double waiting_ns = 0;
    if (std::ifstream(folder + "/schedstat") >> running_ns >> waiting_ns) {
        last.running = running_ns / 1e9;
        last.waiting = waiting_ns / 1e9;
    }
    const double sleeps = parse_real(status["voluntary_ctxt_switches"]).value_or(0);
    last.forced_switches = parse_real(status["nonvoluntary_ctxt_switches"]).value_or(0);
    last.switches = last.forced_switches + sleeps;
    last.is_runnable = state.starts_with('R');
    first = run_.has_begun ? first : last;

    now.has_runnable |= last.is_runnable;
    now.has_stirred |= last.switches != before.switches;
    now.has_stayed_awake |= last.is_runnable && before.is_runnable &&
                            sleeps == before.switches - before.forced_switches;
    if (!last.is_runnable && !state.starts_with('Z')) {
        now.is_blocked |= state.starts_with('D');
        now.sleepers.push_back(folder);
    }
}

std::optional<double> process_clock::waiting_in(const time_spent& time,
                                                const thread_usage& seen) const
{
    // A wait is entered in schedstat only when it ends.
    const double least = std::max(seen.waiting, std::min(run_.awake, time.elapsed) - time.running);
    const bool has_schedstat = std::any_of(run_.threads.begin(), run_.threads.end(),
                                           [](auto& each) { return each.second.last.running > 0; });
    if (!has_schedstat || seen.running < least_part_seen * time.running) {
        // It is still known if the looks leave little of the time in doubt.
        const bool is_evident =
            run_.sees_children && run_.awake + run_.all_asleep > 0.9 * time.elapsed;
        return is_evident ? std::optional(least) : std::nullopt;
    }
    // The estimate for what was not seen may fill only the time that is otherwise unexplained.
    const double in_proportion = seen.running > 0 ? seen.waiting * time.running / seen.running : 0;
    return std::max(least, std::min(in_proportion, time.elapsed - time.running));
}

void process_clock::name_sleeps(const glance& now, double seconds)
{
    if (!names_sleeps_) {
        return;
    }
    for (const std::string& folder : now.sleepers) {
        // The kernel shows "0" to who may not know. A parent only waits for what is looked at too.
        const std::string function = first_line(folder + "/wchan");
        if (!function.empty() && function != "0" && function != "do_wait") {
            sleeps_[function.substr(0, function.find('.'))] += seconds;
        }
    }
}

void process_clock::end(double elapsed_seconds, const std::optional<rusage>& usage)
{
    // /proc can be mounted so that it hides other users' processes.
    if (time_ || (run_.threads.empty() && !usage)) {
        return;
    }

    thread_usage seen;
    for (const auto& [thread, each] : run_.threads) {
        seen.running += each.last.running - each.first.running;
        seen.waiting += each.last.waiting - each.first.waiting;
        seen.switches += each.last.switches - each.first.switches;
        seen.forced_switches += each.last.forced_switches - each.first.forced_switches;
    }
    tree_usage used;
    for (const auto& [trees, sign] : {std::pair{&run_.roots, 1.0}, {&run_.older_children, -1.0}}) {
        for (const auto& [process, each] : *trees) {
            used.add(each.last, sign);
            used.add(each.first, -sign);
        }
    }
    if (usage) {
        used = {seconds_in(usage->ru_utime), seconds_in(usage->ru_stime),
                static_cast<double>(usage->ru_minflt), static_cast<double>(usage->ru_majflt)};
        seen.switches = static_cast<double>(usage->ru_nvcsw + usage->ru_nivcsw);
        seen.forced_switches = static_cast<double>(usage->ru_nivcsw);
    }

    const double kernel = std::max(used.kernel, 0.0);
    const double accounted = std::max(used.user, 0.0) + kernel;
    time_spent time{.elapsed = elapsed_seconds,
                    .running = std::max(accounted, seen.running),
                    .all_asleep = run_.sees_children ? run_.all_asleep : 0,
                    .blocked = run_.blocked,
                    .faults = whole_number(used.minor_faults + used.major_faults),
                    .major_faults = whole_number(used.major_faults),
                    .switches = whole_number(seen.switches),
                    .forced_switches = whole_number(seen.forced_switches)};
    time.kernel = accounted > 0 ? time.running * kernel / accounted : 0;

    time.waiting = waiting_in(time, seen);
    time_ = time;
}

} // namespace chainpmu::cli::why
