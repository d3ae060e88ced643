// SPDX-License-Identifier: MIT
#include "sample_streams.hpp"

#include "measure/sampling.hpp"
#include "support/error.hpp"

#include <unistd.h>

#include <algorithm>
#include <queue>
#include <utility>

namespace chainpmu::cli::recorder {
namespace {

constexpr std::size_t kibibyte = 1024;

// As deep as it can be while the buffer holds a few ticks of the scheduler's worth of samples.
std::uint32_t copy_size(const sampling& how, std::size_t buffer_size)
{
    const std::size_t samples =
        how.period != 0 ? 256 : std::max<std::uint64_t>(how.frequency / 32, 32);
    const std::size_t least = std::min(8 * kibibyte, buffer_size / 8);
    return static_cast<std::uint32_t>(std::clamp(buffer_size / samples, least, 32 * kibibyte) / 8 *
                                      8);
}

detail::sampled_event open_stream(const stream_request& wanted, const std::string& event,
                                  sampling how, std::size_t buffer_size, bool on_exec,
                                  detail::sampling_extras extras)
{
    how.buffer_size = buffer_size;
    extras.targets = wanted.targets;
    return {event,
            how,
            {.children = true, .kernel = wanted.has_kernel, .start_on_exec = on_exec},
            std::move(extras)};
}

sampling without_mappings(sampling how)
{
    how.mappings = false;
    return how;
}

} // namespace

std::unique_ptr<sample_streams> sample_streams::open(const stream_request& wanted)
{
    std::size_t size = 4096 * kibibyte;
    const auto cpus = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF));
    while (size > 512 * kibibyte && size * cpus > 32 * kibibyte * kibibyte) {
        size /= 2;
    }
    return measure::with_lockable_buffers(size, [&](std::size_t lockable) {
        return std::make_unique<sample_streams>(wanted, lockable);
    });
}

sample_streams::sample_streams(const stream_request& wanted, std::size_t buffer_size)
    : plain_(open_stream(wanted, wanted.event, without_mappings(wanted.how),
                         std::min(buffer_size / 4, 512 * kibibyte), false,
                         {.user_registers = wanted.registers})),
      copying_(open_stream(
          wanted, wanted.event, without_mappings(wanted.how), buffer_size, wanted.samples_on_exec,
          {.user_registers = wanted.registers,
           .stack_size = wanted.registers != 0 ? copy_size(plain_.sampling(), buffer_size) : 0,
           .wakeup_bytes = static_cast<std::uint32_t>(buffer_size / 4)})),
      changes_(open_stream(wanted, "dummy", {.period = 1, .mappings = true},
                           std::min(buffer_size / 8, 256 * kibibyte), wanted.tracks_on_exec,
                           {.identifies_files = true, .wakeup_bytes = 1}))
{
    for (detail::sampled_event* event : {&changes_, &copying_, &plain_}) {
        for (auto& [cpu, buffer] : event->buffers()) {
            streams_.push_back({&buffer, &event->attr()});
        }
    }
}

void sample_streams::stop()
{
    for (detail::sampled_event* event : {&copying_, &plain_, &changes_}) {
        event->set_running(false);
    }
}

void sample_streams::copy_stacks(bool copies)
{
    // A task that is being forked at that moment misses a switch, so each is made twice.
    const bool is_new = std::exchange(copies_, copies) != copies;
    if (std::exchange(has_just_switched_, is_new) || is_new) {
        (copies ? plain_ : copying_).set_running(false);
        (copies ? copying_ : plain_).set_running(true);
    }
}

bool sample_streams::wait(std::chrono::milliseconds timeout)
{
    // Any one of a buffer's descriptors tells of its records, until that one's task has exited.
    std::vector<pollfd> polled;
    bool is_any_live = false;
    for (const stream& each : streams_) {
        const std::vector<int>& descriptors = each.buffer->descriptors();
        polled.push_back(
            {each.exited < descriptors.size() ? descriptors[each.exited] : -1, POLLIN, 0});
        is_any_live |= polled.back().fd >= 0;
    }
    if (is_any_live && poll(polled.data(), polled.size(), static_cast<int>(timeout.count())) < 0 &&
        errno != EINTR) {
        fail_in_call(errno, "cannot wait for samples");
    }
    for (std::size_t index = 0; index < polled.size(); ++index) {
        streams_[index].exited += (polled[index].revents & POLLHUP) != 0 ? 1 : 0;
    }
    return is_any_live;
}

void sample_streams::drain(std::uint64_t before, const visitor& visit)
{
    // The time of each stream's oldest record, and the stream's index.
    using head = std::pair<std::uint64_t, std::size_t>;
    std::priority_queue<head, std::vector<head>, std::greater<>> heads;
    std::vector<detail::raw_record> oldest(streams_.size());
    const auto look_at = [&](std::size_t index) {
        if (const std::optional<detail::raw_record> next = streams_[index].buffer->ring().peek()) {
            oldest[index] = *next;
            heads.emplace(perf_data::record{next->header, next->body}.time(*streams_[index].attr),
                          index);
        }
    };

    for (std::size_t index = 0; index < streams_.size(); ++index) {
        look_at(index);
    }
    while (!heads.empty() && heads.top().first < before) {
        const std::size_t index = heads.top().second;
        heads.pop();
        visit({oldest[index].header, oldest[index].body}, *streams_[index].attr);
        streams_[index].buffer->ring().pop(oldest[index]);
        look_at(index);
    }
}

detail::sample_buffer::totals sample_streams::read()
{
    const detail::sample_buffer::totals with = copying_.read();
    const detail::sample_buffer::totals without = plain_.read();
    return {with.events + without.events, with.lost + without.lost};
}

} // namespace chainpmu::cli::recorder
