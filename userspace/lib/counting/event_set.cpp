// SPDX-License-Identifier: MIT
#include "cpu_absence.hpp"
#include "direct_reads.hpp"
#include "opened_events.hpp"
#include "overhead.hpp"
#include "quick_measure.hpp"
#include "support/error.hpp"
#include "thread_memory.hpp"

#include <chainpmu/event_set.hpp>

#include <pthread.h>

#include <algorithm>

namespace chainpmu {
using detail::totals;
namespace {

using all_totals = std::array<totals, event_set::max_events>;

// Clusters are read one after another, so their times never add up to the nanosecond.
// A set that takes turns gets no such allowance, which would hide a short absence.
constexpr std::uint64_t cluster_slack_ns = 100'000;

// Even if no core can chain now: one that can may come online.
bool may_get_pairs(const detail::open_plan& plan)
{
    return std::ranges::any_of(plan.pmus().front().attrs, [](const perf_event_attr& attr) {
        return CHAINPMU_GET(&attr, CHAINPMU_LONG) != 0;
    });
}

} // namespace

class event_set::state {
public:
    state(std::vector<event> named, const detail::open_plan& plan)
        : events(std::move(named)), opened(plan), method(opened.method()),
          counts_one_thread(plan.options().target.what == target::kind::this_thread),
          baseline_(events.size()), running_at_opening_(events.size())
    {
        method.direct = method.direct && memory.map_pages(opened.descriptors());
        if (method.direct) {
            quick_ = detail::quick_measure_for(events.size(), may_get_pairs(plan));
        }
        // A cgroup's clock also stands still while none of its tasks runs.
        if (plan.options().target.what == target::kind::cpu && !plan.cgroup()) {
            absence.emplace();
        }
        set_running(false);
        reset();
        for (std::size_t index = 0; index < events.size(); ++index) {
            running_at_opening_[index] = baseline_[index].running;
        }
    }

    // The kernel's own reset keeps the times, and the counts of children that have exited, so reads
    // subtract a baseline. A direct set has no children, and zeroes its counts in the kernel so
    // that its reads need subtract only times.
    void reset()
    {
        if (!method.direct || memory.is_in_forked_child()) {
            read_totals(baseline_);
            return;
        }

        if (running) {
            opened.set_running(false);
        }
        opened.zero_counts();
        read_totals(baseline_);
        for (std::size_t index = 0; index < events.size(); ++index) {
            detail::direct_reader& reader = memory.reader(index);
            reader.event.last = 0;
            reader.at_reset = {baseline_[index].enabled, baseline_[index].running};
        }
        if (running) {
            opened.set_running(true);
        }
    }

    void set_running(bool wanted)
    {
        if (counts_one_thread && memory.is_in_forked_child()) {
            fail(EPERM, "these events count the parent process: open new ones after fork");
        }
        if (absence) {
            absence->set_running(opened, wanted);
        } else {
            opened.set_running(wanted);
        }
        running = wanted;
    }

    // The counters are read last here and first in read_since(), to keep the rest outside.
    void read(std::span<count> counts) const
    {
        check_size(counts);

        if (!try_start_times(counts) ||
            !try_events(counts.size(), [&](std::size_t index, std::uint64_t value) {
                counts[index].value = value;
            })) {
            read_slowly(counts);
        }
    }

    void read_since(std::span<count> counts) const
    {
        all_totals now;
        check_size(counts);

        if (!try_events(counts.size(), [&](std::size_t index,
                                           std::uint64_t value) { now[index].events = value; }) ||
            !try_end_times(counts.size(), now)) {
            read_from_kernel(now);
        }
        subtract_start(counts, now);
    }

    // Never inlined or specialised, so that measuring nothing costs what measuring anything does.
    [[gnu::noinline]] void measure(void (*call)(void*), void* context, std::span<count> counts)
    {
        if (counts_one_thread && !memory.is_in_opening_thread()) {
            fail(EPERM, "these events count the thread that opened them: open new ones in this "
                        "thread, or use a chainpmu::profile");
        }

        const bool was_running = running;
        if (!was_running) {
            set_running(true);
        }
        try {
            measure_running(call, context, counts);
        } catch (...) {
            set_running(was_running);
            throw;
        }
        if (!was_running) {
            set_running(false);
        }
    }

    const std::vector<event> events;
    const detail::opened_events opened;
    detail::thread_memory memory;
    chainpmu::method method;
    const bool counts_one_thread;
    bool running = false;
    std::vector<count> subtracted;
    // Of a whole CPU.
    std::optional<detail::cpu_absence> absence;

private:
    void measure_running(void (*call)(void*), void* context, std::span<count> counts) const
    {
        using detail::progress;
        check_size(counts);

        std::array<__u64, 2 * detail::most_quick_events> values;
        const progress made = quick_ != nullptr && try_start_times(counts)
                                  ? quick_(&memory.reader(0), call, context, values.data())
                                  : progress::nothing;
        if (made == progress::nothing) {
            read(counts);
            call(context);
            read_since(counts);
            return;
        }

        all_totals now;
        for (std::size_t index = 0; index < counts.size(); ++index) {
            counts[index].value = values[index];
        }
        if (made != progress::finished || !try_end_times(counts.size(), now)) {
            read_since(counts);
            return;
        }
        for (std::size_t index = 0; index < counts.size(); ++index) {
            now[index].events = values[counts.size() + index];
        }
        subtract_start(counts, now);
    }

