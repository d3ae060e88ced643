// SPDX-License-Identifier: MIT
// Counts one call.
#include <chainpmu/chainpmu.hpp>

#include <algorithm>
#include <iostream>
#include <random>

int main()
try {
    std::vector<std::uint64_t> data(1000);
    std::generate(data.begin(), data.end(), std::mt19937_64());

    chainpmu::group counters{"cycles", "instructions"};
    auto [cycles, instructions] = counters.measure([&] { std::sort(data.begin(), data.end()); });

    std::cout << "cycles: " << cycles << "\ninstructions: " << instructions << "\ncounted by "
              << counters.method() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
