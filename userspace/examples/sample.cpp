// SPDX-License-Identifier: MIT
// usage: sample [EVENT]
// Prints the addresses at which a sort spends the most.
#include <chainpmu/chainpmu.hpp>

#include <algorithm>
#include <iostream>
#include <map>
#include <random>

int main(int argc, char** argv)
try {
    std::vector<std::uint64_t> data(1'000'000);
    std::generate(data.begin(), data.end(), std::mt19937_64());

    chainpmu::sampler sampler(argc > 1 ? argv[1] : "cycles", {.frequency = 1000});
    sampler.start();
    std::sort(data.begin(), data.end());
    sampler.stop();

    std::map<std::uint64_t, std::uint64_t> events_at;
    for (const chainpmu::record& record : sampler.drain()) {
        if (const auto* sample = std::get_if<chainpmu::sample>(&record)) {
            events_at[sample->ip] += sample->period;
        }
    }

    for (const auto& [ip, events] : events_at) {
        if (events > sampler.counted() / 50) {
            std::cout << std::hex << std::showbase << ip << std::dec << ": " << events << '\n';
        }
    }
    std::cout << sampler.counted() << " events, " << sampler.lost() << " samples lost\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
