// SPDX-License-Identifier: MIT
// Metrics, why and record, on published counts and on software events.
#include "assertions.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace answers_test {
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

class Answers : public testing::Test {
protected:
    [[nodiscard]] outcome in_folder(const std::string& script) const
    {
        return run_script("cd " + folder.path() + '\n' + script);
    }

    static outcome why(const std::string& cpu, const std::string& counts,
                       const std::string& more = "--json")
    {
        return run_chainpmu({"why", "--from", "-", "--cpu", cpu, more}, counts);
    }

    static json core_in(const outcome& result) { return json::parse(result.out)["cores"][0]; }

    static json metric_in(const json& holder, const std::string& name)
    {
        for (const json& each : holder["metrics"]) {
            if (each["metric"] == name) {
                return each;
            }
        }
        return {};
    }

    [[nodiscard]] testing::AssertionResult refuses(const std::string& metrics,
                                                   const std::string& cause) const
    {
        folder.write("mine.json", metrics);
        return fails({"events", "metrics", "--metrics-file", folder.path("mine.json")}, 1,
                     "mine.json: " + cause);
    }

    const scratch_folder folder;
};

// https://learn.arm.com/learning-paths/servers-and-cloud-computing/top-down-n1/analysis-1/
TEST_F(Answers, ACortexA76HasThePublishedValues)
{
    EXPECT_TRUE(
        has(why(a76, perf_group({"10002762164,,instructions", "45157063927,,cycles"}), "--all").out,
            "0.22 instructions per cycle"));

    const outcome stalls =
        why(a76, perf_group({"44847565198,,cycles", "37845044034,,r24", "706422,,STALL_FRONTEND"}),
            "--all");
    EXPECT_TRUE(has(stalls.out, "nothing to run     0.00%  ....."));
    EXPECT_TRUE(has(stalls.out, "cannot run it yet  84.39%  #####################...."));
    EXPECT_TRUE(has(stalls.out, "$ chainpmu record -e stall_backend -- ./program"));
    EXPECT_TRUE(has(stalls.out, "not yet checked on silicon"));
}

TEST_F(Answers, OneNumberMeansOneThingOnEachCore)
{
    const std::string counts =
        perf_group({"1000,,cycles", "700,,r24", "100,,r23", "500,,re4", "400,,re5", "900,,re7"});

    const json little = core_in(why(a53, counts));
    EXPECT_EQ(little["shares_overlap"], true);
    EXPECT_EQ(little["largest"], "load_miss_stall");
    EXPECT_EQ(metric_in(little, "other_interlock_stall")["value"], 50);
    EXPECT_EQ(metric_in(little, "issuing_cycles"), json());

    const json a55 = core_in(why("0x412fd050", counts));
    EXPECT_EQ(metric_in(a55, "backend_interlock_stall")["value"], 50);
    EXPECT_NEAR(metric_in(a55, "issuing_cycles")["value"], 20, 1e-9);

    const json a72 = core_in(why("0x410fd083", counts));
    EXPECT_EQ(a72["shares"], json::array());
    EXPECT_TRUE(has(a72["cannot_tell"], "has no stall events"));
    EXPECT_EQ(core_in(why("0x410fd092", counts))["largest"], json());
}

TEST_F(Answers, AMissingEventLeavesAMetricAbsent)
{
    const json core = core_in(why(a76, perf_group({"10,,cycles", "0,,instructions",
                                                   "<not counted>,,r03", "5,,r17", "1,,r23"})));

    EXPECT_EQ(metric_in(core, "l1d_cache_mpki")["value"], json());
    EXPECT_EQ(metric_in(core, "l1d_cache_mpki")["note"], "perf has 'r03' as <not counted>");
    EXPECT_EQ(metric_in(core, "l2_cache_mpki")["note"],
              "it divides by zero: 'inst_retired' counted 0");
    // The backend's share may be nine times that of the frontend.
    EXPECT_EQ(core["largest"], json());
}

TEST_F(Answers, CyclesComeFromTheGroupWithTheLongestTurn)
{
    const std::string counts = perf_group({"800,,cycles", "1,,r23"}, "70,7.00") +
                               perf_group({"1000,,cycles", "1,,r24"}, "930,93.00");

    EXPECT_EQ(core_in(why(a76, counts))["cycles"], 1000);
}

