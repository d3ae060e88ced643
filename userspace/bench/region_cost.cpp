// SPDX-License-Identifier: MIT
#include "cost.hpp"

#include <chainpmu/profile.hpp>

#include <malloc.h>

#include <thread>

namespace bench {
namespace {

void pass_once(chainpmu::profile& profile)
{
    const auto region = profile.enter("request");
}

} // namespace

cost first_region()
{
    chainpmu::profile profile{"cycles", "instructions"};
    cost least = unmeasured;
    for (int round = 0; round < 10; ++round) {
        std::thread([&] {
            const cost start = everything();
            pass_once(profile);
            least = cheaper(least, everything() - start);
        }).join();
    }
    return least;
}

cost later_region()
{
    chainpmu::profile profile{"cycles", "instructions"};
    return cost_per_call(20, everything, [&] { pass_once(profile); });
}

double bytes_per_finished_thread(bool merged)
{
    chainpmu::profile profile({"cycles", "instructions"}, {.merge_finished_threads = merged});
    const auto heap_after_threads = [&](int threads) {
        for (int round = 0; round < threads; ++round) {
            std::thread([&] { pass_once(profile); }).join();
        }
        return static_cast<double>(mallinfo2().uordblks);
    };

    const int threads = merged ? 10'000 : 200;
    const double warm = heap_after_threads(200);
    return (heap_after_threads(threads) - warm) / threads;
}

} // namespace bench
