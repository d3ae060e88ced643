// SPDX-License-Identifier: MIT
// chainpmu why --from: what perf printed, and what --save kept.
#include "../assertions.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace from_test {
namespace {

using nlohmann::json;

constexpr const char* a53 = "0x410fd034";
constexpr const char* a76 = "0x414fd0b0";

// As perf prints a group of "COUNT,,EVENT" that ran for that long.
std::string perf_group(const std::vector<std::string>& counts,
                       const std::string& time = "1000,100.00")
{
    std::string text;
    for (const std::string& count : counts) {
        text.append(count).append(",").append(time).append(",,\n");
    }
    return text;
}

outcome why_from(const std::string& cpu, const std::string& counts,
                 const std::string& more = "--json")
{
    return run_chainpmu({"why", "--from", "-", "--cpu", cpu, more}, counts);
}

json core_in(const outcome& result)
{
    return json::parse(result.out)["cores"][0];
}

json metric_in(const json& core, const std::string& name)
{
    for (const json& each : core["metrics"]) {
        if (each["metric"] == name) {
            return each;
        }
    }
    return {};
}

TEST(WhyFrom, TheProgramsOwnOutputIsLeftAside)
{
    const std::string counts = "Performance counter stats for './program':\n"
                               "  1,000,000  instructions\n  4,000,000  cycles\n";
    std::string numbers;
    for (int each = 0; each < 200'000; ++each) {
        numbers += "123 ";
    }

    EXPECT_TRUE(has(why_from(a76, "1,Alice,London\n" + counts + numbers, "--all").out,
                    "0.25 instructions per cycle"));
}

// https://learn.arm.com/learning-paths/servers-and-cloud-computing/top-down-n1/analysis-1/
TEST(WhyFrom, ACortexA76HasThePublishedValues)
{
    EXPECT_TRUE(
        has(why_from(a76, perf_group({"10002762164,,instructions", "45157063927,,cycles"}), "--all")
                .out,
            "0.22 instructions per cycle"));

    const outcome stalls = why_from(
        a76, perf_group({"44847565198,,cycles", "37845044034,,r24", "706422,,STALL_FRONTEND"}),
        "--all");
    EXPECT_TRUE(has(stalls.out, "nothing to run     0.00%  ....."));
    EXPECT_TRUE(has(stalls.out, "cannot run it yet  84.39%  #####################...."));
    EXPECT_TRUE(has(stalls.out, "$ chainpmu record -e stall_backend -- ./program"));
    EXPECT_TRUE(has(stalls.out, "not yet checked on silicon"));
}

TEST(WhyFrom, OneNumberMeansOneThingOnEachCore)
{
    const std::string counts =
        perf_group({"1000,,cycles", "700,,r24", "100,,r23", "500,,re4", "400,,re5", "900,,re7"});

    const json little =
        core_in(why_from(a53, perf_group({"1000,,cycles", "500,,re4", "300,,re5", "900,,re7"})));
    EXPECT_EQ(little["shares_overlap"], true);
    EXPECT_EQ(little["largest"], "load_miss_stall");
    EXPECT_EQ(metric_in(little, "other_interlock_stall")["value"], 50);

    const json a55 = core_in(why_from("0x412fd050", counts));
    EXPECT_EQ(metric_in(a55, "backend_interlock_stall")["value"], 50);
    EXPECT_NEAR(metric_in(a55, "issuing_cycles")["value"], 20, 1e-9);

    const json a72 =
        core_in(why_from("0x410fd083", perf_group({"1000,,cycles", "0,,r24", "900,,re7"})));
    EXPECT_EQ(a72["shares"], json::array());
    EXPECT_TRUE(has(a72["cannot_tell"], "has no stall events"));
    EXPECT_EQ(core_in(why_from("0x410fd092", perf_group({"1000,,cycles", "900,,re7"})))["largest"],
              json());
}

TEST(WhyFrom, AMissingEventLeavesAMetricAbsent)
{
    const json core =
        core_in(why_from(a76, perf_group({"10,,cycles", "0,,instructions", "<not counted>,,r03",
                                          "5,,r17", "1,,r23"})));

    EXPECT_EQ(metric_in(core, "l1d_cache_mpki")["value"], json());
    EXPECT_EQ(metric_in(core, "l1d_cache_mpki")["note"], "perf has 'r03' as <not counted>");
    EXPECT_EQ(metric_in(core, "l2_cache_mpki")["note"],
              "it divides by zero: 'inst_retired' counted 0");
    // The backend's share may be nine times that of the frontend.
    EXPECT_EQ(core["largest"], json());
}

TEST(WhyFrom, CyclesComeFromTheGroupWithTheLongestTurn)
{
    const std::string counts = perf_group({"800,,cycles", "1,,r23"}, "70,7.00") +
                               perf_group({"1000,,cycles", "1,,r24"}, "930,93.00");

    EXPECT_EQ(core_in(why_from(a76, counts))["cycles"], 1000);
}

TEST(WhyFrom, PerfsCountsAreReadAsPeopleHaveThem)
{
    for (const char* counts :
         {"\xef\xbb\xbf# started on "
          "Monday\r\n\r\n50,,instructions:u,9,100.00,,\r\n100,,cycles:u,9,100.00,,\r\n",
          "50;;instructions;1.5%;9;100.00;;\n100;;cpu-cycles;0,1%;9;100,00;;\n;;;;;;0.5;ipc",
          "\"50\",\"\",\"chainpmu/event=0x8,long/\",\"9\",\"100\"\n100,,chainpmu/cycles/,9,100\n",
          "my program's output\n1.5,msec,task-clock,9,100.00,,\n3,,sched:sched_switch,9,100.00,,\n"
          "50,,armv8_pmuv3_0/inst_retired:u/,9,100.00,,\n100,,armv8_pmuv3_0/cycles/"
          "u,9,100.00,,\n"}) {
        const outcome result = why_from(a76, counts);
        ASSERT_EQ(result.status, 0) << result;
        EXPECT_EQ(metric_in(core_in(result), "ipc")["value"], 0.5) << counts;
        EXPECT_EQ(metric_in(core_in(result), "ipc")["note"], json()) << counts;
    }
}

TEST(WhyFrom, CountsThatMustNotBeMixedAreRefused)
{
    const std::string both =
        perf_group({"1,,armv8_pmuv3_0/instructions/", "3,,armv8_pmuv3_1/instructions/",
                    "4,,armv8_pmuv3_0/cycles/", "2,,armv8_pmuv3_1/cycles/"});
    EXPECT_TRUE(has(why_from(a76, both).err, "give --pmu one of armv8_pmuv3_0, armv8_pmuv3_1"));
    EXPECT_TRUE(has(why_from(a76, both, "--pmu=armv8_pmuv3_1").out, "1.50 instructions per cycle"));
    EXPECT_TRUE(has(why_from(a76, both, "--pmu=other").err, "it has no PMU 'other'"));
    EXPECT_TRUE(has(why_from(a76, "Performance counter stats for 'a':\n1 cycles\n"
                                  "Performance counter stats for 'b':\n1 instructions\n")
                        .err,
                    "line 3: the counts of a second command"));
    EXPECT_TRUE(
        has(why_from(a76, R"({"interval": 1, "counter-value": "5", "event": "cycles"})").err,
            "without -I"));
    EXPECT_TRUE(has(why_from(a76, "# time counts\n 1.001  50  cycles\n").err, "without -I"));

    EXPECT_TRUE(has(why_from(a76, perf_group({"1,,cycles:u", "1,,instructions:k"})).err,
                    "line 2: 'instructions:k' counts other"));
    EXPECT_TRUE(
        has(why_from(a76, "\n1.001,50,,cycles,9,100.00,,\n").err, "line 2: expected COUNT"));
    EXPECT_TRUE(has(why_from(a76, "1.234;;cycles;9;100;;\n").err, "line 1: expected COUNT"));
    EXPECT_TRUE(has(why_from(a76, "CPU0,50,,cycles,9,100.00,,\n").err, "it has no counts"));
    EXPECT_TRUE(fails({"why", "--from", "/dev/zero", "--cpu", a76}, 1, "more than 2 MiB"));
    EXPECT_TRUE(has(run_chainpmu({"why", "--from", "-"}, "5 cycles").err, "add --cpu"));
}

TEST(WhyFrom, SavedCountsHaveAFormatAndAVersion)
{
    const std::string events = R"(, "Subject": "'x'", "Events": [
        {"Cpu": "0x414fd0b0", "EventName": "cycles", "Count": 8},
        {"Cpu": "0x412fd050", "EventName": "cycles", "Count": 0},
        {"Cpu": "0x414fd0b0", "EventName": "renamed", "EventCode": "0x8", "Count": 2}]})";
    const auto read = [&](const std::string& header) {
        return run_chainpmu({"why", "--from", "-"}, header + events);
    };

    const outcome first = read(R"({"Format": "chainpmu-counts", "Version": 1)");
    EXPECT_TRUE(has(first.out, "8 cycles, 0.25 instructions per cycle"));
    EXPECT_TRUE(has(first.out, "it did not run there"));
    EXPECT_TRUE(has(read(R"({"Format": "chainpmu-counts", "Version": 1, "Target": "a; b")").err,
                    "Target must be words"));
    EXPECT_TRUE(has(read(R"({"Format": "chainpmu-counts", "Version": 2)").err, "upgrade chainpmu"));
    EXPECT_TRUE(
        has(read(R"({"Format": "chainpmu-baseline", "Version": 1)").err, "expected the Format"));
}