TEST_F(Answers, PerfsCountsAreReadAsPeopleHaveThem)
{
    for (const char* counts :
         {"\xef\xbb\xbf# started on "
          "Monday\r\n\r\n50,,instructions:u,9,100.00,,\r\n100,,cycles:u,9,100.00,,\r\n",
          "50;;instructions;1.5%;9;100.00;;\n100;;cpu-cycles;0,1%;9;100,00;;\n;;;;;;0.5;ipc",
          "\"50\",\"\",\"chainpmu/event=0x8,long/\",\"9\",\"100\"\n100,,chainpmu/cycles/,9,100\n",
          "my program's output\n1.5,msec,task-clock,9,100.00,,\n3,,sched:sched_switch,9,100.00,,\n"
          "50,,armv8_pmuv3_0/inst_retired:u/,9,100.00,,\n100,,armv8_pmuv3_0/cycles/"
          "u,9,100.00,,\n"}) {
        const outcome result = why(a76, counts);
        ASSERT_EQ(result.status, 0) << result;
        EXPECT_EQ(metric_in(core_in(result), "ipc")["value"], 0.5) << counts;
        EXPECT_EQ(metric_in(core_in(result), "ipc")["note"], json()) << counts;
    }
}

TEST_F(Answers, CountsThatMustNotBeMixedAreRefused)
{
    const std::string both =
        perf_group({"1,,armv8_cortex_a55/instructions/", "3,,armv8_cortex_a76/instructions/",
                    "4,,armv8_cortex_a55/cycles/", "2,,armv8_cortex_a76/cycles/"});
    EXPECT_TRUE(
        has(why(a76, both).err, "--pmu one of its PMUs (armv8_cortex_a55, armv8_cortex_a76)"));
    EXPECT_TRUE(has(why(a76, both, "--pmu=armv8_cortex_a76").out, "1.50 instructions per cycle"));

    EXPECT_TRUE(has(why(a76, perf_group({"1,,cycles:u", "1,,instructions:k"})).err,
                    "line 2: 'instructions:k' counts other"));
    EXPECT_TRUE(has(why(a76, "\n1.001,50,,cycles,9,100.00,,\n").err, "line 2: expected COUNT"));
    EXPECT_TRUE(has(why(a76, "1.234;;cycles;9;100;;\n").err, "line 1: expected COUNT"));
    EXPECT_TRUE(has(why(a76, "CPU0,50,,cycles,9,100.00,,\n").err, "it has no counts"));
    EXPECT_TRUE(fails({"why", "--from", "/dev/zero", "--cpu", a76}, 1, "more than 2 MiB"));
    EXPECT_TRUE(fails({"why", "--from", "/dev/null"}, 2, "add --cpu"));
}

TEST_F(Answers, SavedCountsHaveAFormatAndAVersion)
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

TEST_F(Answers, ABadFileOfMetricsIsRefusedWithItsPlace)
{
    EXPECT_TRUE(refuses(R"([{"MetricName": "a", "MetricExpr": "1 +"}])",
                        "entry 1 ('a'): MetricExpr: column 4: expected"));
    EXPECT_TRUE(refuses(
        R"([{"MetricName": "a", "MetricExpr": "B"}, {"MetricName": "b", "MetricExpr": "a"}])",
        "entry 1 ('a'): its formula is circular (a -> b -> a)"));
    EXPECT_TRUE(refuses(R"([{"MetricName": "a"}])", "entry 1 ('a'): a metric needs"));
    EXPECT_TRUE(refuses(R"([{"MetricName": "a", "MetricExpr": "1", "ScaleUnit": "%"}])",
                        "entry 1 ('a'): ScaleUnit"));
    EXPECT_TRUE(refuses(R"([{"Format": "chainpmu-metrics", "Version": 2}])",
                        "entry 1: its format has version 2"));

    // Each names the one before it: once for depth, and eight times for size.
    for (const auto& [uses, cause] : {std::pair{1, "16 deep"}, std::pair{8, "4096 terms"}}) {
        json chain = json::array({{{"MetricName", "m0"}, {"MetricExpr", "faults"}}});
        for (int link = 1; link < 20; ++link) {
            const std::vector names(static_cast<std::size_t>(uses), 'm' + std::to_string(link - 1));
            chain.push_back({{"MetricName", 'm' + std::to_string(link)},
                             {"MetricExpr", chainpmu::join(names, "+")}});
        }
        folder.write("chain.json", chain.dump());
        EXPECT_TRUE(fails({"stat", "--metrics-file", folder.path("chain.json"), "-M", "m0", "true"},
                          1, cause));
    }
}

TEST_F(Answers, StatWorksOutAUsersMetrics)
{
    folder.write("mine/a.json", R"([
        {"MetricName": "twice", "MetricExpr": "2 * page\\-faults", "MetricGroup": "Mine", "ScaleUnit": "10x"},
        {"MetricName": "half", "MetricExpr": "twice / 4 + 0 * duration_time", "MetricGroup": "Mine"},
        {"MetricName": "typo", "MetricExpr": "page_fautls"}])");
    const std::string stat = "CHAINPMU_METRICS=mine chainpmu stat ";

    const json report = json::parse(in_folder(stat + "--json -M mine true").err);
    const double faults = report["events"][0]["value"];
    EXPECT_GT(faults, 0);
    EXPECT_EQ(metric_in(report, "twice")["value"], 20 * faults);
    EXPECT_EQ(metric_in(report, "half")["value"], faults / 2);

    EXPECT_EQ(in_folder(stat + "-e task-clock -M half --rerun echo run").out, "run\nrun\n");
    EXPECT_TRUE(has(in_folder(stat + "-M twise true").err, "the nearest names are twice"));
    EXPECT_TRUE(has(in_folder(stat + "-M typo true").err,
                    "a.json: entry 3 ('typo'): 'page_fautls' is neither"));
}

