// SPDX-License-Identifier: MIT
#include "../throws.hpp"
#include "catalogue/lookup.hpp"
#include "counting/open_plan.hpp"
#include "fake_machine.hpp"
#include "metrics/core.hpp"
#include "support/error.hpp"

#include <linux/chainpmu.h>

#include <iterator>

namespace {

using chainpmu::detail::pmu;
using chainpmu::detail::resolver;
using encoding = std::pair<std::uint32_t, std::uint64_t>;

class Names : public testing::Test {
protected:
    void add_module() const
    {
        fake.add_pmu("chainpmu", {{"type", "9"},
                                  {"format/event", "config:0-15"},
                                  {"format/long", "config1:0"},
                                  {"format/rdpmc", "config1:1"},
                                  {"caps/chaining", "1"},
                                  {"caps/counter_width", "32"},
                                  {"format/core_type", "config2:0-19"},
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
                             {"events/wide-code.scale", "2.5e-1"},
                             {"caps/slots", "0x00000008"},
                             {"events/incomplete", "event=1,umask=?"}});
    }

    [[nodiscard]] encoding resolve(const chainpmu::event& event) const
    {
        const resolver resolver(fake.discover());
        const std::vector<pmu> cores = resolver.machine().best_pmus();
        const perf_event_attr attr =
            resolver.encode(resolver.read({event}).front(), cores.empty() ? nullptr : cores.data());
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
    EXPECT_EQ(cores[0].cpus, (std::set{4, 5, 7}));
    EXPECT_EQ(cores[1].cpus, (std::set{0, 1, 2, 3}));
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
    for (const char* name : {"r", "0x", "0xzz", "r-1", "0x10000000000000000"}) {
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
    const auto names = resolver(fake.discover()).known_names();

    EXPECT_EQ(names.size(), 15U);
    for (const std::string& name : names) {
        EXPECT_NO_THROW(look_up(name)) << name;
    }
}

TEST_F(Names, PerfsTermsAreEncodedOrExplained)
{
    add_x86();
    fake.add_pmu("msr", {{"type", "12"}, {"events/tsc", "config=3"}});
    fake.add_pmu("uncore", {{"type", "13"}, {"cpumask", "0"}});

    EXPECT_EQ(resolve("cpu/event=0x1c2,umask=4,edge/"), encoding(4, 0x1'0004'04c2));
    EXPECT_EQ(resolve("cpu/umask=0x1,wide-code/"), encoding(4, 0x1'0004'01c2));
    EXPECT_EQ(resolve("cpu/config=0x44b/"), encoding(4, 0x44b));
    EXPECT_EQ(resolve("msr/tsc/"), encoding(12, 3));
    EXPECT_TRUE(throws(EINVAL, {"8 bits"}, [&] { look_up("cpu/umask=0x100/"); }));
    EXPECT_TRUE(throws(EINVAL, {"needs a number"}, [&] { look_up("cpu/event=c2/"); }));
    EXPECT_TRUE(throws(EINVAL, {"edge, event, umask"}, [&] { look_up("cpu/evnt=1/"); }));
    EXPECT_TRUE(throws(ENOENT, {"no PMU or event 'gpu'"}, [&] { look_up("gpu/event=1/"); }));
    EXPECT_TRUE(throws(ENOTSUP, {"uncore"}, [&] { look_up("uncore/config=1/"); }));
}

TEST_F(Names, SysfsNumbersAreReadAsTheKernelWritesThem)
{
    add_x86();
    const resolver resolver(fake.discover());
    const auto unit = resolver.unit_of(resolver.read({"wide_code"}).front());

    EXPECT_EQ(resolver.machine().cores.at(0).capability("slots"), 8);
    EXPECT_EQ(unit.value().scale, 0.25);
    EXPECT_EQ(unit.value().name, "Joules");
    EXPECT_FALSE(resolver.unit_of(resolver.read({"incomplete"}).front()));
}

TEST_F(Names, EveryAliasOfACacheEventIsPerfs)
{
    add_x86();
    for (const auto& [alias, name] :
         std::map<std::string, std::string>{{"L1-dcache-misses", "L1-dcache-load-misses"},
                                            {"LLC-misses", "LLC-load-misses"},
                                            {"dTLB-misses", "dTLB-load-misses"},
                                            {"l1d-loads", "L1-dcache-loads"},
                                            {"L1-data", "L1-dcache-loads"},
                                            {"L2-miss-write", "LLC-store-misses"},
                                            {"btb-speculative-read-refs", "branch-prefetches"}}) {
        EXPECT_EQ(resolve(alias), resolve(name)) << alias;
    }
    EXPECT_EQ(resolve("branch-misses"), encoding(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES));
    EXPECT_TRUE(throws(ENOENT, {"unknown"}, [&] { look_up("l1d-load-store"); }));
}

TEST_F(Names, TermsGoWithAnEventAsWellAsWithAPmu)
{
    add_module();
    fake.add_pmu("software", {{"type", "1"}});

    for (const char* name : {"instructions/name=x/", "inst_retired/period=1000/u", "r8//",
                             "chainpmu/r0x8/", "chainpmu/event = 08/", "chain*/event=8,percore/"}) {
        EXPECT_EQ(resolve(name), encoding(9, 8)) << name;
    }
    EXPECT_EQ(resolve("software/task-clock/"), resolve("task-clock"));
    EXPECT_EQ(resolve("cgroup-switches"), encoding(PERF_TYPE_SOFTWARE, 11));
    EXPECT_TRUE(throws(ENOENT, {"no event"}, [&] { look_up("chainpmu//"); }));
    // The machine lacks the event, but the mistake is the news.
    EXPECT_TRUE(throws(EINVAL, {"'lnog'"}, [&] { look_up("branches/lnog/"); }));
}

TEST_F(Names, OptionsAddToAnEventsOwnLongAndRdpmc)
{
    add_module();
    const resolver resolver(fake.discover());
    const auto fields = [&](const chainpmu::event& event, const chainpmu::options& options) {
        const chainpmu::detail::open_plan plan(resolver, resolver.read({event}), options);
        const perf_event_attr& attr = plan.pmus().at(0).attrs.at(0);
        std::ostringstream text;
        text << CHAINPMU_GET(&attr, CHAINPMU_LONG) << CHAINPMU_GET(&attr, CHAINPMU_RDPMC)
             << CHAINPMU_GET(&attr, CHAINPMU_RDPMC_PAIRS) << ' ' << plan.method();
        return text.str();
    };

    EXPECT_EQ(fields("r8", {}), "000 chainpmu, read(), widened by timer");
    EXPECT_EQ(fields("r8", {.chained = true}), "100 chainpmu, read(), chained pairs");
    EXPECT_EQ(fields("chainpmu/event=8,long/", {}), "100 chainpmu, read(), chained pairs");
    EXPECT_EQ(fields("r8/long,rdpmc/", {}), "111 chainpmu, read(), chained pairs");
    EXPECT_EQ(fields("r8/rdpmc/", {.target = chainpmu::target::cpu(0)}),
              "000 chainpmu, read(), widened by timer");
}

constexpr const char* little = "0x00000000410fd034";
constexpr const char* big = "0x00000000410fd092";

class CatalogueNames : public Names {
protected:
    CatalogueNames()
    {
        fake.write("arch/arm64/mapfile.csv", "0x410fd030,v1,little,core\n"
                                             "0x410fd090,v1,big,core\n"
                                             "0x410fd0b0,v1,other,core");
        fake.write("arch/arm64/little/a.json", R"([
            {"EventName": "SHARED", "EventCode": "0xc2"},
            {"EventName": "SAME", "EventCode": "0xc9"},
            {"EventName": "LITTLE_ONLY", "EventCode": "0xc3"}])");
        fake.write("arch/arm64/big/a.json", R"([
            {"EventName": "SHARED", "EventCode": "0xd2"},
            {"EventName": "SAME", "EventCode": "0xc9"},
            {"EventName": "BIG_ONLY", "EventCode": "0xc3"}])");
        fake.write("arch/arm64/other/a.json", R"([
            {"EventName": "BORROWED", "EventCode": "0xe0"}])");
        fake.write("arch/x86/mapfile.csv", "AuthenticAMD-23-3.,v1,zen,core");
        fake.write("arch/x86/zen/a.json",
                   R"([{"EventName": "wide.half", "EventCode": "0x18e", "UMask": "0x3"}])");
        chainpmu::use_event_tables(fake.root() / "arch");
    }
    ~CatalogueNames() override { chainpmu::use_event_tables({}); }