TEST(WhyFrom, PerfsTextIsReadInEveryLocale)
{
    for (const auto& [cycles, instructions, point] : std::vector<std::array<const char*, 3>>{
             {"2,469,000", "1,234,500", "."},
             {"2.469.000", "1.234.500", ","},
             {"2\u202f469\u202f000", "1\u202f234\u202f500", ","},
             {"2\u2019469\u2019000", "1'234'500", "."},
             {"24,69,000", "12,34,500", "."},
             {"2469000", "1234500", "."}}) {
        const outcome result = why_from(a76, fmt::format(R"(2 runs on my board, 5 May
pi@board:~ $ perf stat -r 5 -d ./program
7 cycles

> Performance counter stats for './program' (5 runs):
>
>   900{2}00 msec task-clock:u   #  0{2}900 CPUs utilized   ( +-  0{2}10% )
>   {0}      cycles:u            #  1{2}500 GHz             ( +-  0{2}10% )  (66{2}50%)
>   {1}      instructions:u      #  0{2}50  insn per cycle
>                                #  0{2}29  stalled cycles per insn  (66{2}50%)
>   <not supported>  LLC-loads:u
>
>   1{2}000 +- 0{2}002 seconds time elapsed  ( +-  0{2}20% )
)",
                                                         cycles, instructions, point));
        ASSERT_EQ(result.status, 0) << result;
        EXPECT_EQ(core_in(result)["cycles"], 2469000) << cycles;
        EXPECT_EQ(metric_in(core_in(result), "ipc"),
                  json::parse(R"({"metric": "ipc", "value": 0.5, "unit": "per cycle",
                                  "coverage_percent": 66.5, "note": null})"))
            << cycles;
        EXPECT_NEAR(json::parse(result.out)["time"]["percent"]["running"], 90, 1e-9) << cycles;
        EXPECT_FALSE(has(result.out, "left out")) << cycles;
    }
}

