// SPDX-License-Identifier: MIT
// The command's parts, on inputs that no machine here produces.
#include "frame/table.hpp"
#include "resolve/resolver.hpp"
#include "stat/report.hpp"

#include <gtest/gtest.h>

namespace chainpmu::cli {
namespace {

TEST(Table, AlignsByWidthOnTheScreen)
{
    table rows({{"name"}, {"n", align::right}, {"more"}});
    rows.add({"日本語", "1", ""});
    rows.add({"é\t", "100", "x"});

    EXPECT_EQ(rows.text(), "name      n  more\n"
                           "日本語    1\n"
                           "é\\x09   100  x\n");
}

TEST(Table, CsvHasNoFormulas)
{
    EXPECT_EQ(csv_line({"=1+1", " @a", "-1.5", "-A1", "+1", "a,\"b\"", "a;=b", "\t=c", "a-b"}),
              R"('=1+1,' @a,-1.5,'-A1,'+1,"a,""b""","a;=b",\x09=c,a-b)"
              "\n");
}

} // namespace

namespace stat {
namespace {

reading counted(const std::string& event, std::uint64_t count)
{
    const detail::resolver resolver({.root = "/nonexistent"});
    return {resolver.read({event}).front(), status::counted, count, count, 100, 100};
}

std::string separated(const std::vector<measurement>& runs, bool scale = true)
{
    return separated_report(summarise(runs, scale), {}, ",");
}

TEST(Summary, DerivesRatiosFromEventsOfTheSameLevels)
{
    const measurement run{{counted("task-clock", 2'000'000), counted("chainpmu_cycles", 3'000'000),
                           counted("cycles:u", 1'000'000), counted("INST_RETIRED:u", 2'500'000),
                           counted("branches", 400), counted("branch-misses", 10)},
                          0.004};

    EXPECT_EQ(separated({run}), "2.00,msec,task-clock,100,100.00,0.500,CPUs utilized\n"
                                "3000000,,chainpmu_cycles,100,100.00,1.500,GHz\n"
                                "1000000,,cycles:u,100,100.00,500.000,M/sec\n"
                                "2500000,,INST_RETIRED:u,100,100.00,2.500,insn per cycle\n"
                                "400,,branches,100,100.00,200.000,K/sec\n"
                                "10,,branch-misses,100,100.00,2.500,% of branches\n");
}

TEST(Summary, DerivesRatiosFromEventsOfTheSameCpus)
{
    const auto on = [](int other_cpu, const std::string& event, std::uint64_t count) {
        reading one = counted(event, count);
        one.uncounted_cpus = {other_cpu};
        return one;
    };
    const measurement run{{counted("task-clock", 1'000'000), on(1, "cycles", 1000),
                           on(0, "cycles", 100), on(1, "instructions", 500),
                           on(0, "instructions", 300), counted("instructions", 800)},
                          0.001};

    EXPECT_EQ(separated({run}), "1.00,msec,task-clock,100,100.00,1.000,CPUs utilized\n"
                                "1000,,cycles,100,100.00,,\n"
                                "100,,cycles,100,100.00,,\n"
                                "500,,instructions,100,100.00,0.500,insn per cycle\n"
                                "300,,instructions,100,100.00,3.000,insn per cycle\n"
                                "800,,instructions,100,100.00,800.000,K/sec\n");
}

TEST(Summary, EverySpellingOfAnEventHasItsRatio)
{
    const measurement run{{counted("cpu-cycles/name=mine/", 1000),
                           counted("idle-cycles-frontend", 250),
                           counted("chainpmu/long,inst_retired/", 500), counted("l1d-loads", 50),
                           counted("L1-dcache-misses", 5)},
                          1};

    EXPECT_EQ(separated({run}),
              "1000,,mine,100,100.00,,\n"
              "250,,idle-cycles-frontend,100,100.00,25.000,% of cycles\n"
              "500,,\"chainpmu/long,inst_retired/\",100,100.00,0.500,insn per cycle\n"
              "50,,l1d-loads,100,100.00,,\n"
              "5,,L1-dcache-misses,100,100.00,10.000,% of L1D loads\n");
}

TEST(Summary, EachRatioComesFromTheFilesOfMetrics)
{
    for (const auto& [numerator, denominator, shown] : std::vector<std::array<std::string, 3>>{
             {"stall_frontend", "cycles", "% of cycles"},
             {"stalled-cycles-backend", "cycles", "% of cycles"},
             {"br_mis_pred_retired", "br_retired", "% of branches"},
             {"br_mis_pred", "br_pred", "% of predictable branches"},
             {"l1d_cache_refill", "l1d_cache", "% of L1D accesses"},
             {"l1i_cache_refill", "l1i_cache", "% of L1I accesses"},
             {"l2d_cache_refill", "l2d_cache", "% of L2 accesses"},
             {"cache-misses", "cache-references", "% of cache references"},
             {"L1-icache-load-misses", "L1-icache-loads", "% of L1I loads"},
             {"LLC-load-misses", "LLC-loads", "% of LLC loads"},
             {"dTLB-load-misses", "dTLB-loads", "% of dTLB loads"},
             {"iTLB-load-misses", "iTLB-loads", "% of iTLB loads"}}) {
        const measurement run{{counted(denominator, 8), counted(numerator, 2)}, 1};
        EXPECT_TRUE(separated({run}).ends_with(",25.000," + shown + '\n')) << separated({run});
    }
}

TEST(Summary, NamesAPartWherePerfDoes)
{
    reading on_core = counted("a", 1);
    on_core.part = {.core = "S0-D0-C1", .cpus_in_core = 2, .cgroup = "mine"};
    reading on_cpu = counted("a", 1);
    on_cpu.part = {.cpu = "3"};
    const summary all = summarise({{{on_core}, 1}}, true);

    EXPECT_EQ(separated({{{on_core, on_cpu}, 1}}),
              "S0-D0-C1,2,1,,a,mine,100,100.00,,\nCPU3,1,,a,100,100.00,,\n");
    EXPECT_TRUE(perf_json_report(all, {}).starts_with(
        R"({"core":"S0-D0-C1","aggregate-number":2,"cgroup":"mine",)"));
    EXPECT_NE(csv_report(all, {}).find(",note,core,aggregate-number,cgroup\n"), std::string::npos);
    EXPECT_TRUE(csv_report(all, {}).ends_with(",S0-D0-C1,2,mine\n"));
}

TEST(Summary, HasPerfsUnitsAndItsCoverageOfAMissingEvent)
{
    reading energy = counted("energy", 3000);
    energy.unit = {0.0005, "Joules"};
    const measurement run{
        {energy, {.event = {.label = "b"}, .notes = {{note::kind::refusal, "why"}}}}, 1};

    EXPECT_EQ(separated({run}), "1.50,Joules,energy,100,100.00,,\n<not supported>,,b,0,100.00,,\n");
    EXPECT_EQ(perf_json_report(summarise({run}, true), {}),
              R"({"counter-value":"1.500000","unit":"Joules","event":"energy",)"
              R"("event-runtime":100,"pcnt-running":100.0})"
              "\n"
              R"({"counter-value":"<not supported>","unit":"","event":"b",)"
              R"("event-runtime":0,"pcnt-running":100.0,"note":"why"})"
              "\n");
}

TEST(Summary, TheSpreadIsTheStandardErrorOfTheMean)
{
    // The deviation is 10, and 10 / sqrt(3) is 5.77.
    EXPECT_EQ(
        separated({{{counted("a", 90)}, 1}, {{counted("a", 100)}, 1}, {{counted("a", 110)}, 1}}),
        "100,,a,5.77%,100,100.00,,\n");
}

TEST(Summary, KeepsAll64Bits)
{
    EXPECT_EQ(separated({{{counted("a", UINT64_MAX)}, 1}}),
              "18446744073709551615,,a,100,100.00,,\n");
}

TEST(Summary, NeverRoundsCoverageUpToFull)
{
    const measurement run{
        {{{.label = "a"}, status::counted, 999'999, 1'000'000, 1'000'000, 999'999},
         {{.label = "=b"}, status::not_counted, 0, 0, 100, 0}},
        1};

    EXPECT_EQ(separated({run}), "1000000,,a,999999,99.99,,\n<not counted>,,'=b,0,0.00,,\n");
    EXPECT_TRUE(separated({run}, false).starts_with("999999,"));
}

} // namespace
} // namespace stat
} // namespace chainpmu::cli
