// SPDX-License-Identifier: MIT
// Metrics and record, on software events.
#include "assertions.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace answers_test {
namespace {

using nlohmann::json;

class Answers : public testing::Test {
protected:
    [[nodiscard]] outcome in_folder(const std::string& script) const
    {
        return run_script("cd " + folder.path() + '\n' + script);
    }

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
