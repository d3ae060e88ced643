// SPDX-License-Identifier: MIT
// Rings that the test writes, and the running kernel's software events.
#include "../throws.hpp"
#include "sampling/ring_reader.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

using namespace chainpmu;
using namespace std::chrono_literals;

namespace {

using words = std::vector<std::uint64_t>;

template <typename Record>
std::vector<Record> only(const std::vector<record>& records)
{
    std::vector<Record> found;
    for (const record& record : records) {
        if (const auto* typed = std::get_if<Record>(&record)) {
            found.push_back(*typed);
        }
    }
    return found;
}

class Ring : public testing::Test {
protected:
    static constexpr std::uint64_t thread_12_of_11 = 12ULL << 32 | 11;

    void write(std::uint32_t type, const words& body, std::uint64_t misc = 0)
    {
        put(type | misc << 32 | (body.size() + 1) * 8 << 48);
        for (const std::uint64_t word : body) {
            put(word);
        }
    }

    void put(std::uint64_t word)
    {
        data[control.data_head / 8 % data.size()] = word;
        control.data_head += 8;
    }

    std::vector<record> drain()
    {
        std::vector<record> records;
        reader.drain(wanted, records);
        EXPECT_EQ(control.data_tail, control.data_head);
        return records;
    }

    sampling wanted;
    perf_event_mmap_page control{};
    words data = words(64);
    detail::ring_reader reader{control, data};
};

TEST_F(Ring, ASampleIsWholeWhereverItWraps)
{
    wanted.call_chain = true;
    // Eleven words, so that it starts at each of the 64 places. The positions wrap too.
    control.data_head = control.data_tail = -800ULL;
    for (std::uint64_t round = 0; round < data.size(); ++round) {
        write(PERF_RECORD_SAMPLE,
              {0x400, thread_12_of_11, round, 3, 1ULL << 33, 4, PERF_CONTEXT_KERNEL, 0x400,
               PERF_CONTEXT_USER, round},
              PERF_RECORD_MISC_KERNEL | PERF_RECORD_MISC_EXACT_IP);

        const sample got = std::get<sample>(drain().at(0));
        EXPECT_EQ(std::tie(got.ip, got.process, got.thread, got.cpu, got.period),
                  std::tuple(0x400, 11, 12, 3, 1ULL << 33));
        EXPECT_EQ(got.time.time_since_epoch().count(), round);
        EXPECT_EQ(got.call_chain, (words{0x400, round}));
        EXPECT_TRUE(got.exact && !got.in_guest && got.privilege == privilege_level::kernel);
    }
}

TEST_F(Ring, BranchesAndDataSourcesAreTyped)
{
    wanted = {.call_chain = true,
              .branches = branch_filter::parse("any,hw_index,counter"),
              .memory = true};
    const auto write_with = [&](const words& stack) {
        words body{0x400, thread_12_of_11, 5, 0xdada, 3, 100, 1, 0x400};
        body.insert(body.end(), stack.begin(), stack.end());
        body.insert(body.end(), {92, 1ULL << 38});
        write(PERF_RECORD_SAMPLE, body);
    };
    write_with({2, 7, 0x10, 0x20, 0b1101 | 9 << 4, 0, 0, 2, 0xc1, 0xc2});
    // As the kernel writes them from a PMU without counters, and with no stack at all.
    write_with({1, 7, 0x10, 0x20, 2});
    write_with({0});

    const std::vector<sample> got = only<sample>(drain());
    ASSERT_EQ(got.size(), 3U);
    const branch_entry aborted{.from = 0x10,
                               .to = 0x20,
                               .mispredicted = true,
                               .in_transaction = true,
                               .abort = true,
                               .cycles = 9,
                               .counters = 0xc1};
    EXPECT_EQ(got[0].branches, std::vector{aborted});
    EXPECT_EQ(got[0].hardware_index, 7U);
    EXPECT_EQ(got[1].branches, (std::vector<branch_entry>{{0x10, 0x20, false, true}}));
    EXPECT_TRUE(got[2].branches.empty() && !got[2].hardware_index);
    for (const sample& each : got) {
        EXPECT_EQ(std::tie(each.period, each.memory->address, each.memory->latency),
                  std::tuple(100, 0xdada, 92));
        EXPECT_EQ(each.memory->source.snoop(), memory_snoop::forwarded);
    }

    perf_event_attr attr{};
    detail::ask_for_fields(wanted, attr);
    EXPECT_EQ(attr.sample_type, 0xc9afU);
    EXPECT_EQ(attr.branch_sample_type, 0xa0008U);
}

TEST_F(Ring, OtherRecordsAreDelivered)
{
    write(PERF_RECORD_THROTTLE, {50, 1, 1, thread_12_of_11, 50, 0});
    write(1234, {0x0807060504030201, thread_12_of_11, 60, 0}, 9);
    write(1235, {});
    write(PERF_RECORD_UNTHROTTLE, {70, 1, 1, thread_12_of_11, 70, 0});
    write(PERF_RECORD_LOST_SAMPLES, {6, thread_12_of_11, 80, 0});

    const std::vector<record> got = drain();
    ASSERT_EQ(got.size(), 5U);
    EXPECT_TRUE(std::get<throttling>(got[0]).paused);
    const auto& other = std::get<other_record>(got[1]);
    EXPECT_EQ(std::tuple(other.type, other.misc, other.body.size(), other.body.at(2)),
              std::tuple(1234, 9, 32, std::byte{3}));
    EXPECT_EQ(other.time.time_since_epoch(), 60ns);
    EXPECT_TRUE(std::get<other_record>(got[2]).body.empty());
    EXPECT_FALSE(std::get<throttling>(got[3]).paused);
    EXPECT_EQ(std::get<lost_records>(got[4]).count, 6U);
}

TEST_F(Ring, ALossIsReportedOnce)
{
    write(PERF_RECORD_LOST, {1, 10, thread_12_of_11, 50, 0});
    std::vector<record> got = drain();
    reader.report_losses(10, {}, got);
    reader.report_losses(14, {}, got);
    ASSERT_EQ(got.size(), 2U);
    EXPECT_EQ(std::get<lost_records>(got[0]).count, 10U);
    EXPECT_EQ(std::get<lost_records>(got[1]).count, 4U);

    // The kernel's record of those four, and of one more.
    write(PERF_RECORD_LOST, {1, 5, thread_12_of_11, 60, 0});
    EXPECT_EQ(std::get<lost_records>(drain().at(0)).count, 1U);
}

TEST_F(Ring, DamageIsAnErrorAndNoLoop)
{
    wanted.call_chain = true;
    write(PERF_RECORD_SAMPLE, {0x400, thread_12_of_11, 5, 3, 100, 1ULL << 61});
    EXPECT_TRUE(throws(EBADMSG, {"shorter"}, [&] { drain(); }));

    for (const std::uint64_t size : {0U, 12U, 16U}) {
        control.data_tail = control.data_head;
        put(PERF_RECORD_SAMPLE | size << 48);
        EXPECT_TRUE(throws(EBADMSG, {"damaged"}, [&] { drain(); }));
    }
}

TEST(SamplerOptions, BadOnesAreNamed)
{
    const auto opening = [](const sampling& how) { return [how] { sampler("cpu-clock", how); }; };
    EXPECT_TRUE(throws(EINVAL, {"frequency"}, opening({.frequency = 0})));
    EXPECT_TRUE(throws(EINVAL, {"period"}, opening({.period = 1ULL << 63})));
    EXPECT_TRUE(throws(EINVAL, {"precision"}, opening({.precision = 4})));
    EXPECT_TRUE(throws(EINVAL, {"1 GiB"}, opening({.buffer_size = ~0ULL})));
    EXPECT_TRUE(throws(EINVAL, {"upgrade"}, opening({.reserved = {1}})));
}

// Memory of which each page takes one fault.
class fresh_pages {
public:
    explicit fresh_pages(std::size_t count)
        : size_(count * page), start_(static_cast<char*>(mmap(nullptr, size_, PROT_WRITE,
                                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)))
    {
        madvise(start_, size_, MADV_NOHUGEPAGE);
    }
    fresh_pages(const fresh_pages&) = delete;
    fresh_pages& operator=(const fresh_pages&) = delete;
    ~fresh_pages() { munmap(start_, size_); }

