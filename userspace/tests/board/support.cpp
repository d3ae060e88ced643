// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <sys/wait.h>
#include <unistd.h>

namespace {

std::string from_environment(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string folder_of(int cpu)
{
    return "/sys/devices/system/cpu/cpu" + std::to_string(cpu);
}

std::uint64_t allowed_error(std::uint64_t expected)
{
    constexpr std::uint64_t quarter_of_a_wrap = std::uint64_t{1} << 30;
    return is_known_board() ? 0 : std::min(expected / 100 + 100, quarter_of_a_wrap);
}

} // namespace

bool is_known_board()
{
    return !from_environment("BOARD_HAS").empty();
}

bool board_has(const std::string& feature)
{
    return (' ' + from_environment("BOARD_HAS") + ' ').find(' ' + feature + ' ') !=
           std::string::npos;
}

std::uint64_t cycles_per_instruction()
{
    return std::stoull(from_environment("BOARD_CYCLES_PER_INSTRUCTION"));
}

bool may_take_cpus_offline()
{
    return from_environment("HOTPLUG") == "1";
}

testing::AssertionResult count_is_between(std::uint64_t least, std::uint64_t most,
                                          std::optional<std::uint64_t> count)
{
    if (!count) {
        return testing::AssertionFailure() << "there is no count";
    }
    const bool is_too_low = *count < least && least - *count > allowed_error(least);
    const bool is_too_high = *count > most && *count - most > allowed_error(most);
    return testing::AssertionResult(!is_too_low && !is_too_high)
           << "counted " << *count << ", for " << least << " to " << most;
}

testing::AssertionResult count_is(std::uint64_t expected, std::optional<std::uint64_t> count)
{
    return count_is_between(expected, expected, count);
}

[[gnu::noinline]] void spin([[maybe_unused]] std::uint64_t iterations)
{
#ifdef __aarch64__
    asm volatile("1: .rept %c1 - 2; nop; .endr; subs %0, %0, #1; b.ne 1b"
                 : "+r"(iterations)
                 : "i"(loop_length)
                 : "cc");
#endif
}

testing::AssertionResult counts_iterations(std::uint64_t iterations,
                                           std::optional<std::uint64_t> count, std::uint64_t spare)
{
    return count_is_between(iterations * loop_length, (iterations + spare) * loop_length - 1,
                            count);
}

std::uint64_t iterations_lasting(std::chrono::milliseconds time)
{
    using clock = std::chrono::steady_clock;
    constexpr std::uint64_t batch = 1000;
    // A governor takes some tens of milliseconds to raise the clock.
    const clock::time_point end = clock::now() + std::chrono::milliseconds(50);
    clock::duration fastest = clock::duration::max();

    for (clock::time_point start = clock::now(); start < end; start = clock::now()) {
        spin(batch);
        fastest = std::min(fastest, clock::now() - start);
    }
    return static_cast<std::uint64_t>(time * batch / fastest) + 1;
}

setting::setting(std::string path, const std::string& value) : path_(std::move(path))
{
    std::ifstream(path_) >> original_;
    EXPECT_TRUE(std::ofstream(path_) << value << std::flush) << path_;
}

setting::~setting()
{
    std::ofstream(path_) << original_;
}

bool is_online(int cpu)
{
    // An offline CPU has no topology.
    return access((folder_of(cpu) + "/topology").c_str(), F_OK) == 0;
}

std::optional<setting> set_online(int cpu, bool online)
{
    const std::string path = folder_of(cpu) + "/online";
    if (!may_take_cpus_offline() || access(path.c_str(), F_OK) != 0) {
        return std::nullopt;
    }
    return std::optional<setting>(std::in_place, path, online ? "1" : "0");
}

stay_on_cpu::stay_on_cpu(int cpu)
{
    cpu_set_t only{};
    CPU_SET(static_cast<std::size_t>(cpu), &only);
    sched_getaffinity(0, sizeof(original_), &original_);
    EXPECT_EQ(sched_setaffinity(0, sizeof(only), &only), 0);
}

stay_on_cpu::~stay_on_cpu()
{
    sched_setaffinity(0, sizeof(original_), &original_);
}

bool passes_in_child(const std::function<void()>& checks)
{
    const pid_t child = fork();
    if (child == 0) {
        EXPECT_NO_THROW(checks());
        _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

int capability(const std::string& name)
{
    int value = 0;
    std::ifstream(CHAINPMU_SYSFS_DIR "/caps/" + name) >> value;
    return value;
}

bool has_direct_reads()
{
    return access(CHAINPMU_SYSFS_DIR "/caps/direct_reads", F_OK) == 0;
}

std::optional<setting> set_user_access(bool allowed)
{
    if (!has_direct_reads()) {
        return std::nullopt;
    }
    return std::optional<setting>(std::in_place, "/proc/sys/kernel/perf_user_access",
                                  allowed ? "1" : "0");
}

int EachMethod::counters_per_event()
{
    return chained() && capability("chaining") == 1 ? 2 : 1;
}

unsigned EachMethod::events_that_fit()
{
    return static_cast<unsigned>(capability("counters") / counters_per_event());
}
