// SPDX-License-Identifier: MIT
// Data is volatile throughout, so that the compiler neither drops nor merges the accesses.
#include "workloads.hpp"

#include "support/error.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <memory>

namespace chainpmu::cli::events {
namespace {

using code = std::function<void()>;

constexpr std::size_t rounds = 10'000;
constexpr std::size_t line_size = 64;
// Past the caches and the TLB reach of most cores, and still small for a board.
constexpr std::size_t large_size = std::size_t{64} << 20;

// Marsaglia's xorshift: no predictor or prefetcher follows it.
std::uint64_t next_random(std::uint64_t& state)
{
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

// Written once, so that every page is its own, and of the smallest size.
std::shared_ptr<volatile char> large_memory()
{
    static std::weak_ptr<volatile char> shared;
    if (std::shared_ptr<volatile char> memory = shared.lock()) {
        return memory;
    }

    void* start =
        mmap(nullptr, large_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        fail_in_call(errno, "cannot allocate for a workload");
    }
    madvise(start, large_size, MADV_NOHUGEPAGE);
    std::shared_ptr<volatile char> memory(static_cast<char*>(start),
                                          [](char* mapped) { munmap(mapped, large_size); });
    const auto page_size = static_cast<std::size_t>(getpagesize());
    for (std::size_t offset = 0; offset < large_size; offset += page_size) {
        memory.get()[offset] = 1;
    }
    shared = memory;
    return memory;
}

[[gnu::noinline]] void add_one(volatile std::uint64_t& sum)
{
    sum = sum + 1;
}

[[gnu::noinline]] void add_two(volatile std::uint64_t& sum)
{
    sum = sum + 2;
}

// Conditional and indirect branches, calls and returns, about half of them unpredictable.
code branches()
{
    return [random = std::uint64_t{1}]() mutable {
        const std::array targets{add_one, add_two};
        volatile std::uint64_t sum = 0;
        for (std::size_t round = 0; round < rounds; ++round) {
            const std::uint64_t bits = next_random(random);
            if ((bits & 2) != 0) {
                add_one(sum);
            }
            targets[bits & 1](sum);
        }
    };
}

// A word that straddles two cache lines, among aligned ones.
struct [[gnu::packed]] alignas(line_size) small_data {
    std::array<char, line_size - 4> padding;
    volatile std::uint64_t straddling;
};

code loads()
{
    return [] {
        const small_data odd{};
        const std::array<volatile std::uint64_t, 256> words{};
        std::uint64_t sum = 0;
        for (std::size_t round = 0; round < rounds; ++round) {
            sum += words[round % words.size()] + odd.straddling;
            __builtin_prefetch(&odd);
        }
        asm volatile("" : : "r"(sum));
    };
}

code stores()
{
    return [] {
        [[maybe_unused]] small_data odd{};
        std::array<volatile std::uint64_t, 256> words{};
        for (std::size_t round = 0; round < rounds; ++round) {
            words[round % words.size()] = round;
            odd.straddling = round;
        }
    };
}

// Random lines, read and dirtied, and a stream for the prefetchers. Each call meets new lines.
code cache_misses()
{
    return [memory = large_memory(), random = std::uint64_t{1}, stream = std::size_t{0}]() mutable {
        for (std::size_t round = 0; round < rounds; ++round) {
            stream = (stream + line_size) % large_size;
            const char streamed = memory.get()[stream];
            memory.get()[next_random(random) % large_size] = streamed;
            static_cast<void>(char{memory.get()[next_random(random) % large_size]});
        }
    };
}

// Another page every time, and another line within it, so that they spread over the cache.
code tlb_misses()
{
    const std::size_t stride = static_cast<std::size_t>(getpagesize()) * 17 + line_size;
    return [memory = large_memory(), stride, offset = std::size_t{0}]() mutable {
        for (std::size_t round = 0; round < rounds; ++round) {
            offset = (offset + stride) % large_size;
            static_cast<void>(char{memory.get()[offset]});
        }
    };
}

// Scalars of both widths and a vector, with division, roots and conversion.
code floating_point()
{
    return [] {
        using vector = float __attribute__((vector_size(16)));
        volatile double wide = 1;
        volatile float narrow = 1;
        volatile vector lanes = {1, 2, 3, 4};
        for (std::size_t round = 0; round < rounds; ++round) {
            wide = std::sqrt(wide * 1.5 + static_cast<double>(round)) / 3;
            narrow = narrow * 0.5F + static_cast<float>(wide);
            lanes = lanes * 0.5F + narrow;
        }
    };
}

} // namespace

const std::vector<workload>& built_in_workloads()
{
    static const std::vector<workload> workloads{
        {"branches", branches},     {"loads", loads},
        {"stores", stores},         {"cache_misses", cache_misses},
        {"tlb_misses", tlb_misses}, {"floating_point", floating_point}};
    return workloads;
}

} // namespace chainpmu::cli::events