    void touch() const
    {
        for (std::size_t offset = 0; offset < size_; offset += page) {
            *static_cast<volatile char*>(start_ + offset) = 1;
        }
    }

    [[nodiscard]] std::vector<sample> among(const std::vector<record>& records) const
    {
        std::vector<sample> samples = only<sample>(records);
        std::erase_if(samples, [this](const sample& sample) {
            return sample.memory->address - reinterpret_cast<std::uintptr_t>(start_) >= size_;
        });
        return samples;
    }

private:
    static inline const auto page = static_cast<std::size_t>(getpagesize());
    std::size_t size_;
    char* start_;
};

class Sampler : public testing::Test {
protected:
    void SetUp() override
    {
        perf_event_attr attr{};
        attr.size = sizeof(attr);
        attr.type = PERF_TYPE_SOFTWARE;
        attr.exclude_kernel = 1;
        // PERF_FORMAT_LOST
        attr.read_format = 1U << 4;
        const long descriptor = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
        if (descriptor < 0) {
            GTEST_SKIP() << "needs Linux 6.0, and leave to call perf_event_open";
        }
        close(static_cast<int>(descriptor));
    }

    const sampling each_fault{.period = 1, .memory = true};
};

TEST_F(Sampler, SeesEveryFaultWhileItRuns)
{
    const fresh_pages before(10);
    const fresh_pages during(300);
    const fresh_pages after(10);
    sampler faults("page-faults", each_fault);

    before.touch();
    const auto start = std::chrono::steady_clock::now();
    faults.start();
    during.touch();
    faults.stop();
    const auto end = std::chrono::steady_clock::now();
    after.touch();

    const std::vector<record> records = faults.drain();
    EXPECT_EQ(before.among(records).size() + after.among(records).size(), 0U);
    EXPECT_EQ(during.among(records).size(), 300U);
    EXPECT_EQ(records.size(), faults.counted());
    for (const sample& sample : during.among(records)) {
        ASSERT_EQ(std::tie(sample.process, sample.thread, sample.period, sample.privilege),
                  std::tuple(getpid(), gettid(), 1, privilege_level::user));
        ASSERT_TRUE(start < sample.time && sample.time < end);
        ASSERT_FALSE(sample.memory->source.is_available());
    }
    EXPECT_TRUE(faults.drain().empty());
}

TEST_F(Sampler, AClockNeedsNoPmu)
{
    sampler clock("cpu-clock", {.period = 500'000, .call_chain = true});
    std::vector<sample> samples;
    clock.start();
    for (int round = 0; round < 10'000 && samples.empty(); ++round) {
        for (volatile int spin = 0; spin < 100'000;) {
            spin = spin + 1;
        }
        samples = only<sample>(clock.drain());
    }
    EXPECT_EQ(samples.at(0).period, 500'000U);
    EXPECT_EQ(samples.at(0).call_chain.at(0), samples.at(0).ip);
    EXPECT_TRUE(clock.method().pmus.empty());
}

TEST_F(Sampler, SamplesAndLossesAddUpToTheCount)
{
    sampler faults("page-faults", {.period = 1, .buffer_size = 1});
    std::uint64_t samples = 0;

    // Each round ends in a loss that the kernel puts in the ring only in the next.
    for (int round = 0; round < 3; ++round) {
        const fresh_pages pages(2000);
        faults.start();
        pages.touch();
        faults.stop();
        const std::uint64_t lost_before = faults.lost();
        samples += only<sample>(faults.drain()).size();
        EXPECT_GT(faults.lost(), lost_before);
        EXPECT_EQ(samples + faults.lost(), faults.counted());
    }
}

TEST_F(Sampler, FollowsAProcessWithItsThreadsToTheEnd)
{
    const fresh_pages of_present(20);
    const fresh_pages of_later(30);
    const pid_t child = fork();
    if (child == 0) {
        std::thread([&] {
            raise(SIGSTOP);
            of_present.touch();
        }).join();
        std::thread([&] { of_later.touch(); }).join();
        _exit(0);
    }
    waitpid(child, nullptr, WUNTRACED);

    sampler faults("page-faults", each_fault, {.target = target::process(child)});
    faults.start();
    EXPECT_TRUE(faults.wait(0ms));
    kill(child, SIGCONT);
    while (faults.wait(1h)) {
    }
    waitpid(child, nullptr, 0);

    const std::vector<record> records = faults.drain();
    ASSERT_EQ(of_present.among(records).size(), 20U);
    ASSERT_EQ(of_later.among(records).size(), 30U);
    const std::vector<sample> samples = only<sample>(records);
    EXPECT_TRUE(std::ranges::is_sorted(samples, {}, &sample::time));
    EXPECT_NE(of_present.among(records)[0].thread, of_later.among(records)[0].thread);
    EXPECT_TRUE(throws(ESRCH, {"no process"},
                       [&] { sampler("page-faults", {}, {.target = target::process(child)}); }));
}

TEST_F(Sampler, ChildrenAreSampledButCannotUseIt)
{
    const fresh_pages pages(40);
    sampler faults("page-faults", each_fault, {.children = true});
    faults.start();

    const pid_t child = fork();
    if (child == 0) {
        pages.touch();
        const bool refused = throws(EPERM, {"fork"}, [&] { return faults.drain(); });
        faults = sampler("page-faults");
        _exit(refused ? 0 : 1);
    }
    int status = 1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);

    const std::vector<sample> samples = pages.among(faults.drain());
    ASSERT_EQ(samples.size(), 40U);
    EXPECT_EQ(samples[0].process, child);
}

TEST_F(Sampler, RefusalsNameTheRemedy)
{
    EXPECT_TRUE(throws(EINVAL, {"perf_event_max_sample_rate"},
                       [] { sampler("cpu-clock", {.frequency = 1ULL << 40}); }));
    EXPECT_TRUE(throws(ENOTSUP, {"records no branches"},
                       [] { sampler("cpu-clock", {.branches = branch_kind::any}); }));
    EXPECT_TRUE(throws(ENODEV, {"no CPU 99999"},
                       [] { sampler("cpu-clock", {}, {.target = target::cpu(99999)}); }));
}

} // namespace
