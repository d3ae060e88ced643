// SPDX-License-Identifier: MIT
// Counts named parts of a program, in each of its threads.
#include <chainpmu/chainpmu.hpp>

#include <algorithm>
#include <iostream>
#include <random>
#include <thread>

namespace {

void work(chainpmu::profile& profile, std::size_t size)
{
    std::vector<std::uint64_t> data(size);
    std::mt19937_64 random;

    for (int round = 0; round < 20; ++round) {
        {
            const auto region = profile.enter("fill");
            std::generate(data.begin(), data.end(), std::ref(random));
        }
        const auto region = profile.enter("sort");
        std::sort(data.begin(), data.end());
    }
}

} // namespace

int main()
try {
    chainpmu::profile profile({"cycles", "instructions"}, {.subtract_overhead = true});

    work(profile, 100);
    std::thread([&] { work(profile, 1000); }).join();
    std::cout << profile.report();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