    // For each PMU that the set is opened on: "CPUS: TYPE/CONFIG/CORE_TYPE...".
    [[nodiscard]] std::string plan(const std::vector<chainpmu::event>& events,
                                   bool kernel_takes_it = true) const
    {
        std::ostringstream text;
        const resolver resolver(fake.discover());
        const auto specs = resolver.read(events);
        for (const pmu& core :
             resolver.pmus_for(specs, [&](const perf_event_attr&) { return kernel_takes_it; })) {
            text << '[';
            std::copy(core.cpus.begin(), core.cpus.end(), std::ostream_iterator<int>(text));
            text << ']' << std::hex;
            for (const auto& spec : specs) {
                const perf_event_attr attr = resolver.encode(spec, &core);
                text << ' ' << attr.type << '/' << attr.config << '/' << attr.config2;
            }
        }
        return text.str();
    }

    [[nodiscard]] std::string caveat(const chainpmu::event& event) const
    {
        const resolver resolver(fake.discover());
        return resolver.caveat(resolver.read({event}).front());
    }

    [[nodiscard]] std::vector<chainpmu::catalogue> catalogues() const
    {
        return chainpmu::detail::online_catalogues(fake.discover(), fake.root() / "arch");
    }
};

TEST_F(CatalogueNames, OnOneTypeOfCoreNothingIsTied)
{
    add_module();
    fake.add_arm_cpus({little, little});

    EXPECT_EQ(plan({"shared", "Little-Only", "l1d_cache_rd", "inst_retired", "cycles"}),
              "[] 9/c2/0 9/c3/0 9/40/0 9/8/0 9/11/0");
    EXPECT_EQ(caveat("shared"), "");
    EXPECT_TRUE(throws(ENOENT, {"little_only"}, [&] { look_up("litle_only"); }));
    for (const std::string& name : resolver(fake.discover()).known_names()) {
        EXPECT_NO_THROW(look_up(name)) << name;
    }
}

