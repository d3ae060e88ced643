// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <atomic>
#include <thread>

namespace {

std::atomic<unsigned> allocations;

} // namespace

[[gnu::noinline]] void* operator new(std::size_t size)
{
    ++allocations;
    return std::malloc(size);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept
{
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept
{
    std::free(memory);
}

INSTANTIATE_TEST_SUITE_P(Library, EachMethod, testing::Combine(testing::Bool(), testing::Bool()),
                         [](const auto& test) {
                             return std::string(std::get<0>(test.param) ? "direct" : "syscall") +
                                    (std::get<1>(test.param) ? "_chained" : "");
                         });

namespace {

using chainpmu::count;

TEST_P(EachMethod, SaysHowItCounts)
{
    const chainpmu::counter counter(options, "instructions");
    const chainpmu::method& method = counter.method();

    EXPECT_EQ(method.pmus, std::vector<std::string>{"chainpmu"});
    EXPECT_EQ(method.direct, direct());
    EXPECT_EQ(method.chained, chained() && capability("chaining") == 1);
    EXPECT_EQ(method.timer, !method.chained && capability("counter_width") == 32);

    options.direct = false;
    EXPECT_FALSE(chainpmu::counter(options, "instructions").method().direct);
}

TEST_P(EachMethod, MeasureIsExactOnceItsOverheadIsSubtracted)
{
    REQUIRE_COUNTERS(2 * counters_per_event());
    options.subtract_overhead = true;
    chainpmu::group counters{options, "instructions", 0x08};

    for (const count& nothing : least_of_three(counters, [] {})) {
        EXPECT_TRUE(count_is(0, nothing.value));
    }
    // The callable sets the argument and jumps to spin(), whose return takes the place of its own.
    for (const count& loop : least_of_three(counters, [] { spin(1000); })) {
        EXPECT_TRUE(count_is(1000 * loop_length + 2, loop.value));
        EXPECT_EQ(loop.coverage(), 1);
        EXPECT_GT(loop.running.count(), 0);
    }
}

TEST_P(EachMethod, OverheadIsWhatMeasuringNothingCounts)
{
    chainpmu::group counters{options, "instructions"};
    const count overhead = counters.measure_overhead()[0];

    EXPECT_GT(overhead.value, 0U);
    EXPECT_TRUE(count_is(overhead.value.value_or(0), least_of_three(counters, [] {})[0].value));
}

// The figures of Documentation/cost.md.
TEST(Library, MeasureCountsNoMoreOfItsOwnThanIsPublished)
{
    REQUIRE(is_known_board(), "known-board");
    REQUIRE(has_direct_reads(), "direct-reads");
    REQUIRE_COUNTERS(4);
    const std::optional<setting> user_access = set_user_access(true);

    EXPECT_TRUE(count_is_between(1, 17, chainpmu::counter(0x08).measure_overhead().value));
    for (const count& own : chainpmu::group{0x08, 0x08, 0x08, 0x08}.measure_overhead()) {
        EXPECT_TRUE(count_is_between(1, 50, own.value));
    }
}

TEST_P(EachMethod, DirectReadsMakeNoSystemCall)
{
    options.kernel = true;
    chainpmu::counter all_levels(options, "instructions");
    options.kernel = false;
    chainpmu::counter user_only(options, "instructions");

    const std::uint64_t in_user_mode = user_only.measure_overhead().value.value_or(0);
    EXPECT_EQ(bool{count_is(in_user_mode, all_levels.measure_overhead().value)}, direct());
}

TEST_P(EachMethod, StartStopAndReset)
{
    chainpmu::counter counter(options, "instructions");
    spin(50);
    EXPECT_EQ(counter.read(), count{});
    EXPECT_EQ(counter.value(), std::nullopt);

    for (std::uint64_t round = 1; round <= 2; ++round) {
        counter.start();
        spin(1000);
        counter.stop();
        spin(1000);
        EXPECT_TRUE(counts_iterations(round * 1000, counter.read().value));
        EXPECT_EQ(counter.value(), counter.read().value);
    }

    counter.reset();
    EXPECT_EQ(counter.read(), count{.value = 0});

    counter.start();
    spin(500);
    counter.reset();
    spin(70);
    EXPECT_TRUE(counts_iterations(70, counter.value()));
}

TEST_P(EachMethod, MeasureNestsAndLeavesTheStateAsItWas)
{
    chainpmu::counter counter(options, "instructions");
    count inner;
    const count outer = counter.measure([&] {
        inner = counter.measure([] { spin(1000); });
        spin(2000);
    });
    EXPECT_TRUE(counts_iterations(1000, inner.value, 10));
    EXPECT_TRUE(counts_iterations(3000, outer.value, 10));

    EXPECT_THROW(counter.measure([] { throw std::runtime_error("from the callable"); }),
                 std::runtime_error);
    const count stopped = counter.read();
    spin(100);
    EXPECT_EQ(counter.read(), stopped);
}

TEST_P(EachMethod, CountsPastAWrap)
{
    constexpr std::uint64_t iterations = 9'000'000;
    chainpmu::counter counter(options, "instructions");
    EXPECT_TRUE(counts_iterations(iterations, counter.measure([] { spin(iterations); }).value));
}

TEST_P(EachMethod, TimesAgreeWithTheKernels)
{
    chainpmu::counter counter(options, "instructions");
    const std::uint64_t iterations = iterations_lasting(std::chrono::milliseconds(10));
    counter.start();
    spin(iterations);
    const count running = counter.read();
    counter.stop();
    const count stopped = counter.read();

    EXPECT_LE(running.running, stopped.running);
    EXPECT_GT(running.running, stopped.running * 9 / 10);
}

TEST_P(EachMethod, ExtraEventsTakeTurnsAndShowTheirCoverage)
{
    const std::size_t size = std::size_t{2} * events_that_fit();
    chainpmu::event_set set(std::vector<chainpmu::event>(size, "instructions"), options);
    std::vector<count> counts(size);
    EXPECT_EQ(set.method().parts, 2U);

    const std::uint64_t iterations = iterations_lasting(std::chrono::milliseconds(500));
    const auto due = static_cast<double>(iterations * loop_length);
    set.measure([&] { spin(iterations); }, counts);
    for (const count& count : counts) {
        EXPECT_NEAR(count.coverage(), 0.5, 0.1);
        EXPECT_NEAR(static_cast<double>(count.scaled().value_or(0)), due, due / 20);
    }
}

// Events of a whole CPU come before a task's, and do not take turns with them.
TEST_P(EachMethod, AnEventWithNoCounterHasNoValue)
{
    const std::vector<chainpmu::event> all(static_cast<std::size_t>(capability("counters")), 0x08);
    chainpmu::event_set hog(all, {.target = chainpmu::target::cpu(sched_getcpu())});
    chainpmu::counter counter(options, "instructions");

    hog.start();
    const count starved = counter.measure([] { spin(100); });
    EXPECT_EQ(starved.value, std::nullopt);
    EXPECT_GT(starved.enabled.count(), 0);
}

TEST_P(EachMethod, TooLargeAGroupSaysWhatWouldFit)
{
    options.multiplex = false;
    const std::string fitting = "the first " + std::to_string(events_that_fit()) + " would fit";
    const char* names = events_that_fit() > 1 ? "(r8, r8" : "(r8)";

    EXPECT_TRUE(throws(E2BIG, {fitting, names, "options.multiplex"}, [&] {
        const chainpmu::event_set set(std::vector<chainpmu::event>(40, "r8"), options);
    }));
}

TEST_P(EachMethod, ReadsDoNotAllocate)
{
    chainpmu::group counters{options, "cycles", "instructions"};
    const unsigned before = allocations;

    counters.start();
    const auto measured = counters.measure([] { spin(1); });
    const auto read = counters.read();
    EXPECT_EQ(allocations, before);
    EXPECT_GT(read[0].value, measured[0].value);
}

TEST_P(EachMethod, HandlesMove)
{
    chainpmu::counter first(options, "cycles");
    chainpmu::counter second(options, "instructions");

    second.start();
    first = std::move(second);
    first.reset();
    spin(300);
    EXPECT_TRUE(counts_iterations(300, first.value()));
    EXPECT_EQ(first.event().name(), "instructions");
}

TEST_P(EachMethod, AnotherThreadReadsTheOwnersCountAndCannotMeasure)
{
    chainpmu::counter counter(options, "instructions");
    counter.start();
    spin(10000);

    std::thread([&] {
        spin(50000);
        EXPECT_TRUE(counts_iterations(10'000, counter.value(), 1000));
        EXPECT_TRUE(throws(EPERM, {"thread that opened"}, [&] { counter.measure([] {}); }));
    }).join();
}

// The C library gives the second thread the first one's stack and thread pointer.
TEST_P(EachMethod, ANewThreadIsNotTakenForADeadOwner)
{
    std::optional<chainpmu::counter> counter;
    std::thread([&] {
        counter.emplace(options, "instructions").start();
        spin(10000);
    }).join();

    std::thread([&, &orphan = counter.value()] {
        usleep(10'000);
        spin(50000);
        EXPECT_TRUE(counts_iterations(10'000, orphan.value(), 1000));
        EXPECT_TRUE(throws(EPERM, {"thread that opened"}, [&] { orphan.measure([] {}); }));
    }).join();
}

TEST_P(EachMethod, AForkedChildReadsTheParentsCountAndCannotDisturbIt)
{
    std::optional<chainpmu::counter> owner;
    chainpmu::counter& counter = owner.emplace(options, "instructions");
    counter.start();
    spin(10000);

    EXPECT_TRUE(passes_in_child([&] {
        spin(50000);
        EXPECT_TRUE(counts_iterations(10'000, counter.value(), 1000));
        EXPECT_TRUE(throws(EPERM, {"after fork"}, [&] { counter.stop(); }));
        EXPECT_TRUE(throws(EPERM, {"open new ones"}, [&] { counter.measure([] {}); }));

        // The new page may well land where the parent's was.
        chainpmu::counter own(options, "instructions");
        owner.reset();
        EXPECT_TRUE(counts_iterations(700, own.measure([] { spin(700); }).value));
    }));

    spin(10000);
    EXPECT_TRUE(counts_iterations(20'000, counter.read().value, 1000));
}

TEST_P(EachMethod, SoftwareEventsJoinIn)
{
    chainpmu::group counters{options, "context-switches", "instructions"};
    const auto [switches, instructions] = counters.measure([] {
        usleep(1000);
        spin(1000);
    });
    EXPECT_GE(switches.value, 1U);
    EXPECT_TRUE(counts_iterations(1000, instructions.value, 10));
}

TEST(Library, BadArgumentsAreExplained)
{
    const chainpmu::event_set set({"cycles"});
    std::array<count, 2> too_many;

    EXPECT_TRUE(throws(EINVAL, {"hold 1"}, [&] { set.read(too_many); }));
    EXPECT_TRUE(throws(ENOENT, {"are cycles"}, [] { const chainpmu::counter typo("cylces"); }));
    EXPECT_TRUE(throws(EINVAL, {"'0x1e'", "dmesg"}, [] { const chainpmu::counter chain(0x1e); }));
}

} // namespace