TEST(WhyFrom, ALineThatIsNoCountIsNamed)
{
    EXPECT_TRUE(has(why_from(a76, "100 cycles\n1,23,4 instructions\n").out, "line 2 was left out"));
}

TEST(WhyFrom, PerfsJsonIsRead)
{
    const outcome result = why_from(a76, R"(
{"counter-value" : "200.000000", "unit" : "", "event" : "cycles", "event-runtime" : 9, "pcnt-running" : 50.00, "metric-value" : 1.5, "metric-unit" : "GHz"}
{"metric-value" : 0.2, "metric-unit" : "stalled cycles per insn"}
{"counter-value" : "<not counted>", "unit" : "", "event" : "branches", "event-runtime" : 0, "pcnt-running" : 0.00, 
{"counter-value" : "100.000000", "unit" : "", "event" : "instructions", "event-runtime" : 9, "pcnt-running" : 50.00}
)");
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_EQ(metric_in(core_in(result), "ipc")["value"], 0.5);
    EXPECT_EQ(metric_in(core_in(result), "ipc")["coverage_percent"], 50);
}

TEST(WhyFrom, TheNamesOfPerfStatDetailedAreUnderstood)
{
    for (const char* cpu : {"cortex-a53", "cortex-a55", "neoverse-n2"}) {
        const json core = core_in(
            why_from(cpu, "1,000 instructions\n200 branches\n10 branch-misses\n"
                          "400 L1-dcache-loads\n20 L1-dcache-load-misses\n4 LLC-load-misses\n"
                          "3 L1-icache-load-misses\n2 dTLB-load-misses\n1 iTLB-load-misses\n"));
        for (const auto& [name, value] :
             std::map<std::string, double>{{"branch_mpki", 10},
                                           {"branch_misprediction_ratio", 5},
                                           {"l1d_cache_miss_ratio", 5},
                                           {"ll_cache_read_mpki", 4},
                                           {"l1i_cache_mpki", 3},
                                           {"l1d_tlb_mpki", 2},
                                           {"l1i_tlb_mpki", 1}}) {
            EXPECT_NEAR(metric_in(core, name).value("value", -1.0), value, 1e-9) << cpu << name;
        }
    }
}

TEST(WhyFrom, ACoreIsKnownByItsNameItsPartNumberOrItsPmu)
{
    for (const char* cpu : {"cortex-a76", "Cortex-A76", "A76", "0xd0b", "0x41d0b"}) {
        EXPECT_EQ(core_in(why_from(cpu, "5 cycles"))["cpu"], "0x410fd0b0") << cpu;
    }
    for (const auto& [event, name] : std::map<std::string, std::string>{
             {"armv8_cortex_a76/cycles/", "Cortex-A76"},
             {"armv9_neoverse_n2_0/cycles/", "Neoverse-N2"},
             {"armv8_nvidia_carmel/cycles/", "Carmel"},
             {"chainpmu/event=0x11,core_type=0x41d05/", "Cortex-A55"}}) {
        EXPECT_EQ(core_in(run_chainpmu({"why", "--json", "--from", "-"}, "5 " + event))["name"],
                  name);
    }
    EXPECT_EQ(core_in(why_from("a55", "5 armv8_cortex_a53/cycles/"))["name"], "Cortex-A55");
    EXPECT_TRUE(fails({"why", "--from", "/dev/null", "--cpu", "0xd99"}, 2, "names no known CPU"));
    EXPECT_TRUE(
        fails({"why", "--from", "/dev/null", "--cpu", "neoverse-n22"}, 2, "such as neoverse-n2"));
}

// perf has scaled the little core's counts up from the 2% of the time that the program was there.
TEST(WhyFrom, TypesOfCoreComeByTheirShareAndANegligibleOneGetsALine)
{
    const auto counts = [](const char* little, const char* big) {
        return fmt::format("1,000,000 armv8_cortex_a55/cycles/ ({0}%)\n"
                           "900,000 armv8_cortex_a55/r24/ ({0}%)\n"
                           "800,000 armv8_cortex_a55/re4/ ({0}%)\n"
                           "1,000,000 armv8_cortex_a76/cycles/ ({1}%)\n"
                           "700,000 armv8_cortex_a76/stall_frontend/ ({1}%)\n",
                           little, big);
    };
    const std::string brief = run_chainpmu({"why", "--from", "-"}, counts("2.00", "98.00")).out;
    EXPECT_TRUE(has(brief, "takes its time\n\nCortex-A76 (0x410fd0b0), armv8_cortex_a76: 98% of "
                           "the cycles\n  980,000 cycles"));
    EXPECT_TRUE(has(brief, "armv8_cortex_a55: only 2.0% of the cycles\n\nNote:"));

    const json both =
        json::parse(run_chainpmu({"why", "--json", "--from", "-"}, counts("60.00", "40.00")).out);
    EXPECT_EQ(both["diagnosis"], "execution");
    EXPECT_EQ(both["event"], "chainpmu/event=0xe4,core_type=0x41d05/");
    EXPECT_EQ(both["cores"][1]["diagnosis"], "fetch");
}

TEST(WhyFrom, PerfsClockComesBeforeItsCycles)
{
    const auto diagnosis = [](const char* subject, const char* levels, const char* times) {
        return json::parse(
            why_from(a76, fmt::format("Performance counter stats for '{0}':\n1000 cycles{1}\n"
                                      "900 stalled-cycles-backend{1}\n{2}",
                                      subject, levels, times))
                .out)["diagnosis"];
    };
    const char* sleepy = "9.00 msec task-clock\n1.009 seconds time elapsed\n";
    const char* in_kernel = "1.00 seconds time elapsed\n0.10 seconds user\n0.90 seconds sys\n";
    EXPECT_EQ(diagnosis("a", "", sleepy), "off_cpu");
    EXPECT_EQ(diagnosis("a", ":u", in_kernel), "kernel");
    EXPECT_EQ(diagnosis("a", ":u", "1.00 seconds time elapsed\n0.90 seconds user\n"), "backend");
    EXPECT_EQ(diagnosis("system wide", "", sleepy), "backend");
}

TEST(WhyFrom, NoCoreHasARateThatIsAlwaysZero)
{
    const std::string counts = "1000 inst_retired\n1000 inst_spec\n";
    EXPECT_EQ(metric_in(core_in(why_from("a55", counts)), "discarded_operations"), json());
    for (const char* cpu : {"a715", "a720", "x4", "n3"}) {
        EXPECT_EQ(metric_in(core_in(why_from(cpu, counts + "900 op_retired\n1200 op_spec\n")),
                            "discarded_operations")["value"],
                  25)
            << cpu;
    }
}

TEST(WhyFrom, TheOperationMixNeedsNoTable)
{
    for (const char* cpu : {"a78ae", "a76ae", "a715", "x3", "a520", "a720", "x4", "x925", "a725"}) {
        EXPECT_TRUE(has(run_chainpmu({"why", "--perf-command", "--all", "--cpu", cpu}).out, ",r70"))
            << cpu;
    }
}

// The file has the keys that release 2539949 wrote, and the events that it chose, with made-up
// counts.
TEST(WhyFrom, CountsOfTheFirstReleaseStillOpen)
{
    const outcome result =
        run_chainpmu({"why", "--json", "--from", WHY_TESTS "/counts-of-0.1.0.json"});
    ASSERT_EQ(result.status, 0) << result;
    const json report = json::parse(result.out);

    EXPECT_EQ(report["subject"], "'./sort big.txt'");
    EXPECT_EQ(report["time"], json());
    EXPECT_TRUE(has(report["notes"][0], "only user mode was counted"));
    EXPECT_EQ(report["command"], "chainpmu record -e l2d_cache_refill -- ./sort big.txt");
    EXPECT_EQ(metric_in(report["cores"][0], "backend_stalled_cycles")["value"], 75);
    EXPECT_EQ(metric_in(report["cores"][0], "l2_cache_mpki")["coverage_percent"], 50);
    EXPECT_EQ(metric_in(report["cores"][1], "load_miss_stall")["value"], 50);
    EXPECT_EQ(metric_in(report["cores"][1], "branch_misprediction_ratio")["value"], 25);
    EXPECT_EQ(metric_in(report["cores"][1], "store_stall")["note"],
              "'re8': it never got a counter");
}

} // namespace
} // namespace from_test
