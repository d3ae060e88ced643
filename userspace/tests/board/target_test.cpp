// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <sys/utsname.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>

namespace {

using chainpmu::target;

// A stopped child with two threads. Let go, each spins 1000 times, as does a third thread that
// it starts, and then a child of its own spins 10000 times.
class workers {
public:
    workers() : pid_(fork())
    {
        if (pid_ == 0) {
            work();
        }
        waitpid(pid_, nullptr, WUNTRACED);
    }

    [[nodiscard]] pid_t pid() const { return pid_; }

    void run() const
    {
        kill(pid_, SIGCONT);
        waitpid(pid_, nullptr, 0);
    }

private:
    [[noreturn]] static void work()
    {
        std::atomic<bool> released = false;
        std::thread present([&] {
            released.wait(false);
            spin(1000);
        });
        usleep(10'000);
        raise(SIGSTOP);

        released = true;
        released.notify_one();
        spin(1000);
        std::thread([] { spin(1000); }).join();
        present.join();
        passes_in_child([] { spin(10000); });
        _exit(0);
    }

    pid_t pid_;
};

TEST(Target, AnotherProcessWithItsThreadsAndOptionallyChildren)
{
    const stay_on_cpu pinned;
    utsname kernel{};
    uname(&kernel);

    for (const bool children : {true, false}) {
        REQUIRE(children || strverscmp(kernel.release, "5.13") >= 0, "inherit-thread");
        const workers process;
        chainpmu::counter counter({.target = target::process(process.pid()), .children = children},
                                  "instructions");
        const chainpmu::count count = counter.measure([&] { process.run(); });

        EXPECT_TRUE(counts_iterations(children ? 13'000 : 3000, count.value, 1000));
        EXPECT_EQ(count.coverage(), 1);
    }
}

TEST(Target, ThisThreadWithAndWithoutChildren)
{
    for (const bool children : {false, true}) {
        chainpmu::counter counter({.children = children}, "instructions");
        counter.start();
        passes_in_child([] { spin(5000); });
        std::thread([] { spin(2000); }).join();
        EXPECT_TRUE(counts_iterations(children ? 7000 : 0, counter.read().value, 1000));

        counter.reset();
        EXPECT_TRUE(counts_iterations(0, counter.read().value, 1000));
    }
}

TEST(Target, ACpuSeesEveryTask)
{
    const stay_on_cpu pinned;
    chainpmu::counter counter({.target = target::cpu(sched_getcpu())}, "instructions");

    const chainpmu::count count = counter.measure([] { passes_in_child([] { spin(5000); }); });
    EXPECT_TRUE(count_is_between(5000 * loop_length, UINT64_MAX, count.value));
}

TEST(Target, ACpuThatGoesOfflineKeepsItsCountsAndLosesCoverage)
{
    REQUIRE(may_take_cpus_offline(), "HOTPLUG=1");
    const std::optional<setting> present = set_online(1, true);
    REQUIRE(present.has_value(), "hotplug");
    REQUIRE_COUNTERS(2);
    chainpmu::event_set set({"instructions", "instructions"}, {.target = target::cpu(1)});
    std::array<chainpmu::count, 2> counts;

    set.start();
    passes_in_child([] {
        const stay_on_cpu pinned(1);
        spin(1000);
    });
    set.read(counts);
    EXPECT_EQ(counts[1].coverage(), 1);
    EXPECT_EQ(set.time_since_cpu_went_offline().count(), 0);

    {
        const std::optional<setting> absent = set_online(1, false);
    }
    usleep(500'000);
    set.stop();
    set.read(counts);
    EXPECT_GE(set.time_since_cpu_went_offline(), std::chrono::milliseconds(500));
    for (const chainpmu::count& count : counts) {
        EXPECT_TRUE(count_is_between(1000 * loop_length, UINT64_MAX, count.value));
        EXPECT_GE(count.enabled - count.running, std::chrono::milliseconds(500));
    }
}

TEST(Target, KernelIsCountedOnRequest)
{
    const auto system_calls = [](bool kernel) {
        chainpmu::counter counter({.kernel = kernel}, "instructions");
        return counter.measure([] { usleep(1000); }).value.value_or(0);
    };
    EXPECT_GT(system_calls(true), 2 * system_calls(false));
}

TEST(Target, MissingOnesAreNamed)
{
    const auto opening = [](target missing) {
        return [=] { const chainpmu::counter counter({.target = missing}, "cycles"); };
    };
    EXPECT_TRUE(throws(ESRCH, {"no process 99999999"}, opening(target::process(99'999'999))));
    EXPECT_TRUE(throws(ESRCH, {"no process -1"}, opening(target::process(-1))));
    EXPECT_TRUE(throws(ENODEV, {"no CPU 5000"}, opening(target::cpu(5000))));
    EXPECT_TRUE(throws(ENODEV, {"no CPU -1"}, opening(target::cpu(-1))));
}

TEST(Target, AnUnprivilegedUserCountsOrIsToldTheSysctl)
{
    const setting paranoid("/proc/sys/kernel/perf_event_paranoid", "2");
    const std::optional<setting> user_access = set_user_access(true);

    EXPECT_TRUE(passes_in_child([] {
        ASSERT_EQ(setuid(65534), 0);
        chainpmu::counter counter("instructions");
        EXPECT_EQ(counter.method().direct, has_direct_reads());
        EXPECT_TRUE(counts_iterations(100, counter.measure([] { spin(100); }).value));

        EXPECT_TRUE(throws(EACCES, {"sysctl kernel.perf_event_paranoid=1"},
                           [] { const chainpmu::counter refused({.kernel = true}, "cycles"); }));
    }));
}

} // namespace
