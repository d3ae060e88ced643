// SPDX-License-Identifier: MIT
#include "../throws.hpp"
#include "fake_machine.hpp"
#include "names.hpp"

namespace {

using chainpmu::detail::pmu;
using encoding = std::pair<std::uint32_t, std::uint64_t>;

class Names : public testing::Test {
protected:
    void add_module() const
    {
        fake.add_pmu("chainpmu", {{"type", "9"},
                                  {"format/event", "config:0-15"},
                                  {"events/chainpmu_cpu_cycles", "event=0x0011"},
                                  {"events/chainpmu_inst_retired", "event=0x0008"},
                                  {"events/chainpmu_instructions", "event=0x0008"},
                                  {"events/chainpmu_l1_dcache_load_misses", "event=0x0003"}});
    }

    void add_clusters() const
    {
        fake.add_pmu("armv8_big", {{"type", "7"}, {"cpus", "4-5,7"}});
        fake.add_pmu("armv8_little", {{"type", "8"}, {"cpus", "0-3"}});
        fake.add_pmu("arm_cmn_0", {{"type", "11"}, {"cpumask", "0"}});
    }

    void add_x86() const
    {
        fake.add_pmu("cpu", {{"type", "4"},
                             {"format/event", "config:0-7,32-35"},
                             {"format/umask", "config:8-15"},
                             {"format/edge", "config:18"},
                             {"events/wide-code", "event=0x1c2,umask=0x04,edge"},
                             {"events/wide-code.unit", "Joules"},
                             {"events/incomplete", "event=1,umask=?"}});
    }

    [[nodiscard]] encoding resolve(const chainpmu::event& event) const
    {
        const std::vector<pmu> cores = fake.discover().best_pmus();
        const perf_event_attr attr =
            chainpmu::detail::resolve(event, cores.empty() ? nullptr : cores.data());
        return {attr.type, attr.config};
    }

    void look_up(const chainpmu::event& event) const { static_cast<void>(resolve(event)); }

    fake_machine fake;
};

TEST_F(Names, ClustersAreFoundAndUncorePmusAreNot)
{
    add_clusters();
    const std::vector<pmu> cores = fake.discover().best_pmus();

    ASSERT_EQ(cores.size(), 2U);
    EXPECT_EQ(cores[0].cpus, (std::vector{4, 5, 7}));
    EXPECT_EQ(cores[1].cpus, (std::vector{0, 1, 2, 3}));
}

TEST_F(Names, TheModuleTakesEverythingButSoftwareEvents)
{
    add_clusters();
    add_module();

    EXPECT_EQ(fake.discover().best_pmus().size(), 1U);
    for (const char* name : {"instructions", "INST_RETIRED", "inst-retired",
                             "chainpmu_inst_retired", "r08", "R8", "0x0008"}) {
        EXPECT_EQ(resolve(name), encoding(9, 8)) << name;
    }
    EXPECT_EQ(resolve(0xc2), encoding(9, 0xc2));
    EXPECT_EQ(resolve(0), encoding(9, 0));
    EXPECT_EQ(resolve("cycles"), encoding(9, 0x11));
    EXPECT_EQ(resolve("L1-dcache-load-misses"), encoding(9, 3));
    EXPECT_EQ(resolve("page-faults"), encoding(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS));
}

TEST_F(Names, WithoutTheModuleGenericNamesStayGeneric)
{
    add_x86();
    EXPECT_EQ(resolve("cpu-cycles"), encoding(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES));
    EXPECT_EQ(resolve("branch-instructions"), encoding(PERF_TYPE_HARDWARE, 4));
    EXPECT_EQ(resolve("dTLB-store-misses"), encoding(PERF_TYPE_HW_CACHE, 0x10103));
    EXPECT_EQ(resolve("LLC-prefetches"), encoding(PERF_TYPE_HW_CACHE, 0x202));
    EXPECT_EQ(resolve("r1000000c2"), encoding(4, 0x1'0000'00c2));
}

TEST_F(Names, SysfsTermsFollowTheirFormats)
{
    add_x86();
    EXPECT_EQ(resolve("wide_code"), encoding(4, 0x1'0004'04c2));
    EXPECT_TRUE(throws(ENOTSUP, {"umask=?"}, [&] { look_up("incomplete"); }));
    EXPECT_TRUE(throws(ENOENT, {"unknown event"}, [&] { look_up("wide-code.unit"); }));
}

TEST_F(Names, UnknownEventComesWithTheNearestNames)
{
    add_module();
    EXPECT_TRUE(throws(ENOENT, {"'instrucions'", "nearest names are instructions"},
                       [&] { look_up("instrucions"); }));
    EXPECT_TRUE(throws(ENOENT, {"l1_dcache_load_misses"}, [&] { look_up("dcache"); }));
    for (const char* name : {"", "r", "0x", "0xzz", "r-1", "0x10000000000000000"}) {
        EXPECT_TRUE(throws(ENOENT, {"unknown event"}, [&] { look_up(name); })) << name;
    }
}

TEST_F(Names, HostileNamesStayShortText)
{
    add_module();
    EXPECT_TRUE(throws(ENOENT, {"'\\x1b[2J../type'"}, [&] { look_up("\x1b[2J../type"); }));
    EXPECT_TRUE(throws(ENOENT, {"xxx...'"}, [&] { look_up(std::string(1'000'000, 'x')); }));
}

TEST_F(Names, WhatTheModuleCannotCountIsNotCalledUnknown)
{
    add_module();
    EXPECT_TRUE(throws(ENOTSUP, {"cannot count 'branches'"}, [&] { look_up("branches"); }));
    EXPECT_TRUE(throws(EINVAL, {"0xffff"}, [&] { look_up(0x10008); }));
}

TEST_F(Names, WithNoPmuTheRemedyIsToLoadTheModule)
{
    for (const char* name : {"cycles", "r08", "inst_retired"}) {
        EXPECT_TRUE(throws(ENODEV, {"not loaded", "insmod"}, [&] { look_up(name); })) << name;
    }
    EXPECT_TRUE(throws(ENOENT, {"task_clock"}, [&] { look_up("task-clok"); }));
    EXPECT_EQ(resolve("task-clock"), encoding(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK));
}

TEST_F(Names, EveryListedNameResolves)
{
    add_module();
    const auto names = chainpmu::detail::known_names(fake.discover().best_pmus());

    EXPECT_EQ(names.size(), 11U);
    for (const std::string& name : names) {
        EXPECT_NO_THROW(look_up(name)) << name;
    }
}

} // namespace
