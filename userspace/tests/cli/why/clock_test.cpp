// SPDX-License-Identifier: MIT
// Where "chainpmu why" says that the elapsed time went, and --where. None of it needs a PMU.
#include "../assertions.hpp"
#include "why/time_analysis.hpp"

#include <nlohmann/json.hpp>

namespace clock_test {
namespace {

using nlohmann::json;
namespace why = chainpmu::cli::why;

struct clock_case {
    const char* title;
    why::time_spent time;
    bool counts_kernel;
    // The diagnosis and its command, or empty if the cycles must tell.
    std::string answer;
    bool is_whole_answer = !answer.empty();
};

// These are model-labelled. The times are elapsed, running, in the kernel, and waiting.
TEST(WhyClock, EachCaseGetsItsAnswer)
{
    const std::string calls = " strace -f -c -w -- x";
    for (const auto& [title, time, counts_kernel, answer, is_whole_answer] :
         std::vector<clock_case>{
             {"a sleeper", {1.009, 0.009, 0.001, 0}, true, "asleep" + calls},
             {"on a crowded CPU", {1, 0.3, 0, 0.7}, true, "no_cpu top"},
             {"some of each", {1, 0.3, 0, 0.3}, true, "off_cpu" + calls},
             {"by perf, which cannot tell", {1, 0.3}, true, "off_cpu" + calls},
             {"syncing", {1, 0.1, 0.1, 0, 0, 0.8}, true, "disk vmstat 1"},
             {"in a kernel that is not counted",
              {1, 1, 0.8, 0},
              false,
              "kernel sudo chainpmu record -e cycles -- x"},
             {"in one that is",
              {1, 1, 0.8, 0},
              true,
              "kernel chainpmu record -e cycles -- x",
              false},
             {"faulting",
              {1, 1, 0.8, 0, 0, 0, 0, 400'000},
              false,
              "page_faults chainpmu record -e page-faults -- x"},
             {"computing", {1, 0.9, 0.1, 0.05}, false, ""},
             {"too short to tell", {0.004, 0.001, 0.001, 0}, false, ""},
             {"eight threads on two CPUs", {1, 2, 0, 6}, true, ""},
             {"four threads in one short burst", {1, 0.8, 0, 0, 0.8}, true, "asleep" + calls},
             {"one of eight CPUs busy", {1, 1, 0, 0, 0, 0, 8}, true, ""},
             {"an idle machine",
              {1, 0.1, 0, 0, 0, 0, 8},
              true,
              "idle chainpmu why --timeout 5000 -p PID"}}) {
        const why::time_analysis found = why::analyse_time(time, counts_kernel, "cycles");
        EXPECT_EQ(found.advice ? std::string(why::wording_of(found.advice->cause).name) + ' ' +
                                     found.advice->command("-- x")
                               : "",
                  answer)
            << title;
        EXPECT_EQ(found.is_whole_answer, is_whole_answer) << title;
        double total = 0;
        for (const why::time_share& each : found.shares) {
            total += each.percent;
        }
        EXPECT_NEAR(total, 100, 1e-9) << title;
    }
}

// Each script starts what it watches, and leaves nothing running.
json report_of(const std::string& script)
{
    const scratch_folder folder;
    const outcome result =
        run_script("cd " + folder.path() + "; trap 'kill $(jobs -p) 2>&-' EXIT\n" + script);
    EXPECT_EQ(result.status, 0) << result;
    return json::parse(result.out);
}

TEST(WhyClock, ASleeperIsAsleepAndItsOlderChildIsLeftOut)
{
    const json report = report_of(R"(
        sh -c 'while [ -d /proc/$$ ]; do :; done & exec sleep 1000' &
        until grep -q nanosleep /proc/$!/wchan; do :; done
        chainpmu why --json --where -p $! --timeout 300)");

    EXPECT_EQ(report["diagnosis"], "asleep");
    EXPECT_GT(report["time"]["percent"]["asleep"], 90);
    EXPECT_EQ(report["time"]["context_switches"], 0);
    EXPECT_TRUE(has(report["where"]["functions"][0]["function"], "nanosleep"));
}

// Any other load only makes it wait more.
TEST(WhyClock, OneOfFourOnACpuWaitsForIt)
{
    const json report = report_of(R"(
        taskset -pc $(taskset -pc $$ | sed 's/.*[ ,-]//') $$ >/dev/null
        for _ in 1 2 3 4; do while :; do :; done & done
        chainpmu why --json -p $! --timeout 400)");

    EXPECT_EQ(report["diagnosis"], "no_cpu");
    EXPECT_LT(report["time"]["percent"]["asleep"], 10);
}

TEST(WhyClock, ItCountsTheChildrenOfACommandAndKeepsItsTimes)
{
    const json reports = report_of(R"(
        echo [; chainpmu why --json --save kept sh -c 'for _ in $(seq 40); do /bin/true; done'
        echo ,; chainpmu why --json --from kept; echo ])");

    // The shell alone has about a hundred.
    EXPECT_GT(reports[0]["time"]["page_faults"], 500);
    EXPECT_EQ(reports[0], reports[1]);
}

TEST(WhyClock, WhereRunsTheCommandAgainOnTheSameInput)
{
    const scratch_folder folder;
    folder.write("input", "line\n");
    // On a crowded machine the answer may be that it waited, which leaves nothing to sample.
    const outcome result = run_script("cd " + folder.path() + R"(
        chainpmu why --json --where sh -c 'cat >>seen; exit 3' <input)");

    const json report = json::parse(result.out);
    EXPECT_EQ(result.status, 3);
    EXPECT_EQ(folder.read("seen"), report["event"].is_null() ? "line\n" : "line\nline\n");
    EXPECT_TRUE(fails({"why", "--where", "-a"}, 2, "add --timeout"));
}

} // namespace
} // namespace clock_test
