// SPDX-License-Identifier: MIT
#include "errors.hpp"
#include "support/cancellation.hpp"
#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <algorithm>
#include <memory>

using chainpmu::detail::c_set;
using chainpmu::detail::guarded;
using chainpmu::detail::pointee;

// What every chainpmu_set really is.
struct chainpmu::detail::c_set : chainpmu_set {
    explicit c_set(event_set opened)
        : chainpmu_set{&opened.reader().event}, events(std::move(opened))
    {
    }

    // Calls `use` with the counts. No read allocates.
    void read(auto use) const
    {
        // Only as many are made as are needed, since the time that takes is counted.
        alignas(count) std::array<std::byte, event_set::max_events * sizeof(count)> room;
        const std::span counts(reinterpret_cast<count*>(room.data()), events.events().size());
        std::uninitialized_default_construct(counts.begin(), counts.end());
        events.read(counts);
        use(counts);
    }

    event_set events;
};

namespace {

c_set& whole(chainpmu_set* set)
{
    return static_cast<c_set&>(pointee(set, "set"));
}

const c_set& whole(const chainpmu_set* set)
{
    return static_cast<const c_set&>(pointee(set, "set"));
}

} // namespace

int chainpmu_open(chainpmu_set** set, const char* const* names, size_t count,
                  const chainpmu_options* options)
{
    // Looking names up opens files, which destructors close.
    const chainpmu::cancellation_delay delay;
    return guarded([&] {
        pointee(set, "set") = nullptr;
        *set = new c_set(chainpmu::event_set(chainpmu::detail::events_from_c(names, count),
                                             chainpmu::detail::options_from_c(options)));
    });
}

void chainpmu_close(chainpmu_set* set)
{
    delete static_cast<c_set*>(set);
}

int chainpmu_start(chainpmu_set* set)
{
    return guarded([&] { whole(set).events.start(); });
}

int chainpmu_stop(chainpmu_set* set)
{
    return guarded([&] { whole(set).events.stop(); });
}

int chainpmu_reset(chainpmu_set* set)
{
    return guarded([&] { whole(set).events.reset(); });
}

int chainpmu_read(const chainpmu_set* set, chainpmu_count* counts, size_t count)
{
    return guarded([&] {
        const std::size_t size = whole(set).events.events().size();
        if (count != size) {
            chainpmu::fail(EINVAL, "the set has " + std::to_string(size) +
                                       " events: give room for that many counts, not " +
                                       std::to_string(count));
        }
        chainpmu_count* results = &pointee(counts, "counts");
        whole(set).read([results](std::span<const chainpmu::count> read) {
            std::transform(read.begin(), read.end(), results, [](const chainpmu::count& each) {
                return chainpmu_count{
                    each.value.value_or(0), static_cast<std::uint64_t>(each.enabled.count()),
                    static_cast<std::uint64_t>(each.running.count()), each.value ? 1U : 0U};
            });
        });
    });
}

int chainpmu_read_first(const chainpmu_set* set, uint64_t* value)
{
    return guarded([&] {
        whole(set).read([&](std::span<const chainpmu::count> read) {
            const std::optional<std::uint64_t> first = read.front().value;
            if (!first) {
                chainpmu::fail(ENODATA, "the event has not been on a counter yet: start the set, "
                                        "or count fewer events");
            }
            pointee(value, "value") = *first;
        });
    });
}

int chainpmu_reads_directly(const chainpmu_set* set)
{
    return set != nullptr && whole(set).events.method().direct ? 1 : 0;
}
