// SPDX-License-Identifier: MIT
// The sampler on the module, and the library's account of the perf interface against the kernel's.
#include "chainpmu_fields.hpp"
#include "support.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>

using namespace chainpmu;

namespace {

// Samples come by cycles or by a timer, and a real core runs several instructions in a cycle.
// Returns the iterations of spin().
std::uint64_t spin_for_ms(std::clock_t milliseconds)
{
    constexpr std::uint64_t stride = 5000;
    const std::clock_t end = std::clock() + milliseconds * CLOCKS_PER_SEC / 1000;
    std::uint64_t iterations = 0;
    for (; std::clock() < end; iterations += stride) {
        spin(stride);
    }
    return iterations;
}

class Sampler : public testing::Test {
protected:
    static std::vector<sample> samples_of(sampler& sampler)
    {
        std::vector<sample> samples;
        for (const record& record : sampler.drain()) {
            if (const auto* taken = std::get_if<sample>(&record)) {
                samples.push_back(*taken);
            }
        }
        return samples;
    }

    const stay_on_cpu pinned;
};

TEST_F(Sampler, PeriodsAddUpToTheCountAndFallInTheLoop)
{
    sampler cycles("cycles", {.period = 1'000'000, .call_chain = true});
    cycles.start();
    spin_for_ms(100);
    cycles.stop();

    std::uint64_t in_loop = 0;
    for (const sample& sample : samples_of(cycles)) {
        EXPECT_EQ(sample.thread, gettid());
        // The kernel's own driver lets a sample skid into the kernel's entry.
        if (sample.privilege == privilege_level::user) {
            EXPECT_EQ(sample.call_chain.at(0), sample.ip);
        }
        const std::uint64_t offset = sample.ip - reinterpret_cast<std::uintptr_t>(spin);
        in_loop += offset < 4 * (loop_length + 8) ? sample.period : 0;
    }
    EXPECT_EQ(cycles.method().pmus, std::vector<std::string>{CHAINPMU_NAME});
    // What comes after the last sample is in none.
    EXPECT_LE(in_loop, cycles.counted());
    EXPECT_GE(in_loop, cycles.counted() * 9 / 10);
    EXPECT_EQ(cycles.lost(), 0U);
}

TEST_F(Sampler, AnOrdinaryUserGetsCallChains)
{
    const setting paranoid("/proc/sys/kernel/perf_event_paranoid", "2");
    EXPECT_TRUE(passes_in_child([] {
        ASSERT_EQ(setuid(65534), 0);
        sampler cycles("cycles", {.period = 1'000'000, .call_chain = true});
        cycles.start();
        spin_for_ms(50);
        cycles.stop();

        const std::vector<sample> samples = samples_of(cycles);
        ASSERT_FALSE(samples.empty());
        EXPECT_GE(samples.front().call_chain.size(), 2U);
    }));
}

TEST_F(Sampler, CountsExactly)
{
    sampler instructions("instructions", {.period = 1'000'000});
    instructions.start();
    const std::uint64_t iterations = spin_for_ms(20);
    instructions.stop();
    EXPECT_TRUE(counts_iterations(iterations, instructions.counted(), 100));
}

// On big.LITTLE no single event of the kernel's driver follows a thread.
TEST_F(Sampler, AThreadIsSampledOnOverflowWhereverThereIsAnInterrupt)
{
    REQUIRE(capability("interrupt") == 1, "interrupt");
    REQUIRE(std::filesystem::exists(CHAINPMU_SYSFS_DIR "/in_tree_counters"), "in-tree");
    const auto in_tree_is_busy = [] {
        std::string counters;
        std::ifstream(CHAINPMU_SYSFS_DIR "/in_tree_counters") >> counters;
        return counters != "0x00000000";
    };

    sampler cycles("cycles", {.period = 1'000'000});
    cycles.start();
    EXPECT_TRUE(in_tree_is_busy());
}

TEST_F(Sampler, ChildrenAreSampledAtAFrequency)
{
    sampler cycles("cycles", {.frequency = 500}, {.children = true});
    cycles.start();
    EXPECT_TRUE(passes_in_child([] { spin_for_ms(30); }));
    cycles.stop();

    const std::vector<sample> samples = samples_of(cycles);
    EXPECT_GE(std::count_if(samples.begin(), samples.end(),
                            [](const sample& sample) { return sample.process != getpid(); }),
              5);
}

TEST_F(Sampler, AFullBufferReportsItsLosses)
{
    sampler cycles("cycles", {.period = 200'000, .call_chain = true, .buffer_size = 1},
                   {.target = target::cpu(sched_getcpu())});
    cycles.start();
    spin_for_ms(100 * getpagesize() / 4096);
    cycles.stop();
    const std::size_t kept = samples_of(cycles).size();

    // Before Linux 6.0, only the next record brings the news.
    cycles.start();
    spin_for_ms(10);
    cycles.stop();
    EXPECT_GT(samples_of(cycles).size(), 0U);
    EXPECT_GT(kept, 0U);
    EXPECT_GT(cycles.lost(), 0U);
}

TEST_F(Sampler, TheModuleSaysWhatItLacks)
{
    EXPECT_TRUE(throws(ENOTSUP, {"no branch hardware"},
                       [] { sampler("chainpmu/event=0x11/", {.branches = branch_kind::any}); }));
    EXPECT_TRUE(throws(ENOTSUP, {"no data sources"},
                       [] { sampler("chainpmu/event=0x11/", {.memory = true}); }));
    EXPECT_TRUE(throws(ENOTSUP, {"sampling.branches"},
                       [] { sampler("cycles", {.branches = branch_kind::any}); }));
}

// The perf core's refusals come before any PMU's, so they can be seen without branch hardware.
TEST_F(Sampler, TheKernelRefusesTheFiltersThatTheLibrarySaysItDoes)
{
    perf_event_attr attr{};
    attr.size = sizeof(attr);
    std::ifstream(CHAINPMU_SYSFS_DIR "/type") >> attr.type;
    attr.config = 0x11;
    attr.sample_period = 1'000'000;
    attr.sample_type = PERF_SAMPLE_BRANCH_STACK;

    std::vector<std::uint64_t> values{0, 3, 7, 0x108, 0x208, 0x308, 0x301, 1ULL << 31 | 8};
    // Every bit that all supported kernels know, and one that none does.
    for (const int bit : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 63}) {
        values.push_back(1ULL << bit);
    }
    for (const std::uint64_t value : values) {
        // On BRBE, only the core answers EINVAL.
        const bool is_invalid =
            branch_request(value).effect_on(branch_hardware::arm_brbe).error == EINVAL;
        attr.branch_sample_type = value;
        const long descriptor = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
        const int error = descriptor < 0 ? errno : 0;

        EXPECT_EQ(error, is_invalid ? EINVAL : EOPNOTSUPP) << std::hex << value;
        EXPECT_TRUE(!is_invalid || throws(EINVAL, {}, [&] { branch_filter::decode(value); }));
    }
}

std::string format_of(const std::string& word, int shift, int width)
{
    return word + ':' + std::to_string(shift) +
           (width > 1 ? '-' + std::to_string(shift + width - 1) : "");
}

#define TEXT_OF(word) #word
#define FORMAT_OF(word, shift, width) format_of(TEXT_OF(word), shift, width)
#define LIST_FIELD(name) {#name, FORMAT_OF(name##_WORD, name##_SHIFT, name##_WIDTH)},

TEST(Sysfs, FormatHasTheFieldsOfTheHeaderAndNoOthers)
{
    std::map<std::string, std::string> in_sysfs;
    for (const auto& file : std::filesystem::directory_iterator(CHAINPMU_SYSFS_DIR "/format")) {
        std::string name = "CHAINPMU_" + file.path().filename().string();
        std::transform(name.begin(), name.end(), name.begin(), toupper);
        std::ifstream(file.path()) >> in_sysfs[name];
    }
    EXPECT_EQ(in_sysfs, (decltype(in_sysfs){CHAINPMU_FOR_EACH_FIELD(LIST_FIELD)}));
}

} // namespace