TEST_F(CatalogueNames, AnUnknownCoreWithNoTablesHasTheArchitectedNames)
{
    add_module();
    fake.add_arm_cpus({"0x00000000990f1230"});
    fake.write("none.json", "[]");
    chainpmu::use_event_tables(fake.root() / "none.json");

    EXPECT_EQ(plan({"BR_RETURN_SPEC", "fp_fma_spec"}), "[] 9/79/0 9/8028/0");
}

TEST_F(CatalogueNames, WhatThePmuDeniesIsRefusedUnlessTheCoresListHasIt)
{
    add_module();
    fake.add_arm_cpus({little});
    EXPECT_TRUE(throws(ENOTSUP, {"advertise", "0x16"}, [&] { look_up("l2d_cache"); }));

    fake.write("arch/arm64/little/b.json", R"([{"ArchStdEvent": "L2D_CACHE"}])");
    EXPECT_EQ(resolve("l2d_cache"), encoding(9, 0x16));
    EXPECT_TRUE(caveat("l2d_cache").starts_with("not advertised by the PMU"));
}

TEST_F(CatalogueNames, AnArchitectedNameThatTheCoresListLacksIsMarked)
{
    add_module();
    fake.add_arm_cpus({little});
    for (const char* name : {"ld_spec", "chainpmu/l1d_cache_rd/"}) {
        EXPECT_TRUE(caveat(name).starts_with("not in the list of little")) << name;
    }
    EXPECT_EQ(caveat("inst_retired"), "");

    fake.write("arch/arm64/little/b.json", R"([{"ArchStdEvent": "LD_SPEC"}])");
    EXPECT_EQ(caveat("ld_spec"), "");
}

