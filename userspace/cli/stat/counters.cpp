// SPDX-License-Identifier: MIT
#include "counters.hpp"

#include "counting/open_plan.hpp"
#include "frame/affinity.hpp"
#include "frame/output.hpp"
#include "machine/sample_trial.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"

#include <fcntl.h>
#include <linux/chainpmu.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace chainpmu::cli::stat {
namespace {

bool is_denial(const std::system_error& error)
{
    return error.code().value() == EACCES || error.code().value() == EPERM;
}

// Only while it lives, because the commands of later runs would inherit it.
class raised_descriptor_limit {
public:
    raised_descriptor_limit()
    {
        getrlimit(RLIMIT_NOFILE, &original_);
        const rlimit raised{original_.rlim_max, original_.rlim_max};
        setrlimit(RLIMIT_NOFILE, &raised);
    }
    raised_descriptor_limit(const raised_descriptor_limit&) = delete;
    raised_descriptor_limit& operator=(const raised_descriptor_limit&) = delete;
    ~raised_descriptor_limit() { setrlimit(RLIMIT_NOFILE, &original_); }

private:
    rlimit original_{};
};

// With none to spare, sysfs and procfs look empty, and any event seems unsupported.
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

void append_note(reading& reading, std::string_view note)
{
    if (reading.note.find(note) == std::string::npos) {
        reading.note.append(reading.note.empty() ? "" : "; ").append(note);
    }
}

} // namespace

bool may_count_kernel()
{
    try {
        const event_set trial({"task-clock"}, {.kernel = true});
        return true;
    } catch (const std::system_error& error) {
        return !is_denial(error);
    }
}

void add_once(std::vector<std::string>& notes, const std::string& note)
{
    if (std::find(notes.begin(), notes.end(), note) == notes.end()) {
        notes.push_back(note);
    }
}

counters::counters(detail::resolver resolver, const std::vector<labelled_group>& groups, part part,
                   const options& options)
    : resolver_(std::move(resolver)), part_(std::move(part)), options_(options)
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
            detail::event_spec event = resolver_.settle(parsed);
            // As perf 6.1 and 6.12 do.
            event.leaves_out_guests = true;
            groups_.back().members.push_back(blank_.size());
            blank_.push_back({.event = event,
                              .unit = resolver_.unit_of(event),
                              .part = part_.name,
                              .metric_group = group.metric_group});
        }
    }
    missing_cpus_.resize(blank_.size());
    excuses_.resize(blank_.size());
    for (const target& each : part_.targets) {
        open_target(each);
    }

    for (std::size_t member = 0; member < blank_.size(); ++member) {
        detail::event_spec& event = blank_[member].event;
        const stat::status status = blank_[member].status;
        if (status == status::not_permitted && sets_.empty()) {
            throw std::runtime_error(excuses_[member]);
        }
        add_notes_on(member);
        if (status == status::not_counted && !options_.kernel && !event.has_modifier("ukh")) {
            event.add_modifiers("u");
        }
    }

    if (!on_in_tree_.empty() && loses_wraps_anywhere()) {
        notes_.emplace_back(detail::lost_wraps_caveat);
        for (const std::size_t member : on_in_tree_) {
            append_note(blank_[member], detail::lost_wraps_caveat);
        }
    }
}

void counters::open_target(const target& target)
{
    const raised_descriptor_limit limit;
    options chosen = options_;
    chosen.target = target;

    for (const group& each : groups_) {
        chosen.multiplex = each.weak;
        open_group(each.members, chosen);
    }

    if (target.what == target::kind::cpu) {
        open_cpus_.insert(target.id);
    } else if (!part_.only_cpus.empty()) {
        const detail::open_plan plan(resolver_, resolver_.read({"dummy"}), chosen, part_.only_cpus);
        stays_.emplace(target.id, opened_set{detail::open_set(plan), target, {}, {count{}}});
    }
}

void counters::open_group(const std::vector<std::size_t>& members, const options& options)
{
    std::vector<std::size_t> willing;
    for (const std::size_t member : members) {
        try {
            event_set alone = open({member}, options);
            if (members.size() == 1) {
                keep(std::move(alone), members, options.target);
                return;
            }
            willing.push_back(member);
        } catch (const refusal& error) {
            excuse(member, error, options.target);
        }
    }

    try {
        if (!willing.empty()) {
            keep(open(willing, options), willing, options.target);
        }
    } catch (const std::system_error& error) {
        if (error.code().value() != E2BIG) {
            throw;
        }
        throw std::runtime_error("the group of " + in_quotes(blank_[willing[0]].event.label) +
                                 " cannot be on the counters all at once: make it smaller, or "
                                 "write {...}:W to let it be split");
    }
}

event_set counters::open(const std::vector<std::size_t>& members, const options& options) const
{
    std::vector<detail::event_spec> events;
    events.reserve(members.size());
    for (const std::size_t member : members) {
        events.push_back(blank_[member].event);
    }

    check_for_spare_descriptor();
    return detail::open_set({resolver_, std::move(events), options, part_.only_cpus,
                             cgroup_ ? std::optional(dirfd(cgroup_.get())) : std::nullopt});
}

