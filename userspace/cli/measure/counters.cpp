// SPDX-License-Identifier: MIT
#include "counters.hpp"

#include "machine/system.hpp"
#include "support/affinity.hpp"
#include "support/sysfs.hpp"

#include <fcntl.h>
#include <linux/chainpmu.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace chainpmu::cli::measure {
namespace {

// With no descriptor to spare, sysfs and procfs look empty, and any event seems unsupported.
void check_for_spare_descriptor()
{
    const int spare = ::open("/", O_PATH | O_CLOEXEC);
    if (spare < 0) {
        fail(errno, "each event takes a descriptor for each CPU or thread; raise "
                    "'ulimit -Hn'");
    }
    close(spare);
}

// The kernel reads two events one after the other, and before Linux 6.2 by two clocks.
constexpr std::chrono::microseconds clock_slack{100};

void add_interval(reading& sum, const count& interval)
{
    sum.count += interval.value.value_or(0);
    sum.scaled += interval.scaled().value_or(interval.value.value_or(0));
    sum.enabled_ns += static_cast<std::uint64_t>(interval.enabled.count());
    sum.running_ns += static_cast<std::uint64_t>(interval.running.count());
}

} // namespace

bool may_count_kernel()
{
    // Once, since each of a thousand threads may ask.
    static const bool may = [] {
        try {
            const event_set trial({"task-clock"}, {.kernel = true});
            return true;
        } catch (const std::system_error& error) {
            return !is_denial(error);
        }
    }();
    return may;
}

counters::counters(lookups& known, const std::vector<labelled_group>& groups, part part,
                   const options& options, journal& journal)
    : known_(known), part_(std::move(part)), options_(options), journal_(journal)
{
    options_.kernel = may_count_kernel();
    if (!part_.cgroup.empty()) {
        cgroup_.reset(opendir(part_.cgroup.c_str()));
        if (!cgroup_) {
            fail_in_call(errno, "cannot open the cgroup " + in_quotes(part_.cgroup.string()));
        }
    }

    for (const labelled_group& group : groups) {
        groups_.push_back({{}, group.weak});
        for (const detail::event_spec& parsed : group.events) {
            detail::event_spec event = known_.resolver.settle(parsed);
            // As perf 6.1 and 6.12 do.
            event.leaves_out_guests = true;
            groups_.back().members.push_back(members_.size());
            members_.push_back({{.event = event,
                                 .unit = known_.unit_of(event),
                                 .part = part_.name,
                                 .metric_group = group.metric_group}});
        }
    }
    for (const target& each : part_.targets) {
        open_target(each);
    }

    // Of the events that are refused for one reason, the journal names only the first.
    std::set<std::string> reasons;
    for (member& each : members_) {
        if (each.blank.status == status::not_counted) {
            explain_opened(each);
            continue;
        }
        if (each.blank.status == status::not_permitted && sets_.empty()) {
            throw refusal(each.refused.value());
        }
        each.blank.notes = {{note::kind::refusal, message_of(each.refused.value())}};
        if (reasons.insert(each.refused->reason()).second) {
            add_once(journal_.notes, each.blank.notes.front());
        }
    }

    if (std::any_of(members_.begin(), members_.end(), std::mem_fn(&member::is_in_tree)) &&
        loses_wraps_anywhere()) {
        const note lost_wraps{note::kind::caveat, detail::lost_wraps_caveat};
        add_once(journal_.notes, lost_wraps);
        for (member& each : members_) {
            if (each.is_in_tree) {
                add_once(each.blank.notes, lost_wraps);
            }
        }
    }
}

void counters::open_target(const target& target)
{
    options chosen = options_;
    chosen.target = target;

    for (const group& each : groups_) {
        chosen.multiplex = each.weak;
        open_group(each.members, chosen);
    }

    if (target.what == target::kind::cpu) {
        open_cpus_.insert(target.id);
    } else if (!part_.only_cpus.empty()) {
        event_set clock = known_.open(known_.resolver.read({"dummy"}), chosen, part_.only_cpus);
        task_clocks_.emplace(target.id, opened_set{std::move(clock), target, {}, {count{}}});
    }
}

