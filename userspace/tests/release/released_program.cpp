// SPDX-License-Identifier: MIT
// usage: released_program [chained]
// records/released_program.s is this, compiled against the released headers, so it has the readers
// that they inline. The boards run it with today's library and module.
#include <chainpmu/counter.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

namespace {

constexpr std::uint64_t loop = 2'000'000;

void spin([[maybe_unused]] std::uint64_t instructions)
{
#ifdef __aarch64__
    asm volatile("1: subs %0, %0, 2; b.ne 1b" : "+r"(instructions) : : "cc");
#endif
}

[[gnu::noinline]] std::uint64_t value_of(const chainpmu::counter& counter)
{
    return counter.value().value_or(0);
}

// A system call, or a wrong baseline, would add far more than the slack.
[[gnu::noinline]] bool is_near(const char* what, std::uint64_t value, std::uint64_t least,
                               std::uint64_t slack)
{
    std::printf("# %s: %llu\n", what, static_cast<unsigned long long>(value));
    return value - least < slack;
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test
int main(int argc, char** /*argv*/)
{
    chainpmu::counter counter({.chained = argc > 1}, "instructions");
    counter.start();
    spin(loop);

    const std::uint64_t first = value_of(counter);
    const std::uint64_t second = value_of(counter);
    usleep(1000);
    spin(loop);
    const std::uint64_t third = value_of(counter);
    counter.reset();
    spin(loop);
    const std::uint64_t since_reset = value_of(counter);
    const std::uint64_t measured = counter.measure([] { spin(loop); }).value.value_or(0);

    if (fork() == 0) {
        _exit(value_of(counter) > 2 * loop ? 0 : 1);
    }
    int status = 1;
    wait(&status);

    return is_near("first value", first, loop, 500) && is_near("one read", second - first, 1, 60) &&
                   is_near("across a sleep", third - second, loop, 500) &&
                   is_near("since a reset", since_reset, loop, 500) &&
                   is_near("measured", measured, loop, 100) && status == 0
               ? 0
               : 1;
}
