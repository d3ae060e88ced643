// SPDX-License-Identifier: MIT
#include "support.hpp"

#include <sys/wait.h>
#include <unistd.h>

[[gnu::noinline]] void spin([[maybe_unused]] std::uint64_t iterations)
{
#ifdef __aarch64__
    asm volatile("1: .rept %c1 - 2; nop; .endr; subs %0, %0, #1; b.ne 1b"
                 : "+r"(iterations)
                 : "i"(loop_length)
                 : "cc");
#endif
}

std::int64_t iterations_in(const chainpmu::count& count)
{
    return count.value ? static_cast<std::int64_t>(*count.value / loop_length) : -1;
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

unsigned EachMethod::events_that_fit()
{
    return static_cast<unsigned>(capability("counters") /
                                 (chained() && capability("chaining") == 1 ? 2 : 1));
}
