// SPDX-License-Identifier: MIT
// The threads of a command, and the options that stat has for perf's sake.
#include "assertions.hpp"

#include <nlohmann/json.hpp>

namespace stat_test {
namespace {

using nlohmann::json;

class StatAsPerf : public testing::Test {
protected:
    [[nodiscard]] outcome in_folder(const std::string& script) const
    {
        return run_script("cd " + folder.path() + '\n' + script);
    }

    const scratch_folder folder;
};

// Thread N takes a name, touches N thousand pages, and exits before the next one starts.
constexpr const char* threaded_program = R"(
import mmap, sys, threading

def touch(number: int) -> None:
    with open("/proc/thread-self/comm", "w") as name:
        name.write(f"worker{number}")
    pages = mmap.mmap(-1, 3001 * mmap.PAGESIZE, mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_NOHUGEPAGE)
    for page in range(number % 4 * 1000):
        pages[page * mmap.PAGESIZE] = 1

for number in map(int, sys.argv[1:]):
    thread = threading.Thread(target=touch, args=(number,))
    thread.start()
    thread.join()
sys.exit(7))";

TEST_F(StatAsPerf, CountsEachThreadOfACommand)
{
    folder.write("threads.py", threaded_program);
    const std::string workers =
        R"(; grep -o 'worker.*' out | awk -F, '{ sub(/-.*/, "", $1); print $1, int($2 / 1000) }')";
    const std::string stat = "chainpmu stat -x, -o out -e faults --per-thread ";

    EXPECT_EQ(in_folder(stat + "python3 threads.py 1 3 2; echo $?" + workers).out,
              "7\nworker1 1\nworker3 3\nworker2 2\n");
    EXPECT_EQ(
        in_folder(stat + "-I 5 --summary python3 threads.py 2 1; sed -i /^summary/!d out" + workers)
            .out,
        "worker2 2\nworker1 1\n");
    // A thread that has exited holds no descriptor.
    EXPECT_EQ(in_folder("ulimit -n 64; " + stat +
                        "python3 threads.py $(seq 4 4 400); grep -c ^worker out")
                  .out,
              "100\n");
}

TEST_F(StatAsPerf, FollowsACommandsProcessesAndLeavesItsSignalsAlone)
{
    const std::string stat = "chainpmu stat -x, -o out -e faults --per-thread ";
    const std::string names = "; cut -d- -f1 out | xargs";

    EXPECT_EQ(in_folder(stat + "sh -c 'cat; /bin/true; :'" + names).out, "sh cat true\n");
    EXPECT_EQ(in_folder(stat + "-i sh -c 'cat; /bin/true; :'" + names).out, "sh\n");
    EXPECT_EQ(
        in_folder(stat + R"(sh -c 'trap "echo caught" USR1; kill -USR1 $$; kill $$'; echo $?)").out,
        "caught\n143\n");
    // Only its child can make it go on.
    EXPECT_EQ(in_folder(stat + R"(sh -c 'while sleep 0.05; do : >woken; kill -CONT $$; done &
                                         kill -STOP $$; kill $!; ls woken')")
                  .out,
              "woken\n");
    EXPECT_EQ(in_folder(stat + "--timeout 10 sleep 1000").status, 0);
    EXPECT_EQ(in_folder(stat + "./missing").status, 127);
}

TEST_F(StatAsPerf, AddsEventsForEachLevelOfDetail)
{
    const auto events = [&](const std::string& detail) {
        return json::parse(
                   in_folder("chainpmu stat --json -e faults " + detail + " true").err)["events"]
            .size();
    };
    EXPECT_EQ(events("-d"), 5U);
    EXPECT_EQ(events("-dd"), 11U);
    EXPECT_EQ(events("-d -d --detailed"), 13U);
    EXPECT_EQ(events("-dddd"), 13U);
}

TEST_F(StatAsPerf, CountsNothingIfAskedTo)
{
    const outcome text = in_folder("chainpmu stat -n -r 2 true");
    EXPECT_TRUE(has(text.err, "seconds time elapsed"));
    EXPECT_FALSE(has(text.err, "Note") || has(text.err, "task-clock"));
    EXPECT_EQ(json::parse(in_folder("chainpmu stat -n --json true").err)["events"], json::array());
    EXPECT_EQ(in_folder("chainpmu stat --null --csv true 2>&1 | wc -l").out, "1\n");
}

TEST_F(StatAsPerf, PutsCommasInNumbersOrNot)
{
    const auto commas = [&](const std::string& option) {
        return in_folder("chainpmu stat " + option +
                         " -e software/config=1/ true 2>&1 | grep -c '[0-9],[0-9]'")
            .out;
    };
    EXPECT_EQ(commas("-B"), "1\n");
    EXPECT_EQ(commas("--no-big-num"), "0\n");
}

TEST_F(StatAsPerf, PrintsToADescriptor)
{
    const outcome result =
        in_folder("echo old >log; chainpmu stat --log-fd 3 -e faults true secret 3>>log");
    EXPECT_EQ(result.err, "");
    EXPECT_TRUE(folder.read("log").starts_with("old\n\nCounts for 'true':"));
    EXPECT_TRUE(fails({"stat", "--log-fd", "99", "true"}, 2, "add '99>FILE'"));
}

TEST_F(StatAsPerf, PrintsOnlyMetricsSideBySide)
{
    folder.write("mine.json", R"([{"MetricName": "two", "MetricExpr": "2 + 0 * faults"},
                                  {"MetricName": "none", "MetricExpr": "1 / (0 * faults) + 1"}])");
    const std::string stat = "chainpmu stat --metric-only -o - ";
    const std::string mine = stat + "--metrics-file mine.json -M two,none ";

    EXPECT_TRUE(
        in_folder(mine + "-x, true").out.starts_with("two,none\n2.000,\n# none: it divides"));
    EXPECT_TRUE(has(in_folder(mine + "true | tr -s ' '").out, " two none\n 2.000 <absent>\n"));
    EXPECT_EQ(json::parse(in_folder(mine + "-j true").out)["two"], "2.000");
    EXPECT_EQ(
        in_folder(stat + "-e task-clock,faults -x, -I 10 --interval-count 2 sleep 1000 | tr -d 0-9")
            .out,
        "time,CPUs utilized\n.,.\n.,.\n");
    EXPECT_TRUE(has(in_folder(stat + "-e faults true").out, "no ratio could be worked out"));
}

} // namespace
} // namespace stat_test
