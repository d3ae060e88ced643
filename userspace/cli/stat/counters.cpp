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

bool may_count_kernel()
{
    try {
        const event_set trial({"task-clock"}, {.kernel = true});
        return true;
    } catch (const std::system_error& error) {
        return !is_denial(error);
    }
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

void add_interval(reading& sum, const count& previous, const count& now)
{
    constexpr std::chrono::nanoseconds none{};
    const std::uint64_t total = now.value.value_or(0);
    const count interval{total - std::min(total, previous.value.value_or(0)),
                         std::max(now.enabled - previous.enabled, none),
                         std::max(now.running - previous.running, none)};

    sum.count += *interval.value;
    sum.scaled += interval.scaled().value_or(*interval.value);
    sum.enabled_ns += static_cast<std::uint64_t>(interval.enabled.count());
    sum.running_ns += static_cast<std::uint64_t>(interval.running.count());
}

} // namespace

counters::counters(const std::vector<detail::event_group>& groups,
                   const std::vector<target>& targets, const options& options)
{
    const raised_descriptor_limit limit;
    chainpmu::options chosen = options;
    chosen.kernel = may_count_kernel();

    for (const detail::event_group& group : groups) {
        std::vector<std::size_t> members;
        for (const detail::event_spec& parsed : group.events) {
            detail::event_spec event = resolver_.settle(parsed);
            // As perf 6.1 and 6.12 do.
            event.leaves_out_guests = true;
            members.push_back(blank_.size());
            blank_.push_back({.event = event, .unit = resolver_.unit_of(event)});
        }
        missing_cpus_.resize(blank_.size());
        excuses_.resize(blank_.size());

        chosen.multiplex = group.weak;
        for (const target& each : targets) {
            chosen.target = each;
            open_group(members, chosen);
        }
    }

    for (std::size_t member = 0; member < blank_.size(); ++member) {
        detail::event_spec& event = blank_[member].event;
        const stat::status status = blank_[member].status;
        if (status == status::not_permitted && sets_.empty()) {
            throw std::runtime_error(excuses_[member]);
        }
        add_notes_on(member);
        if (status == status::not_counted && !chosen.kernel && !event.has_modifier("ukh")) {
            event.add_modifiers("u");
        }
    }

    if (!on_in_tree_.empty() && loses_wraps_anywhere()) {
        notes_.emplace_back(detail::lost_wraps_caveat);
        for (const std::size_t member : on_in_tree_) {
            std::string& note = blank_[member].note;
            note.append(note.empty() ? "" : "; ").append(detail::lost_wraps_caveat);
        }
    }
}

void counters::open_group(const std::vector<std::size_t>& members, const options& options)
{
    std::vector<std::size_t> willing;
    for (const std::size_t member : members) {
        try {
            event_set alone = open({member}, options);
            if (members.size() == 1) {
                keep(std::move(alone), members);
                return;
            }
            willing.push_back(member);
        } catch (const refusal& error) {
            excuse(member, error, options.target);
        }
    }

    try {
        if (!willing.empty()) {
            keep(open(willing, options), willing);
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
    return detail::open_set({resolver_, std::move(events), options});
}

void counters::keep(event_set set, const std::vector<std::size_t>& members)
{
    for (const std::size_t member : members) {
        blank_[member].status = status::not_counted;
        if (!detail::is_software(blank_[member].event) &&
            !join(set.method().pmus, "").starts_with(CHAINPMU_NAME)) {
            on_in_tree_.insert(member);
        }
    }
    pmus_.insert(set.method().pmus.begin(), set.method().pmus.end());
    sets_.push_back({std::move(set), members, std::vector<count>(members.size())});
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

    std::vector<std::string> parts{resolver_.caveat(blank.event), excuse};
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
    for (opened_set& each : sets_) {
        each.set.start();
    }
}

void counters::stop()
{
    for (opened_set& each : sets_) {
        each.set.stop();
    }
}

std::vector<reading> counters::take()
{
    std::vector<reading> readings = blank_;
    for (auto& [set, members, previous] : sets_) {
        std::vector<count> now(members.size());
        set.read(now);
        for (std::size_t index = 0; index < members.size(); ++index) {
            add_interval(readings[members[index]], previous[index], now[index]);
        }
        previous = std::move(now);
    }

    for (reading& each : readings) {
        // A process that slept throughout really had no events.
        const bool missed = each.enabled_ns > 0 && each.running_ns == 0 && each.count == 0;
        if (each.status == status::not_counted && !missed) {
            each.status = status::counted;
        }
    }
    return readings;
}

} // namespace chainpmu::cli::stat