TEST_F(CatalogueNames, MetricsLeaveOutJustTheEventsThatAreRefusedOrMarked)
{
    add_module();
    fake.write("arch/arm64/little/b.json", R"([{"ArchStdEvent": "L2D_CACHE"}])");

    for (const char* midr : {little, "0x00000000990f1230"}) {
        fake.add_arm_cpus({midr});
        const chainpmu::detail::metrics::core core{catalogues().front(), {}};
        for (const char* name : {"inst_retired", "l2d_cache", "l2d_cache_wb", "ld_spec"}) {
            const bool is_refused = chainpmu::detail::zero_risk_of(*core.events.find(name)) ==
                                    chainpmu::detail::zero_risk::certain;
            EXPECT_EQ(core.objection_to(name).empty(), !is_refused && caveat(name).empty())
                << midr << ' ' << name;
        }
        EXPECT_EQ(core.objection_to("inst_retired"), "");
        EXPECT_NE(core.objection_to("ld_spec"), "");
    }
}

TEST_F(CatalogueNames, AVendorsNameComesBeforeAnAliasOfPerfs)
{
    add_module();
    fake.add_arm_cpus({little});
    EXPECT_EQ(resolve("l1d_miss"), encoding(9, 3));

    fake.write("arch/arm64/little/b.json", R"([{"EventName": "L1D_MISS", "EventCode": "0xe1"}])");
    EXPECT_EQ(resolve("l1d_miss"), encoding(9, 0xe1));
}

TEST_F(CatalogueNames, ADamagedTableIsNeitherAMistakeNorARefusal)
{
    add_module();
    fake.add_arm_cpus({little});
    fake.write("arch/arm64/little/b.json", "[{");
    try {
        look_up("shared");
        ADD_FAILURE();
    } catch (const chainpmu::error& error) {
        EXPECT_EQ(typeid(error), typeid(chainpmu::error));
    }
}

TEST_F(CatalogueNames, APmuIsNamedWithoutItsSuffixOrByAPattern)
{
    fake.add_arm_cpus({little, big});
    fake.add_pmu("armv8_pmuv3_0", {{"type", "7"}, {"cpus", "0"}, {"format/event", "config:0-15"}});
    fake.add_pmu("armv8_pmuv3_1", {{"type", "8"}, {"cpus", "1"}, {"format/event", "config:0-15"}});
    add_module();

    EXPECT_EQ(plan({"armv8_pmuv3/event=5/", "armv8*/shared/", "*_1/r6/"}),
              "[0] 7/5/0 7/c2/0 1/9/0[1] 8/5/0 8/d2/0 8/6/0");
    EXPECT_EQ(plan({"*/event=5/"}), "[] 9/5/0");
    EXPECT_TRUE(throws(ENOENT, {"no PMU"}, [&] { look_up("armv8/event=5/"); }));
}

TEST_F(CatalogueNames, ASiblingsEventIsUsableAndMarked)
{
    add_module();
    fake.add_arm_cpus({little});

    EXPECT_EQ(resolve("borrowed"), encoding(9, 0xe0));
    EXPECT_EQ(caveat("borrowed:u"),
              "only in the list of other, so it may count nothing or something else here");
    EXPECT_EQ(resolve("big_only"), encoding(9, 0xc3));
    EXPECT_EQ(caveat("big_only"), "only in the list of big, and this CPU's list says that its "
                                  "number counts 'LITTLE_ONLY'");
}

TEST_F(CatalogueNames, OnMixedCoresANameResolvesForEachType)
{
    add_module();
    fake.add_arm_cpus({little, little, big, little});

    EXPECT_EQ(plan({"shared", "cycles", "big_only"}), "[013] 9/c2/41d03 9/11/0 9/c3/41d09"
                                                      "[2] 9/d2/41d09 9/11/0 9/c3/41d09");
    // The module takes no core-specific number untied, even if the lists agree.
    EXPECT_EQ(plan({"same"}), "[013] 9/c9/41d03[2] 9/c9/41d09");
    EXPECT_EQ(plan({"big_only", "cycles"}), "[] 9/c3/41d09 9/11/0");
    EXPECT_EQ(caveat("big_only"), "not counted on CPUs 0-1,3, whose type of core lacks it");
    EXPECT_TRUE(throws(ENOTSUP, {"differs"}, [&] { look_up("shared"); }));
}

