// SPDX-License-Identifier: MIT
#include "cost.hpp"

#include <chainpmu/chainpmu.h>
#include <chainpmu/chainpmu.hpp>

extern "C" {
#include <papi.h>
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

cost user_cost(auto operation)
{
    chainpmu::counter meter({.direct = false}, "instructions");
    meter.start();
    cost each = cost_per_call(100, everything, operation);
    each.instructions =
        cost_per_call(
            100, [&] { return cost{static_cast<double>(meter.value().value_or(0))}; }, operation)
            .instructions;
    return each;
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

cost libperf_read(driver which)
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

    const cost each = user_cost([&] {
        perf_counts_values counts;
        perf_evsel__read(evsel, 0, 0, &counts);
        keep(counts.val);
    });

    perf_evsel__munmap(evsel);
    perf_evsel__close(evsel);
    perf_evsel__delete(evsel);
    perf_thread_map__put(threads);
    return each;
}

cost papi_read()
{
    int events = PAPI_NULL;
    long long count = 0;
    if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_create_eventset(&events) != PAPI_OK ||
        PAPI_add_event(events, PAPI_TOT_INS) != PAPI_OK || PAPI_start(events) != PAPI_OK) {
        throw std::runtime_error("PAPI cannot count instructions");
    }

    const auto read = [&] { PAPI_read(events, &count); };
    // If it makes a system call, that is its cost too.
    const cost each = PAPI_get_component_info(0)->fast_counter_read != 0
                          ? user_cost(read)
                          : cost_per_call(32, everything, read);
    PAPI_stop(events, &count);
    PAPI_cleanup_eventset(events);
    return each;
}

cost library_value(bool chained)
{
    const chainpmu::counter counter = start_direct_counter(chained);
    return user_cost([&] { keep(counter.value().value_or(0)); });
}

cost library_value_from_c()
{
    const char* name = "instructions";
    chainpmu_set* set = nullptr;
    if (chainpmu_open(&set, &name, 1, nullptr) != 0 || chainpmu_start(set) != 0) {
        throw std::runtime_error(chainpmu_error());
    }

    const cost each = user_cost([set] {
        std::uint64_t value = 0;
        chainpmu_read_value(set, &value);
        keep(value);
    });
    chainpmu_close(set);
    return each;
}

cost library_read()
{
    const chainpmu::counter counter = start_direct_counter(false);
    return user_cost([&]() __attribute__((always_inline)) {
        const chainpmu::count count = counter.read();
        keep(count.value.value_or(0));
        keep(static_cast<std::uint64_t>(count.enabled.count()));
        keep(static_cast<std::uint64_t>(count.running.count()));
    });
}

double library_measure_overhead(std::size_t events)
{
    chainpmu::event_set set(std::vector<chainpmu::event>(events, "instructions"));
    std::vector<chainpmu::count> counts(events);
    set.start();
    set.measure_overhead(counts);
    return static_cast<double>(
        std::ranges::max(counts, {}, &chainpmu::count::value).value.value_or(0));
}

} // namespace bench
