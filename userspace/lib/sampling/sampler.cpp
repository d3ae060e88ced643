// SPDX-License-Identifier: MIT
#include "counting/open_plan.hpp"
#include "machine/system.hpp"
#include "sample_buffer.hpp"
#include "sampling_errors.hpp"
#include "support/error.hpp"

#include <chainpmu/sampler.hpp>
#include <linux/chainpmu.h>

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <list>
#include <numeric>
#include <utility>

namespace chainpmu {
namespace {

// An event's own period= or freq= comes first, as in perf.
sampling checked_sampling(sampling sampling, const detail::event_spec& spec)
{
    if (spec.period || spec.frequency) {
        sampling.period = spec.period.value_or(0);
        sampling.frequency = spec.frequency.value_or(0);
    }
    if (sampling.reserved != decltype(sampling.reserved){}) {
        fail(EINVAL, "an option is set that this release does not know: upgrade libchainpmu");
    }
    if (sampling.period >> 63 != 0 || (sampling.period == 0 && sampling.frequency == 0)) {
        fail(EINVAL, "give the period a value from 1 to 2^63 - 1, or set a frequency");
    }
    if (sampling.precision > 3) {
        fail(EINVAL, "sampling.precision goes from 0 to 3");
    }
    if (sampling.buffer_size > std::size_t{1} << 30) {
        fail(EINVAL, "sampling.buffer_size is at most 1 GiB");
    }
    return sampling;
}

// The module has only counters, so what needs more goes to the kernel's own PMUs, if there are any.
detail::machine machine_for(const detail::event_spec& spec, const sampling& sampling)
{
    detail::machine machine = detail::machine::discover();
    const bool needs_more = sampling.branches || sampling.memory || sampling.precision > 0;
    if (needs_more && spec.pmu != CHAINPMU_NAME && machine.cores.size() > 1) {
        machine.cores = machine.in_tree();
    }
    return machine;
}

// The kernel maps no buffer for an inherited event unless that is tied to a CPU.
std::vector<int> buffer_cpus(const detail::pmu_plan& plan)
{
    if (plan.cpus.front() != detail::any || plan.attrs.front().inherit == 0) {
        return plan.cpus;
    }
    std::vector<int> cpus(static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF)));
    std::iota(cpus.begin(), cpus.end(), 0);
    return cpus;
}

std::chrono::steady_clock::time_point time_of(const record& record)
{
    return std::visit([](const auto& typed) { return typed.time; }, record);
}

} // namespace

class sampler::state {
public:
    state(chainpmu::event wanted, const chainpmu::sampling& how, chainpmu::options options)
        : event(std::move(wanted))
    {
        const detail::event_spec parsed = detail::parse_event(event.name());
        sampling = checked_sampling(how, parsed);
        options.direct = false;

        detail::resolver resolver(machine_for(parsed, sampling));
        const std::vector specs{resolver.settle(parsed)};
        resolver.avoid_crowding(specs, options);
        const detail::open_plan plan(resolver, specs, options);
        method = plan.method();
        plan.open_each_task([&] { buffers_.clear(); }, [&](pid_t task) { open(plan, task); });

        for (const detail::sample_buffer& buffer : buffers_) {
            for (const int descriptor : buffer.descriptors()) {
                live.push_back({descriptor, POLLIN, 0});
            }
        }
        if (live.empty()) {
            const bool is_task = options.target.what == target::kind::process ||
                                 options.target.what == target::kind::thread;
            detail::fail_to_open(is_task ? ESRCH : ENODEV, plan.attempt_of(plan.pmus().front(), 0));
        }
    }

    std::list<detail::sample_buffer>& buffers()
    {
        if (opener_.is_in_forked_child()) {
            fail(EPERM, "this sampler belongs to the parent process: open a new one after fork");
        }
        return buffers_;
    }

    chainpmu::event event;
    chainpmu::sampling sampling;
    chainpmu::method method;
    // The events whose tasks have not been seen to exit.
    std::vector<pollfd> live;
    std::uint64_t lost = 0;

private:
    void ask_for_samples(perf_event_attr& attr) const
    {
        attr.freq = sampling.period == 0 ? 1 : 0;
        attr.sample_period = sampling.period == 0 ? sampling.frequency : sampling.period;
        attr.precise_ip = sampling.precision & 3U;
        detail::ask_for_fields(sampling, attr);
    }

    // Every task goes through the same CPUs in the same order, and so finds their buffers.
    void open(const detail::open_plan& plan, pid_t task)
    {
        auto buffer = buffers_.begin();
        for (const detail::pmu_plan& on : plan.pmus()) {
            detail::attempt attempt = plan.attempt_of(on, 0);
            attempt.is_sampled = true;
            ask_for_samples(attempt.attr);
            if (sampling.memory && on.core != nullptr && on.core->is_module()) {
                detail::fail_to_sample(ENOTSUP, attempt);
            }

            for (const int cpu : buffer_cpus(on)) {
                if (buffer == buffers_.end()) {
                    buffer = buffers_.emplace(buffer, cpu, sampling.buffer_size, opener_);
                }
                // The task may have exited meanwhile, and one CPU of several may be offline.
                const int error = (buffer++)->add(attempt.attr, task);
                if (error != 0 && error != ESRCH && (error != ENODEV || cpu == detail::any)) {
                    detail::fail_to_sample(error, attempt);
                }
            }
        }
    }

    detail::thread_memory opener_;
    std::list<detail::sample_buffer> buffers_;
};

sampler::sampler(chainpmu::event event, const sampling& sampling, const options& options)
    : state_(std::make_unique<state>(std::move(event), sampling, options))
{
}

sampler::sampler(sampler&& other) noexcept = default;
sampler& sampler::operator=(sampler&& other) noexcept = default;
sampler::~sampler() = default;

const event& sampler::event() const noexcept
{
    return state_->event;
}

const method& sampler::method() const noexcept
{
    return state_->method;
}

void sampler::start()
{
    for (const detail::sample_buffer& buffer : state_->buffers()) {
        buffer.set_running(true);
    }
}

void sampler::stop()
{
    for (const detail::sample_buffer& buffer : state_->buffers()) {
        buffer.set_running(false);
    }
}

bool sampler::wait(std::chrono::milliseconds timeout)
{
    state_->buffers();
    std::vector<pollfd>& live = state_->live;
    const auto limit = static_cast<int>(std::clamp<std::int64_t>(timeout.count(), 0, INT_MAX));

    if (!live.empty() && poll(live.data(), live.size(), limit) < 0 && errno != EINTR) {
        fail_in_call(errno, "cannot wait for samples");
    }
    std::erase_if(live, [](const pollfd& polled) { return (polled.revents & POLLHUP) != 0; });
    return !live.empty();
}

std::vector<record> sampler::drain()
{
    std::vector<record> records;
    for (detail::sample_buffer& buffer : state_->buffers()) {
        buffer.drain(state_->sampling, records);
    }

    const auto earlier = [](const record& a, const record& b) { return time_of(a) < time_of(b); };
    if (!std::is_sorted(records.begin(), records.end(), earlier)) {
        std::stable_sort(records.begin(), records.end(), earlier);
    }
    for (const record& record : records) {
        if (const auto* lost = std::get_if<lost_records>(&record)) {
            state_->lost += lost->count;
        }
    }
    return records;
}

std::uint64_t sampler::lost() const noexcept
{
    return state_->lost;
}

std::uint64_t sampler::counted() const
{
    std::uint64_t events = 0;
    for (const detail::sample_buffer& buffer : state_->buffers()) {
        events += buffer.read().events;
    }
    return events;
}

} // namespace chainpmu