    [[nodiscard]] bool try_start_times(std::span<count> counts) const noexcept
    {
        return try_times(counts.size(), [&](std::size_t index, const detail::times& times) {
            counts[index] = {0, std::chrono::nanoseconds(times.enabled),
                             std::chrono::nanoseconds(times.running)};
        });
    }

    [[nodiscard]] bool try_end_times(std::size_t size, all_totals& now) const noexcept
    {
        return try_times(size, [&](std::size_t index, const detail::times& times) {
            now[index].enabled = times.enabled;
            now[index].running = times.running;
        });
    }

    void subtract_start(std::span<count> counts, std::span<const totals> now) const
    {
        for (std::size_t index = 0; index < counts.size(); ++index) {
            counts[index] =
                to_count(index, detail::difference(now[index], detail::totals_of(counts[index])),
                         now[index]);
        }
    }

    void read_totals(std::span<totals> sums) const
    {
        if (absence) {
            absence->read(opened, sums);
        } else {
            opened.read(sums);
        }
    }

    void check_size(std::span<count> counts) const
    {
        if (counts.size() != events.size()) [[unlikely]] {
            fail_for_size();
        }
    }

    [[noreturn, gnu::noinline]] void fail_for_size() const
    {
        fail(EINVAL, "the span must hold " + std::to_string(events.size()) + " counts");
    }

    // These three give totals since the last reset.

    [[nodiscard]] bool try_events(std::size_t size, auto store) const noexcept
    {
        detail::direct_reader* readers = &memory.reader(0);
        for (std::size_t index = 0; index < size; ++index) {
            std::uint64_t value = 0;
            if (!detail::try_read_value(readers[index], value)) {
                return false;
            }
            store(index, value);
        }
        return true;
    }

    [[nodiscard]] bool try_times(std::size_t size, auto store) const noexcept
    {
        for (std::size_t index = 0; index < size; ++index) {
            detail::times times{};
            if (!detail::try_read_times(memory.reader(index), times)) {
                return false;
            }
            store(index, times);
        }
        return true;
    }

    void read_from_kernel(all_totals& now) const
    {
        read_totals({now.data(), events.size()});
        for (std::size_t index = 0; index < events.size(); ++index) {
            now[index] = detail::difference(now[index], baseline_[index]);
        }
    }

    [[gnu::noinline]] void read_slowly(std::span<count> counts) const
    {
        // A thread that polls a set can be cancelled here, as one that polls a file can.
        pthread_testcancel();
        all_totals now;
        read_from_kernel(now);
        for (std::size_t index = 0; index < counts.size(); ++index) {
            counts[index] = to_count(index, now[index], now[index]);
        }
    }

    [[nodiscard]] count to_count(std::size_t index, const totals& interval, const totals& now) const
    {
        const bool has_ever_run =
            baseline_[index].running + now.running > running_at_opening_[index];
        const bool has_slack = method.pmus.size() > 1 && method.parts == 1;
        return detail::to_count(interval, has_ever_run, has_slack ? cluster_slack_ns : 0);
    }

    detail::quick_measure quick_ = nullptr;
    std::vector<totals> baseline_;
    std::vector<std::uint64_t> running_at_opening_;
};

event_set::event_set(std::vector<event> events, const options& options)
    : event_set(detail::plan_for(events, options), std::move(events), options.subtract_overhead)
{
}

event_set::event_set(const detail::open_plan& plan)
    : event_set(plan, plan.events(), plan.options().subtract_overhead)
{
}

event_set::event_set(const detail::open_plan& plan, std::vector<event>&& events,
                     bool subtract_overhead)
    : state_(std::make_unique<state>(std::move(events), plan))
{
    if (subtract_overhead) {
        state_->subtracted.resize(state_->events.size());
        measure_overhead(state_->subtracted);
        reset();
    }
}

event_set::event_set(event_set&& other) noexcept = default;
event_set& event_set::operator=(event_set&& other) noexcept = default;
event_set::~event_set() = default;

const std::vector<event>& event_set::events() const noexcept
{
    return state_->events;
}

const method& event_set::method() const noexcept
{
    return state_->method;
}

std::chrono::nanoseconds event_set::time_since_cpu_went_offline() const
{
    return std::chrono::nanoseconds(state_->absence ? state_->absence->lost_ns(state_->opened) : 0);
}

detail::direct_reader& event_set::reader() const noexcept
{
    return state_->memory.reader(0);
}

void event_set::start()
{
    state_->set_running(true);
}

void event_set::stop()
{
    state_->set_running(false);
}

void event_set::reset()
{
    state_->reset();
}

void event_set::read(std::span<count> counts) const
{
    state_->read(counts);
}

void event_set::read_since(std::span<count> counts) const
{
    state_->read_since(counts);
}

void event_set::measure_call(void (*call)(void*), void* context, std::span<count> counts)
{
    state_->measure(call, context, counts);
    detail::subtract(counts, state_->subtracted);
}

void event_set::measure_overhead(std::span<count> counts)
{
    // Through a volatile, so that the compiler cannot leave the call out.
    void (*volatile nothing)(void*) = [](void*) {};
    const std::vector<count> least = detail::least_of_many(
        counts.size(), [&](std::span<count> round) { state_->measure(nothing, nullptr, round); });

    std::copy(least.begin(), least.end(), counts.begin());
}

} // namespace chainpmu
