// SPDX-License-Identifier: MIT
#include "counting.hpp"

#include "support/sysfs.hpp"

#include <algorithm>

namespace chainpmu::cli::measure {

std::vector<detail::event_group> parse_event_lists(const std::vector<std::string>& lists)
{
    std::vector<detail::event_group> groups;
    for (const std::string& list : lists) {
        const std::vector<detail::event_group> some = detail::parse_event_list(list);
        groups.insert(groups.end(), some.begin(), some.end());
    }
    return groups;
}

event_source everywhere(const std::vector<detail::event_group>& groups)
{
    std::vector<labelled_group> all;
    all.reserve(groups.size());
    for (const detail::event_group& each : groups) {
        all.push_back({each});
    }
    return [all](const part&) { return all; };
}

counting::counting(const event_source& source, const scope& scope, pid_t program,
                   const options& options, journal& journal)
    : source_(source), scope_(scope), options_(options), journal_(journal),
      is_running_(options.start_on_exec)
{
    options_.children &= !scope.follows_threads();
    const std::vector<part> parts = scope.parts(program);
    if (parts.empty() || parts.front().targets.empty()) {
        throw std::runtime_error(scope.cpus.empty()
                                     ? scope.subject() + " has exited: choose another"
                                     : "none of those CPUs is online any more: choose others");
    }

    // The driver is chosen once, or the first part's events would seem to crowd the second's.
    std::vector<detail::event_spec> events;
    for (const detail::event_group& group : source(parts.front())) {
        for (const detail::event_spec& parsed : group.events) {
            events.push_back(known_.resolver.settle(parsed));
        }
    }
    known_.resolver.avoid_crowding(events, {.target = parts.front().targets.front()});

    for (const part& each : parts) {
        try {
            open_part(each);
        } catch (const std::system_error& error) {
            // One of a process's threads has exited since they were listed.
            if (error.code().value() != ESRCH || scope.division != division::by_thread ||
                (parts_.empty() && &each == &parts.back())) {
                throw;
            }
        }
    }
    options_.start_on_exec = false;
}

void counting::open_part(const part& next)
{
    counters& opened = parts_.emplace_back(known_, source_(next), next, options_, journal_);
    if (scope_.follows_threads()) {
        live_threads_[next.targets.front().id].push_back(&opened);
    }
}

void counting::thread_started(pid_t thread)
{
    scope alone = scope_;
    alone.threads = {thread};
    try {
        for (const part& each : alone.parts(0)) {
            open_part(each);
            if (is_running_) {
                parts_.back().start();
            }
        }
    } catch (const std::system_error& error) {
        // The command is worth more than one thread's counts, so it goes on.
        if (error.code().value() != ESRCH) {
            add_once(journal_.notes,
                     {note::kind::caveat, "some threads were not counted: " + message_of(error)});
        }
    }
}

void counting::thread_seen(pid_t thread)
{
    for (counters* each : live_threads_[thread]) {
        each->rename_thread(thread_label(thread));
    }
}

void counting::thread_ended(pid_t thread)
{
    for (counters* each : live_threads_[thread]) {
        each->close();
    }
    live_threads_.erase(thread);
}

void counting::start()
{
    is_running_ = true;
    std::for_each(parts_.begin(), parts_.end(), std::mem_fn(&counters::start));
}

void counting::stop()
{
    is_running_ = false;
    follow_cpus();
    std::for_each(parts_.begin(), parts_.end(), std::mem_fn(&counters::stop));
}

void counting::follow_cpus()
{
    if (!scope_.follows_cpus()) {
        return;
    }

    const std::set<int> online = scope_.online_cpus();
    for (counters& each : parts_) {
        each.follow_cpus(online);
    }
    for (const int cpu : online) {
        if (std::none_of(parts_.begin(), parts_.end(),
                         [&](const counters& each) { return each.covers(cpu); })) {
            unplaced_cpus_.insert(cpu);
        }
    }
}

std::vector<reading> counting::take()
{
    for (const auto& [thread, parts] : live_threads_) {
        // The command's first thread may have been reaped, and then its last name stands.
        if (std::filesystem::exists("/proc/" + std::to_string(thread))) {
            thread_seen(thread);
        }
    }

    std::vector<reading> readings;
    for (counters& each : parts_) {
        const std::vector<reading> some = each.take();
        readings.insert(readings.end(), some.begin(), some.end());
    }
    if (!unplaced_cpus_.empty()) {
        add_once(journal_.notes,
                 {note::kind::caveat,
                  "nothing was counted on " + name_cpus(unplaced_cpus_) +
                      (scope_.division == division::none ? ", whose type of core was unknown"
                                                         : ", which was offline") +
                      " at the start: bring every CPU online first"});
    }
    return readings;
}

} // namespace chainpmu::cli::measure