TEST_F(CatalogueNames, OnMixedCoresACommonEventIsSplitOnlyIfTheModuleInsists)
{
    add_module();
    fake.add_arm_cpus({little, big});

    EXPECT_EQ(plan({"inst_retired"}), "[] 9/8/0");
    EXPECT_EQ(plan({"inst_retired"}, false), "[0] 9/8/41d03[1] 9/8/41d09");
}

TEST_F(CatalogueNames, WithoutTheModuleEachClusterGetsItsOwnNumberOrNothing)
{
    fake.add_arm_cpus({little, big});
    fake.add_pmu("a_little", {{"type", "7"}, {"cpus", "0"}, {"format/event", "config:0-15"}});
    fake.add_pmu("b_big", {{"type", "8"}, {"cpus", "1"}});

    EXPECT_EQ(plan({"shared", "big_only", "a_little/event=5/"}),
              "[0] 7/c2/0 1/9/0 7/5/0[1] 8/d2/0 8/c3/0 1/9/0");
    EXPECT_EQ(catalogues().at(1).find("shared")->perf, "b_big/event=0xd2/");

    add_module();
    EXPECT_EQ(plan({"a_little/event=5/"}), "[0] 7/5/0[1] 1/9/0");
    EXPECT_TRUE(throws(EINVAL, {"one driver"}, [&] {
        static_cast<void>(plan({"a_little/event=5/", "chainpmu/event=5/"}));
    }));
}

TEST_F(CatalogueNames, OnePmuOverMixedCoresIsOpenedForEachType)
{
    fake.add_arm_cpus({little, big});
    fake.add_pmu("armv8_pmuv3", {{"type", "7"}, {"cpus", "0-1"}});

    EXPECT_EQ(plan({"same"}), "[01] 7/c9/0");
    EXPECT_EQ(plan({"shared", "little_only"}), "[0] 7/c2/0 7/c3/0[1] 7/d2/0 1/9/0");
}

TEST_F(CatalogueNames, ThePerfSpellingSelectsTheEventOnItsOwnType)
{
    add_module();
    fake.add_arm_cpus({little, big});
    fake.add_pmu("b_big", {{"type", "8"}, {"cpus", "1"}, {"events/cpu_cycles", "event=0x11"}});
    const std::vector<chainpmu::catalogue> models = catalogues();

    ASSERT_EQ(models.size(), 2U);
    EXPECT_EQ(models[1].cpu(), "0x410fd090");
    EXPECT_EQ(models[1].find("shared")->perf, "chainpmu/event=0xd2,core_type=0x41d09/");
    EXPECT_EQ(plan({models[1].find("shared")->perf}), "[] 9/d2/41d09");

    // The module lists what any core advertises, and the in-tree driver what its own do.
    EXPECT_EQ(models[0].find("inst_retired")->advertised, std::nullopt);
    EXPECT_EQ(models[0].find("l2d_cache")->advertised, false);
    EXPECT_EQ(models[1].find("inst_retired")->advertised, false);
    EXPECT_EQ(models[1].find("cpu_cycles")->advertised, true);
}

TEST_F(CatalogueNames, APmuThatIsNoPmuv3HasNoArchitectedNames)
{
    fake.add_arm_cpus({"0x00000000611f0221"});
    fake.add_pmu("apple", {{"type", "7"}, {"cpus", "0"}, {"events/cycles", "event=0x2"}});
    EXPECT_TRUE(throws(ENOENT, {"unknown"}, [&] { look_up("l1d_cache_rd"); }));
}

TEST_F(CatalogueNames, AnAmdMachineIsKnownByItsCpuinfo)
{
    add_x86();
    fake.write("sys/devices/system/cpu/online", "0-1");
    fake.write("proc/cpuinfo", "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 23\n"
                               "model\t\t: 49\nmodel name\t: AMD EPYC\n");

    EXPECT_EQ(catalogues().at(0).cpu(), "AuthenticAMD-23-31");
    EXPECT_EQ(resolve("wide.half"), encoding(4, 0x1'0000'038e));
    EXPECT_EQ(resolve(catalogues().at(0).find("wide.half")->perf), encoding(4, 0x1'0000'038e));
}

} // namespace
