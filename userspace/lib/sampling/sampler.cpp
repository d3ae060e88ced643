// SPDX-License-Identifier: MIT
#include "errors.hpp"
#include "names.hpp"
#include "opened_events.hpp"
#include "sample_buffer.hpp"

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
using detail::fail;
using detail::pmu;
namespace {

constexpr int any_cpu = -1;

void check(const sampling& sampling, const options& options)
{
    if (sampling.reserved != decltype(sampling.reserved){} ||
        options.reserved != decltype(options.reserved){}) {
        fail(EINVAL, "an option is set that this release does not know: upgrade libchainpmu");
    }
    if (sampling.period >> 63 != 0 || (sampling.period == 0 && sampling.frequency == 0)) {
        fail(EINVAL, "give sampling.period a value from 1 to 2^63 - 1, or set sampling.frequency");
    }
    if (sampling.precision > 3) {
        fail(EINVAL, "sampling.precision goes from 0 to 3");
    }
    if (sampling.buffer_size > std::size_t{1} << 30) {
        fail(EINVAL, "sampling.buffer_size is at most 1 GiB");
    }
}

// The module has only counters, so what needs more goes to the kernel's own PMUs, if there are any.
std::vector<pmu> choose_pmus(const event& event, const sampling& sampling, detail::machine machine)
{
    const bool needs_more = sampling.branches || sampling.memory || sampling.precision > 0;
    const bool names_module = event.name().starts_with(CHAINPMU_NAME "/");
    if (needs_more && !names_module && machine.pmus.size() > 1) {
        std::erase_if(machine.pmus, [](const pmu& core) { return core.is_module(); });
    }
    return detail::pmus_for({event}, machine);
}

// The kernel maps no buffer for an inherited event unless that is tied to a CPU.
std::vector<int> cpus_for(const pmu* core, bool is_cluster, bool inherited, const target& target)
{
    std::vector<int> cpus(static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF)));
    std::iota(cpus.begin(), cpus.end(), 0);
    if (is_cluster) {
        cpus = core->cpus;
    }

    if (target.what == target::kind::cpu) {
        std::erase_if(cpus, [&](int cpu) { return cpu != target.id; });
    } else if (!is_cluster && !inherited) {
        cpus = {any_cpu};
    }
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
        : event(std::move(wanted)), sampling(how)
    {
        check(sampling, options);
        options.direct = false;

        const auto machine = detail::machine::discover();
        const std::vector<pmu> cores = choose_pmus(event, sampling, machine);
        method = detail::choose_method({event}, options, machine, cores);

        detail::open_each_task(
            options.target, [&] { buffers_.clear(); },
            [&](pid_t task) { open(task, options, machine, cores); });

        for (const detail::sample_buffer& buffer : buffers_) {
            for (const int descriptor : buffer.descriptors()) {
                live.push_back({descriptor, POLLIN, 0});
            }
        }
        if (live.empty()) {
            const std::string id = std::to_string(options.target.id);
            if (options.target.what == target::kind::process) {
                fail(ESRCH, "there is no process " + id);
            }
            fail(ENODEV, "there is no CPU " + id + " that is online and has a PMU");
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
    [[nodiscard]] perf_event_attr attr_for(const pmu* core, const options& options) const
    {
        perf_event_attr attr = detail::make_attr(event, core, options, method);
        attr.freq = sampling.period == 0 ? 1 : 0;
        attr.sample_period = sampling.period == 0 ? sampling.frequency : sampling.period;
        attr.precise_ip = sampling.precision & 3U;
        detail::ask_for_fields(sampling, attr);
        return attr;
    }

    // Every task goes through the same CPUs in the same order, and so finds their buffers.
    void open(pid_t task, const options& options, const detail::machine& machine,
              const std::vector<pmu>& cores)
    {
        auto buffer = buffers_.begin();
        for (std::size_t index = 0; index < std::max<std::size_t>(cores.size(), 1); ++index) {
            const pmu* core = cores.empty() ? nullptr : &cores[index];
            const perf_event_attr attr = attr_for(core, options);
            const detail::attempt attempt{event, attr, options.target, core, machine.paranoid};
            if (sampling.memory && core != nullptr && core->is_module()) {
                detail::fail_to_sample(ENOTSUP, attempt);
            }

            for (const int cpu :
                 cpus_for(core, cores.size() > 1, attr.inherit != 0, options.target)) {
                if (buffer == buffers_.end()) {
                    buffer = buffers_.emplace(buffer, cpu, sampling.buffer_size, opener_);
                }
                // The task may have exited meanwhile, and one CPU of several may be offline.
                const int error = (buffer++)->add(attr, task);
                if (error != 0 && error != ESRCH && (error != ENODEV || cpu == any_cpu)) {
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
        fail(errno, "cannot wait for samples");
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