// Each event is first opened alone, so that one that is refused does not take the others with it.
void counters::open_group(const indexes& group, const options& options)
{
    indexes accepted;
    for (const std::size_t index : group) {
        try {
            event_set alone = open({index}, options);
            if (group.size() == 1) {
                keep(std::move(alone), group, options.target);
                return;
            }
            accepted.push_back(index);
        } catch (const refusal& error) {
            member& failed = members_[index];
            failed.refused = error;
            if (is_denial(error) && failed.blank.status == status::not_supported) {
                failed.blank.status = status::not_permitted;
            }
            if (options.target.what == target::kind::cpu) {
                failed.missing_cpus.insert(options.target.id);
            }
        }
    }

    try {
        if (!accepted.empty()) {
            keep(open(accepted, options), accepted, options.target);
        }
    } catch (const std::system_error& error) {
        if (error.code().value() != E2BIG) {
            throw;
        }
        throw std::runtime_error("the group of " +
                                 in_quotes(members_[accepted[0]].blank.event.label) +
                                 " cannot be on the counters all at once: make it smaller, or "
                                 "write {...}:W to let it be split");
    }
}

event_set counters::open(const indexes& group, const options& options) const
{
    std::vector<detail::event_spec> events;
    events.reserve(group.size());
    for (const std::size_t index : group) {
        events.push_back(members_[index].blank.event);
    }

    check_for_spare_descriptor();
    return known_.open(std::move(events), options, part_.only_cpus,
                       cgroup_ ? std::optional(dirfd(cgroup_.get())) : std::nullopt);
}

void counters::keep(event_set set, const indexes& group, const target& target)
{
    const std::vector<std::string>& pmus = set.method().pmus;
    const bool is_on_module = !pmus.empty() && pmus.front().starts_with(CHAINPMU_NAME);
    for (const std::size_t index : group) {
        member& each = members_[index];
        each.blank.status = status::not_counted;
        each.is_in_tree |= !is_on_module && !detail::is_software(each.blank.event);
    }
    journal_.pmus.insert(pmus.begin(), pmus.end());
    sets_.push_back({std::move(set), target, group, std::vector<count>(group.size())});
}

// Says what an event that did open leaves out: CPUs, targets, or the kernel.
void counters::explain_opened(member& opened)
{
    reading& blank = opened.blank;

    // A metric's events were chosen for this part's type of core, whatever the others lack.
    std::vector<std::string> caveats{blank.metric_group == 0 ? known_.caveat(blank.event) : ""};
    if (opened.refused) {
        caveats.push_back(opened.missing_cpus.empty()
                              ? message_of(*opened.refused)
                              : "not counted on " + name_cpus(opened.missing_cpus));
    }
    std::erase(caveats, "");
    if (!caveats.empty()) {
        add_note(blank, {note::kind::caveat, join(caveats, "; ")});
    }

    blank.uncounted_cpus = known_.uncounted_cpus(blank.event);
    blank.uncounted_cpus.insert(opened.missing_cpus.begin(), opened.missing_cpus.end());
    const bool counts_cpus = part_.targets.front().what == target::kind::cpu;
    std::erase_if(blank.uncounted_cpus,
                  [&](int cpu) { return counts_cpus ? !open_cpus_.contains(cpu) : !covers(cpu); });

    if (!options_.kernel && !blank.event.has_modifier("ukh")) {
        blank.event.add_modifiers("u");
        // A label from name= does not show the modifier.
        if (blank.event.label != blank.event.text) {
            add_note(blank, {note::kind::caveat, user_mode_note});
        }
    }
}

// To the reading, and with the event's name to the journal.
void counters::add_note(reading& on, const note& next)
{
    add_once(on.notes, next);
    add_once(journal_.notes, next.naming(on.event.label));
}

// The library tries only the CPU that it is on, and the counted program may run on any, even
// on one that this command was not given.
bool counters::loses_wraps_anywhere() const
{
    const affinity restored_afterwards;
    for (const detail::pmu& core : known_.resolver.machine().in_tree()) {
        for (const int cpu : core.cpus) {
            if (affinity::move_to({cpu}) && detail::loses_wraps_here(core)) {
                return true;
            }
        }
    }
    return false;
}

void counters::start()
{
    for (auto& [task, task_clock] : task_clocks_) {
        task_clock.set.start();
    }
    for (opened_set& each : sets_) {
        each.set.start();
    }
}