TEST_F(Answers, StatDividesByThreadAndEndsWithIt)
{
    const outcome result = in_folder(R"(
        mkfifo go; head -n 1 go >/dev/null &
        until grep -qx head /proc/$!/comm; do :; done
        chainpmu stat -x, -e task-clock:u -p $! --per-thread true 2>&1 | cut -d, -f1,4 | sed "s/$!/ID/"
        chainpmu stat -j -e task-clock -t $! -I 10 -o out &
        until [ -s out ]; do sleep 0.01; done
        echo >go; wait $!; echo $?)");
    EXPECT_EQ(result.out, "head-ID,task-clock:u\n0\n") << result;
    EXPECT_TRUE(fails({"stat", "-t", "99999999"}, 1, "there is no thread"));
    EXPECT_TRUE(fails({"stat", "--per-thread", "-a"}, 2, "leave out -a"));
    EXPECT_TRUE(fails({"stat", "-A", "true"}, 2, "add -a or -C"));
}

TEST_F(Answers, StatStartsLateStopsEarlyAndSumsUp)
{
    EXPECT_EQ(run_chainpmu({"stat", "--timeout", "10", "sleep", "1000"}).status, 0);
    EXPECT_TRUE(
        has(run_chainpmu({"stat", "-D", "1000000", "-e", "faults", "true"}).err, "<not counted>"));
    EXPECT_EQ(
        in_folder("chainpmu stat -x, -e faults -I 10 --interval-count 3 --summary sleep 1000 2>&1 |"
                  "awk -F, '$1 == \"summary\" { print NR, ($2 == sum) } { sum += $2 }'")
            .out,
        "4 1\n");
    EXPECT_TRUE(fails({"stat", "--summary", "true"}, 2, "needs --interval"));
}

TEST_F(Answers, StatSaysInEveryFormatThatNothingWasCounted)
{
    for (const std::string format : {"", "-x,", "-j", "--csv", "--json"}) {
        for (const char* output : {" ", " -o file ", " -o - "}) {
            EXPECT_TRUE(
                has(in_folder("chainpmu stat -D 1000000 -e faults " + format + output + "true").err,
                    "nothing could be counted"))
                << format << output;
        }
    }
}

TEST_F(Answers, RecordNamesFunctionsAndKeepsTheOldPictureUntilItHasOne)
{
    folder.write("flamegraph.svg", "old");
    EXPECT_EQ(
        in_folder("chainpmu record --folded new ./missing; echo $?; ls; cat flamegraph.svg").out,
        "127\nflamegraph.svg\nold");

    // Page faults are as good as certain, and the command has both C++ names and a stripped twin.
    const outcome result = in_folder(R"(
        strip -o 'a<b' "$0"
        chainpmu record -e faults -c 1 --folded stacks sh -c 'chainpmu -h; "./a<b" -h; exit 3')");
    EXPECT_EQ(result.status, 3) << result;
    EXPECT_TRUE(
        has(folder.read("stacks"), ";main;chainpmu::cli::(anonymous namespace)::dispatch("));
    EXPECT_TRUE(has(folder.read("stacks"), ";a<b+0x"));
    EXPECT_TRUE(has(folder.read("flamegraph.svg"), "<title>a&#60;b ("));
}

TEST_F(Answers, RecordRaisesItsOwnLimitsAndNotThoseOfTheCommand)
{
    folder.write("threads.py", R"(
import os, threading
for _ in range(600):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
os.mkdir("ready")
while True: pass)");
    const outcome result = in_folder(R"(
        python3 threads.py & trap "kill $!" EXIT
        until [ -e ready ]; do sleep 0.01; done
        ulimit -S -n 256 -l 4
        chainpmu record -e cpu-clock -p $! -o picture -- sh -c 'ulimit -n; ulimit -l; sleep 0.2')");

    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(result.out.starts_with("256\n4\n")) << result;
}

TEST_F(Answers, RecordNamesOnlyRemediesThatCanBeTyped)
{
    EXPECT_TRUE(fails({"record", "-e", "cpu-clock/freq=2000000000/", "-o", "-", "true"}, 1,
                      "'sudo sysctl kernel.perf_event_max_sample_rate=2000000000'"));
}

} // namespace
} // namespace answers_test
