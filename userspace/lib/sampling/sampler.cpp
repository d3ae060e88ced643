// SPDX-License-Identifier: MIT
#include "sampled_event.hpp"
#include "support/error.hpp"

#include <chainpmu/sampler.hpp>

#include <poll.h>

#include <algorithm>
#include <climits>
#include <utility>

namespace chainpmu {
namespace {

std::chrono::steady_clock::time_point time_of(const record& record)
{
    return std::visit([](const auto& typed) { return typed.time; }, record);
}

} // namespace

class sampler::state {
public:
    state(chainpmu::event wanted, const sampling& how, const options& options)
        : event(std::move(wanted)), opened(event, how, options)
    {
        for (const auto& [cpu, buffer] : opened.buffers()) {
            for (const int descriptor : buffer.descriptors()) {
                live.push_back({descriptor, POLLIN, 0});
            }
        }
    }

    chainpmu::event event;
    detail::sampled_event opened;
    // The events whose tasks have not been seen to exit.
    std::vector<pollfd> live;
    std::uint64_t lost = 0;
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
    return state_->opened.method();
}

const std::string& sampler::caveat() const noexcept
{
    return state_->opened.caveat();
}

void sampler::start()
{
    state_->opened.set_running(true);
}

void sampler::stop()
{
    state_->opened.set_running(false);
}

bool sampler::wait(std::chrono::milliseconds timeout)
{
    state_->opened.buffers();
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
    for (auto& [cpu, buffer] : state_->opened.buffers()) {
        buffer.drain(state_->opened.sampling(), records);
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
    return state_->opened.read().events;
}

} // namespace chainpmu
