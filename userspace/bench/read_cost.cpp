// SPDX-License-Identifier: MIT
#include "cost.hpp"

#include <chainpmu/chainpmu.hpp>

extern "C" {
#include <perf/core.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
}

namespace bench {
namespace {

void keep(std::uint64_t value)
{
    asm volatile("" : : "r"(value));
}

double user_cost(auto operation)
{
    chainpmu::counter meter({.direct = false}, "instructions");
    meter.start();
    return cost_per_call(
        100, [&] { return meter.value().value_or(0); }, operation);
}

chainpmu::counter start_direct_counter(bool chained)
{
    chainpmu::counter counter({.chained = chained}, "instructions");
    if (!counter.method().direct || counter.method().chained != chained) {
        throw std::runtime_error("the counter is not read as the benchmark intends");
    }
    counter.start();
    return counter;
}

} // namespace

double libperf_read(driver which)
{
    perf_event_attr attr = make_attr(which, 0x08);
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);

    libperf_init(nullptr);
    perf_thread_map* threads = perf_thread_map__new_dummy();
    perf_thread_map__set_pid(threads, 0, 0);
    perf_evsel* evsel = perf_evsel__new(&attr);
    if (perf_evsel__open(evsel, nullptr, threads) != 0 || perf_evsel__mmap(evsel, 0) != 0 ||
        static_cast<perf_event_mmap_page*>(perf_evsel__mmap_base(evsel, 0, 0))->index == 0) {
        throw std::runtime_error("libperf cannot read directly");
    }

    const double cost = user_cost([&] {
        perf_counts_values counts;
        perf_evsel__read(evsel, 0, 0, &counts);
        keep(counts.val);
    });

    perf_evsel__munmap(evsel);
    perf_evsel__close(evsel);
    perf_evsel__delete(evsel);
    perf_thread_map__put(threads);
    return cost;
}

double library_value(bool chained)
{
    const chainpmu::counter counter = start_direct_counter(chained);
    return user_cost([&] { keep(counter.value().value_or(0)); });
}

double library_read()
{
    const chainpmu::counter counter = start_direct_counter(false);
    return user_cost([&] { keep(counter.read().value.value_or(0)); });
}

double library_measure_overhead()
{
    return static_cast<double>(start_direct_counter(false).measure_overhead().value.value_or(0));
}

} // namespace bench