void counters::stop()
{
    for (opened_set& each : sets_) {
        each.set.stop();
    }
    for (auto& [task, task_clock] : task_clocks_) {
        task_clock.set.stop();
    }
}

void counters::retire_ended_sets(const std::set<int>& online)
{
    for (opened_set& each : sets_) {
        // A cgroup's clock stands still while none of its tasks runs, so it cannot show a dead CPU.
        const bool is_live = cgroup_ ? online.contains(each.target.id)
                                     : each.set.time_since_cpu_went_offline().count() == 0;
        if (each.has_ended || is_live) {
            continue;
        }
        each.has_ended = true;
        each.set.stop();
        open_cpus_.erase(each.target.id);
        const note went_offline{
            note::kind::caveat,
            name_cpus({each.target.id}) +
                " went offline, and is counted again from when it is seen to be back"};
        add_once(journal_.notes, went_offline);
        for (const std::size_t index : each.members) {
            add_once(members_[index].blank.notes, went_offline);
        }
        // A CPU that is back already has run uncounted for an unknown time, which lowers coverage.
        if (!online.contains(each.target.id)) {
            each.offline_time = each.set.time_since_cpu_went_offline();
        }
    }
}

void counters::follow_cpus(const std::set<int>& online)
{
    if (part_.targets.front().what != target::kind::cpu) {
        return;
    }

    retire_ended_sets(online);
    for (const int cpu : online) {
        if (!covers(cpu) || open_cpus_.contains(cpu)) {
            continue;
        }
        const std::size_t first_new = sets_.size();
        open_target(target::cpu(cpu));
        for (opened_set& each : std::span(sets_).subspan(first_new)) {
            each.set.start();
        }
        // Nothing opened, so the CPU has gone offline again.
        if (sets_.size() == first_new) {
            open_cpus_.erase(cpu);
        }
    }
}

std::vector<count> counters::opened_set::take()
{
    constexpr std::chrono::nanoseconds none{};
    std::vector<count> now(previous.size());
    std::vector<count> intervals;

    set.read(now);
    for (std::size_t index = 0; index < now.size(); ++index) {
        const std::uint64_t total = now[index].value.value_or(0);
        intervals.push_back(
            {total - std::min(total, previous[index].value.value_or(0)),
             std::max(now[index].enabled - offline_time - previous[index].enabled, none),
             std::max(now[index].running - previous[index].running, none)});
    }
    previous = std::move(now);
    return intervals;
}

void counters::rename_thread(const std::string& label)
{
    part_.name.title.replace(0, part_.name.thread.size(), label);
    part_.name.thread = label;
    for (member& each : members_) {
        each.blank.part = part_.name;
    }
}

void counters::close()
{
    taken_at_close_ = take();
    sets_.clear();
    task_clocks_.clear();
}

std::vector<reading> counters::take()
{
    if (!taken_at_close_.empty()) {
        return std::exchange(taken_at_close_, {});
    }

    std::map<pid_t, std::chrono::nanoseconds> time_here;
    for (auto& [task, task_clock] : task_clocks_) {
        time_here[task] = task_clock.take().front().running;
    }

    std::vector<reading> readings(members_.size());
    std::transform(members_.begin(), members_.end(), readings.begin(), std::mem_fn(&member::blank));
    for (opened_set& each : sets_) {
        std::vector<count> intervals = each.take();
        for (std::size_t index = 0; index < intervals.size(); ++index) {
            count& interval = intervals[index];
            // The task's time on other CPUs is no loss to this part.
            if (const auto here = time_here.find(each.target.id); here != time_here.end()) {
                const bool is_whole = interval.running + clock_slack >= here->second;
                interval.enabled = is_whole ? interval.running : here->second;
            }
            add_interval(readings[each.members[index]], interval);
        }
    }
    std::erase_if(sets_, [](const opened_set& each) { return each.has_ended; });

    for (reading& each : readings) {
        if (each.status != status::not_counted) {
            continue;
        }
        // A process that slept throughout really had no events.
        if (each.enabled_ns > 0 && each.running_ns == 0 && each.count == 0) {
            add_note(each, {note::kind::never_ran,
                            "it never got a counter, since other events held them all the time; "
                            "count fewer events or for longer, or stop the other profiler"});
        } else {
            each.status = status::counted;
        }
    }
    return readings;
}

} // namespace chainpmu::cli::measure