void counters::keep(event_set set, const std::vector<std::size_t>& members, const target& target)
{
    for (const std::size_t member : members) {
        blank_[member].status = status::not_counted;
        if (!detail::is_software(blank_[member].event) &&
            !join(set.method().pmus, "").starts_with(CHAINPMU_NAME)) {
            on_in_tree_.insert(member);
        }
    }
    pmus_.insert(set.method().pmus.begin(), set.method().pmus.end());
    sets_.push_back({std::move(set), target, members, std::vector<count>(members.size())});
}

void counters::excuse(std::size_t member, const refusal& error, const target& target)
{
    if (is_denial(error) && blank_[member].status == status::not_supported) {
        blank_[member].status = status::not_permitted;
    }
    if (target.what == target::kind::cpu) {
        missing_cpus_[member].insert(target.id);
    }
    excuses_[member] = message_of(error);
}

void counters::add_notes_on(std::size_t member)
{
    reading& blank = blank_[member];
    const std::string& excuse = excuses_[member];

    if (blank.status != status::not_counted) {
        blank.note = excuse;
        // Excuses start with the event's name. One of a kind is enough.
        const std::string reason = excuse.substr(excuse.find("': ") + 1);
        if (std::none_of(notes_.begin(), notes_.end(),
                         [&](const std::string& note) { return note.ends_with(reason); })) {
            notes_.push_back(excuse);
        }
        return;
    }

    // A metric's events were chosen for this part's type of core, whatever the others lack.
    std::vector<std::string> parts{blank.metric_group == 0 ? resolver_.caveat(blank.event) : "",
                                   excuse};
    if (!missing_cpus_[member].empty()) {
        parts.back() = "not counted on " + name_cpus(missing_cpus_[member]);
    }
    std::erase(parts, "");
    blank.note = join(parts, "; ");
    if (!parts.empty()) {
        notes_.push_back(in_quotes(blank.event.label) + ": " + blank.note);
    }
}

// The library tries only the CPU that it is on, and the counted program may run on any.
bool counters::loses_wraps_anywhere() const
{
    const affinity allowed;
    for (const detail::pmu& core : resolver_.machine().in_tree()) {
        for (const int cpu : core.cpus) {
            if (allowed.had(cpu) && affinity::move_to({cpu}) && detail::loses_wraps_here(core)) {
                return true;
            }
        }
    }
    return false;
}

void counters::start()
{
    for (auto& [task, stay] : stays_) {
        stay.set.start();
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
    for (auto& [task, stay] : stays_) {
        stay.set.stop();
    }
}

void counters::retire_ended_sets(const std::set<int>& online)
{
    for (opened_set& each : sets_) {
        // A cgroup's events cannot tell by themselves.
        const bool is_live = cgroup_ ? online.contains(each.target.id)
                                     : each.set.time_since_cpu_went_offline().count() == 0;
        if (each.has_ended || is_live) {
            continue;
        }
        each.has_ended = true;
        each.set.stop();
        open_cpus_.erase(each.target.id);
        const std::string note =
            name_cpus({each.target.id}) +
            " went offline, and is counted again from when it is seen to be back";
        add_once(notes_, note);
        for (const std::size_t member : each.members) {
            append_note(blank_[member], note);
        }
        // If it is back already, nobody knows since when.
        if (!online.contains(each.target.id)) {
            each.excused = each.set.time_since_cpu_went_offline();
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
        // It has gone again.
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
        intervals.push_back({total - std::min(total, previous[index].value.value_or(0)),
                             std::max(now[index].enabled - excused - previous[index].enabled, none),
                             std::max(now[index].running - previous[index].running, none)});
    }
    previous = std::move(now);
    return intervals;
}

void counters::note_missed(reading& missed)
{
    const std::string cause = "it never got a counter, since other events held them all the time; "
                              "count fewer events or for longer, or stop the other profiler";
    append_note(missed, cause);
    add_once(notes_, in_quotes(missed.event.label) + ": " + cause);
}

std::vector<reading> counters::take()
{
    std::map<pid_t, std::chrono::nanoseconds> stayed;
    for (auto& [task, stay] : stays_) {
        stayed[task] = stay.take().front().running;
    }

    std::vector<reading> readings = blank_;
    for (opened_set& each : sets_) {
        std::vector<count> intervals = each.take();
        for (std::size_t index = 0; index < intervals.size(); ++index) {
            count& interval = intervals[index];
            // The task's time on other CPUs is no loss to this part.
            if (const auto stay = stayed.find(each.target.id); stay != stayed.end()) {
                const bool is_whole = interval.running + clock_slack >= stay->second;
                interval.enabled = is_whole ? interval.running : stay->second;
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
            note_missed(each);
        } else {
            each.status = status::counted;
        }
    }
    return readings;
}

} // namespace chainpmu::cli::stat
