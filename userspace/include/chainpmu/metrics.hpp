// SPDX-License-Identifier: MIT
// Ratios such as "ipc" or "l1d_cache_mpki" for a piece of code. See Documentation/metrics.md.
//
//     chainpmu::metric_set metrics({"ipc", "MPKI"});
//     for (const auto& each : metrics.measure([&] { sort(data); })) ...
#pragma once

#include <chainpmu/do_not_optimize.hpp>
#include <chainpmu/profile.hpp>

#include <concepts>
#include <filesystem>

namespace chainpmu {

struct metric_value {
    std::string name;
    // Empty if an event is missing, or the formula divides by zero. Never 0 in its place.
    std::optional<double> value{};
    // Such as "MPKI" or "percent of cycles", or empty.
    std::string unit{};
    // The share of the time that its events were counted, from 0 to 1.
    double coverage = 0;
    // Why it has no value, or why that is an estimate. Otherwise empty.
    std::string note{};

    // Room for later members.
    std::array<std::uint64_t, 4> reserved{};
};

// The metrics that "chainpmu events metrics" lists, for the calling thread.
class CHAINPMU_EXPORT metric_set {
public:
    // Takes names of metrics and of groups of them, and opens their events, stopped. The events of
    // one formula are counted together, and what does not fit takes turns. `files` define further
    // metrics. Throws as event_set's constructor does, though not for an event that the core lacks;
    //   ENOENT   for an unknown name
    //   EINVAL   for a broken file, a target other than this_thread, or a thread that may run on
    //            several types of core: pin it first
    explicit metric_set(const std::vector<std::string>& names, const options& options = {},
                        const std::vector<std::filesystem::path>& files = {});
    // Each takes over the events of `other`, which may then only be assigned to or destroyed.
    metric_set(metric_set&& other) noexcept;
    metric_set& operator=(metric_set&& other) noexcept;
    // Closes the events.
    ~metric_set();

    // Calls `callable` once, and returns each metric for that time. Throws as event_set::measure().
    template <std::invocable Callable>
    std::vector<metric_value> measure(Callable&& callable)
    {
        auto call = [&callable] { detail::call_and_keep_result(std::forward<Callable>(callable)); };
        return measure_call([](void* context) { (*static_cast<decltype(call)*>(context))(); },
                            &call);
    }

    // Those that the metrics need and the core has, once each: give them to a profile.
    [[nodiscard]] const std::vector<event>& events() const noexcept;
    // Each metric over all the passes through a region. It has no value unless its events were
    // counted throughout every pass, so they must all fit on the counters.
    [[nodiscard]] std::vector<metric_value> evaluate(const region_report& region) const;

private:
    class CHAINPMU_HIDDEN state;

    std::vector<metric_value> measure_call(void (*call)(void*), void* context);

    std::unique_ptr<state> state_;
};

} // namespace chainpmu
