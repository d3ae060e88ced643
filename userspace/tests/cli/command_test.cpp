// SPDX-License-Identifier: MIT
// The built command, with software events, which every machine has.
#include "../seccomp.hpp"
#include "assertions.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

#include <thread>

using nlohmann::json;

namespace {

std::string completions(const std::string& words)
{
    return run_script("source '" COMPLETION_SCRIPT "'; COMP_WORDS=(chainpmu " + words + R"()
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _chainpmu chainpmu; echo -n "${COMPREPLY[*]}")")
        .out;
}

TEST(Command, PrintsItsVersion)
{
    EXPECT_EQ(run_chainpmu({"--version"}).out, "chainpmu " CHAINPMU_VERSION "\n");
}

TEST(Command, EveryCommandHasExamplesAndAManPageWithItsOptions)
{
    const outcome result = run_script(R"(
        check() {
            local page=$MAN/chainpmu${1:+-$1}.1 option next
            chainpmu "$@" --help | grep -q '^Examples:' || echo "$* has no examples"
            for option in $(chainpmu --complete "$@" -- | grep '^--'); do
                [[ $option == --help ]] || sed 's/\\-/-/g' "$page" | grep -qe "$option" ||
                    echo "$page lacks $option"
            done
            for next in $(chainpmu "$@" --help | sed -n '/^S[A-Za-z]*:/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
                echo "$next" >&2
                check "$@" "$next"
            done
        }
        MAN=')" MAN_FOLDER "'; check");

    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(has(result.err, "doctor\nstat\n"));
}

TEST(Command, AWrongCommandLineGivesStatusTwo)
{
    EXPECT_EQ(run_chainpmu({}).status, 2);
    EXPECT_TRUE(fails({"st\033at"}, 2, R"(unknown command 'st\x1bat')"));
    EXPECT_TRUE(fails({"doctor", "extra"}, 2, "extra"));
    EXPECT_TRUE(fails({"doctor", "--json", "--csv"}, 2, "excludes"));
}

TEST(Command, ReportsAFullDisk)
{
    const outcome result = run_script("chainpmu --help >/dev/full");
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(has(result.err, "No space left"));
}

TEST(Command, ColoursOnlyATerminal)
{
    const auto on_terminal = [](const std::string& environment) {
        return run_script("TERM=xterm NO_COLOR= " + environment +
                          " script -qc 'chainpmu doctor' /dev/null")
            .out;
    };

    EXPECT_TRUE(has(on_terminal(""), "\033["));
    EXPECT_FALSE(has(on_terminal("NO_COLOR=1"), "\033"));
    EXPECT_FALSE(has(on_terminal("TERM=dumb"), "\033"));
    EXPECT_FALSE(has(run_script("TERM=xterm chainpmu doctor").out, "\033"));
}

TEST(Command, BashCompletesWhatIsDeclared)
{
    const scratch_folder folder;
    folder.write("a file", "");

    EXPECT_EQ(completions("do"), "doctor");
    EXPECT_EQ(completions("stat --no"), "--no-aggr --no-inherit --no-scale --no-big-num");
    EXPECT_EQ(completions("stat -e cycles,task"), "cycles,task_clock");
    EXPECT_EQ(completions("stat --output = " + folder.path("a")), folder.path("a file"));
    EXPECT_EQ(completions("stat -r 3 -- chainpm"), "chainpmu");
    EXPECT_EQ(completions("stat ls " + folder.path("a")), folder.path("a file"));
}

TEST(Doctor, ItsStatusFollowsItsFindingsAndEachFaultHasACommand)
{
    const outcome result = run_chainpmu({"doctor", "--json"});
    const json report = json::parse(result.out);

    bool healthy = true;
    for (const json& finding : report.at("findings")) {
        healthy = healthy && finding["verdict"] != "problem";
        EXPECT_TRUE(finding["verdict"] == "ok" || finding["verdict"] == "note" ||
                    finding["fix"].is_string())
            << finding;
    }
    EXPECT_GE(report["findings"].size(), 4);
    EXPECT_EQ(report["healthy"], healthy);
    EXPECT_EQ(result.status, healthy ? 0 : 1);
}

TEST(Command, NamesASeccompFilter)
{
    for (const int code : {EPERM, ENOSYS}) {
        std::thread([code] {
            filter_perf_event_open(static_cast<unsigned int>(code));
            EXPECT_TRUE(fails({"stat", "echo", "ran"}, 1, "a seccomp filter refuses"));
            EXPECT_TRUE(has(run_chainpmu({"doctor", "--csv"}).out, "problem,\"A seccomp filter"));
        }).join();
    }
}

TEST(Run, StartsNothingThatItCannotServe)
{
    EXPECT_TRUE(fails({"run"}, 2, "nothing to run"));
    if (access("/sys/bus/event_source/devices/chainpmu", F_OK) != 0) {
        EXPECT_TRUE(fails({"run", "echo", "ran"}, 1, "insmod chainpmu.ko"));
    }
}

TEST(StatArguments, AreRefusedWithTheirCause)
{
    EXPECT_TRUE(fails({"stat"}, 2, "nothing to count"));
    EXPECT_TRUE(fails({"stat", "--bogus", "true"}, 2, "--bogus"));
    EXPECT_TRUE(fails({"stat", "-r", "0", "true"}, 2, "from 1 to"));
    EXPECT_TRUE(fails({"stat", "-I", "1s", "true"}, 2, "not '1s'"));
    EXPECT_TRUE(fails({"stat", "-r", "2", "-a"}, 2, "needs a command"));
    EXPECT_TRUE(fails({"stat", "-C", "3-1", "true"}, 2, "a list such as"));
    EXPECT_TRUE(fails({"stat", "-C", "8000", "true"}, 2, "CPU 8000 is not online"));
    EXPECT_TRUE(fails({"stat", "-p", "", "true"}, 2, "process IDs"));
    EXPECT_TRUE(fails({"stat", "-p", "1", "-a"}, 2, "excludes"));
    EXPECT_TRUE(fails({"stat", "-x", "", "true"}, 2, "cannot be empty"));
    EXPECT_TRUE(fails({"stat", "-e", "cycles:uD", "true"}, 2, "the modifier 'D'"));
    EXPECT_TRUE(fails({"stat", "-e", "sched:sched_switch", "true"}, 2, "tracepoints"));
    EXPECT_TRUE(fails({"stat", "-e", "duration_time", "true"}, 2, "always have that time"));
    EXPECT_TRUE(fails({"stat", "-p", "99999999"}, 1, "No such process"));
    EXPECT_TRUE(fails({"stat", "-o", "/nowhere/x", "echo"}, 1, "cannot write to '/nowhere/x'"));
}

// These need perf_event_open(), and fail with its remedy for a user who may not call it.
class Stat : public testing::Test {
protected:
    // Runs the script in a folder of its own.
    [[nodiscard]] outcome in_folder(const std::string& script) const
    {
        return run_script("cd " + folder.path() + '\n' + script);
    }

    static json report_of(const std::string& arguments)
    {
        return json::parse(run_script("chainpmu stat --json " + arguments).err);
    }

    const scratch_folder folder;
};

TEST_F(Stat, CountsTheDefaultEventsOnStandardError)
{
    const outcome result = run_chainpmu({"stat", "cat"}, "input");

    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.out, "input");
    for (const char* part : {"task-clock", "CPUs utilized", "instructions", "time elapsed"}) {
        EXPECT_TRUE(has(result.err, part));
    }
}

TEST_F(Stat, LeavesTheCommandsArgumentsAlone)
{
    EXPECT_EQ(run_chainpmu({"stat", "printf", "%s|", "-e", "[a,b]", "--", "", "--help", "$x"}).out,
              "-e|[a,b]|--||--help|$x|");
    EXPECT_EQ(run_chainpmu({"stat", "--", "echo", "--", "++"}).out, "-- ++\n");
}

TEST_F(Stat, GivesTheCommandNoDescriptorOrBlockedSignal)
{
    const std::string look = "sh -c 'ls /proc/self/fd; grep ^Sig[BI] /proc/self/status'";
    EXPECT_EQ(in_folder("chainpmu stat -o counts " + look).out, in_folder(look).out);
}

TEST_F(Stat, PassesOnTheExitStatus)
{
    EXPECT_EQ(run_chainpmu({"stat", "sh", "-c", "exit 7"}).status, 7);
    EXPECT_EQ(run_chainpmu({"stat", "sh", "-c", "kill -KILL $$"}).status, 137);
    EXPECT_EQ(in_folder("chainpmu stat -r 2 sh -c '! mkdir once'").status, 1);
    EXPECT_EQ(run_script("trap '' CHLD; exec chainpmu stat sh -c 'exit 7'").status, 7);
    EXPECT_TRUE(fails({"stat", "--", "-missing"}, 127, "cannot run '-missing'"));
    EXPECT_TRUE(fails({"stat", "/dev/null"}, 126, "Permission denied"));
}

TEST_F(Stat, DoesNotRunTheCommandAfterAMisspeltEvent)
{
    EXPECT_TRUE(fails({"stat", "-e", "page-fautls", "echo", "ran"}, 2, "page_faults"));
}

TEST_F(Stat, ATypingMistakeIsNeverCalledUnsupported)
{
    for (const auto& [event, cause] :
         std::map<std::string, std::string>{{"chainpmu/evnt=0x11/", "the term 'evnt' is unknown"},
                                            {"chainpmu/event=0x12345/", "does not fit in 16 bits"},
                                            {"chainpmu/event=zz/", "'event=zz' needs a number"},
                                            {"software/config=1,lnog/", "unknown event"},
                                            {"task-clock/perod=5/", "the term 'perod' is unknown"},
                                            {"chianpmu/event=8/", "no PMU or event 'chianpmu'"},
                                            {"nothing_like_any_event", "unknown event"}}) {
        EXPECT_TRUE(fails({"stat", "-e", event, "echo", "ran"}, 2, cause));
    }
    EXPECT_TRUE(run_chainpmu({"stat", "-e", "page-fautls", "true"}).err.ends_with("_faults\n"));
}

TEST_F(Stat, TakesPerfsSpellings)
{
    const json events =
        report_of("-e \"mine{page-faults/name='a,b'/,software/page-faults/,software/config = 02/,"
                  "faults/period=1000,percore,metric-id=x/,softw*/r0x2/}:u,dummy\" true")["events"];

    ASSERT_EQ(events.size(), 6);
    EXPECT_EQ(events[0]["event"], "a,b");
    EXPECT_GT(events[0]["value"], 0);
    for (std::size_t index = 1; index < 5; ++index) {
        EXPECT_EQ(events[index]["value"], events[0]["value"]) << events[index];
    }
    EXPECT_EQ(events[5]["value"], 0);
}

TEST_F(Stat, PrintsPerfsJsonLines)
{
    const auto keys_of = [](const std::string& command) {
        const json line = json::parse(run_script(command + " stat -j -r 2 -e task-clock true").err);
        std::map<std::string, bool> is_text;
        for (const auto& [key, value] : line.items()) {
            // perf 6.1 has a number for the metric's value, and later ones have text.
            is_text[key] = value.is_string() || key == "metric-value";
        }
        return is_text;
    };
    EXPECT_EQ(keys_of("chainpmu"), keys_of("perf"));
}

TEST_F(Stat, CountsChildrenUnlessToldNotTo)
{
    const std::string work = "-e page-faults sh -c 'for i in $(seq 20); do env true; done'";
    const int with = report_of(work)["events"][0]["value"];
    const int without = report_of("-i " + work)["events"][0]["value"];

    EXPECT_GT(without, 0);
    EXPECT_GT(with, without + 20 * 30);
}

TEST_F(Stat, RepeatsAndGivesTheSpread)
{
    const outcome result = in_folder("chainpmu stat -r 3 --json -e page-faults echo run");
    const json report = json::parse(result.err);

    EXPECT_EQ(result.out, "run\nrun\nrun\n");
    EXPECT_EQ(report["runs"], 3);
    EXPECT_EQ(report["events"][0]["values"].size(), 3);
    EXPECT_TRUE(report["events"][0]["spread"]["percent"].is_number());
}

TEST_F(Stat, PrintsEachIntervalAsItEnds)
{
    // The command ends only once it has seen three reports.
    const outcome result = in_folder("chainpmu stat -I 10 --json -e task-clock -o counts "
                                     "sh -c 'until [ $(wc -l <counts) -ge 3 ]; do :; done'");
    std::istringstream lines(folder.read("counts"));
    std::vector<double> times;
    for (std::string line; std::getline(lines, line);) {
        times.push_back(json::parse(line)["time"]);
    }

    EXPECT_EQ(result.status, 0);
    EXPECT_GE(times.size(), 4);
    EXPECT_TRUE(std::is_sorted(times.begin(), times.end()));
}

TEST_F(Stat, CountsAProcessUntilItExits)
{
    const outcome result = in_folder(R"(
        sh -c 'until [ -s counts ]; do :; done; env true' &
        chainpmu stat -p $! -I 10 --csv -e page-faults -o counts
        awk -F, 'NR > 1 { sum += $4 } END { exit sum < 30 }' counts)");
    EXPECT_EQ(result.status, 0) << result << folder.read("counts");
}

TEST_F(Stat, CountsWholeCpusOrSaysWhoMay)
{
    const outcome result = run_script("chainpmu stat -a --json -e cpu-clock sleep 0.05");
    if (result.status != 0) {
        EXPECT_TRUE(has(result.err, "perf_event_paranoid=0"));
        return;
    }
    EXPECT_GE(json::parse(result.err)["events"][0]["value"],
              49'000'000 * sysconf(_SC_NPROCESSORS_ONLN));
}

TEST_F(Stat, PrintsOnCtrlCAndLetsTheCommandFinish)
{
    const auto interrupt = [&](const std::string& script) {
        folder.write("program", script + "\ntouch ready; while :; do sleep 0.01; done");
        return in_folder(R"(rm -f ready; { until [ -e ready ]; do sleep 0.01; done; printf '\3'; } |
            script -qec 'exec env --default-signal chainpmu stat -r 9 sh program' /dev/null)");
    };

    const outcome killed = interrupt("");
    EXPECT_EQ(killed.status, 130);
    EXPECT_TRUE(has(killed.out, "task-clock"));

    const outcome graceful = interrupt("trap 'sleep 0.05; exit 5' INT");
    EXPECT_EQ(graceful.status, 5);
    EXPECT_TRUE(has(graceful.out, "task-clock"));
}

TEST_F(Stat, PrintsWhenTerminatedAndEndsTheCommand)
{
    // cat returns only once the command has let go of the pipe.
    const outcome result = run_script(
        "set -o pipefail; chainpmu stat sh -c 'kill $PPID; sleep 9 >&-; echo survived' | cat");
    EXPECT_EQ(result.status, 143);
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(has(result.err, "task-clock"));
}

TEST_F(Stat, EndsTheCommandWhenItsReaderHasGone)
{
    // The command holds the second pipe, so this ends only when the command does.
    const outcome result = in_folder(R"(
        { chainpmu stat -I 20 -e task-clock -o - -- sh -c 'trap "echo ended >&3; exit" TERM; : >ready; for _ in $(seq 200); do sleep 0.1; done; echo survived >&3' |
            { until [ -e ready ]; do sleep 0.01; done; head -1 >/dev/null; }
          echo "${PIPESTATUS[0]}" >status; } 3>&1 | cat; cat status)");

    EXPECT_EQ(result.out, "ended\n141\n");
    EXPECT_EQ(result.err, "");
}

TEST_F(Stat, NamesTheTypeOfCoreInEveryFormat)
{
    const auto report = [](const std::string& format) {
        return run_chainpmu({"stat", "--per-core-type", "-e", "task-clock", format, "true"}).err;
    };
    const json event = json::parse(report("--json"))["events"][0];
    const std::string type = event["core_type"];

    EXPECT_EQ(event["coverage_percent"], 100);
    EXPECT_TRUE(has(report("--no-scale"), '\n' + type));
    EXPECT_TRUE(report("-x;").starts_with(type + ';'));
    EXPECT_TRUE(has(report("-j"), R"({"core_type":")" + type));
    EXPECT_TRUE(has(report("--csv"), ",note,core_type\n"));
    EXPECT_TRUE(has(report("--csv"), ',' + type + '\n'));
}

TEST_F(Stat, KeepsTheOutputFileUntilThereIsAReport)
{
    folder.write("counts", "precious\n");

    EXPECT_EQ(in_folder("chainpmu stat -o counts ./missing").status, 127);
    EXPECT_EQ(in_folder("chainpmu stat -o counts --append -x, -e task-clock cat counts").out,
              "precious\n");
    EXPECT_TRUE(folder.read("counts").starts_with("precious\n"));
    EXPECT_TRUE(has(folder.read("counts"), ",msec,task-clock"));

    EXPECT_EQ(in_folder("chainpmu stat -o counts true").status, 0);
    EXPECT_FALSE(has(folder.read("counts"), "precious"));
    EXPECT_TRUE(fails({"stat", "-o", "/dev/full", "true"}, 1, "No space left"));
}

TEST_F(Stat, DoesNotEmptyItsOwnStandardOutput)
{
    EXPECT_TRUE(run_script("echo before; chainpmu stat -o /dev/stdout echo during")
                    .out.starts_with("before\nduring\n\nCounts for"));
}

TEST_F(Stat, CsvAndSeparatedOutputSayWhyAnEventIsMissing)
{
    // CHAIN alone is refused, with the module or without.
    const std::string events = " -e task-clock,chainpmu/event=0x1e/ true";

    EXPECT_TRUE(has(run_script("chainpmu stat --csv" + events).err, "cannot count 'chainpmu/"));
    EXPECT_TRUE(has(run_script("chainpmu stat -x," + events).err, "\n# cannot count 'chainpmu/"));
}

TEST_F(Stat, EventsThatAreRefusedForOneReasonShareANote)
{
    const json report =
        report_of("-e task-clock -e chainpmu/event=0x1e/ -e chainpmu/event=0x1e,long/ true");

    ASSERT_EQ(report["notes"].size(), 1) << report;
    EXPECT_EQ(report["notes"][0], report["events"][1]["note"]);
    EXPECT_TRUE(has(report["events"][2]["note"], "cannot count 'chainpmu/event=0x1e,long/'"));
}

TEST_F(Stat, TheCommandsNameStaysText)
{
    EXPECT_TRUE(has(run_chainpmu({"stat", "true", "\033[2J"}).err, R"('true \x1b[2J')"));
    EXPECT_EQ(
        json::parse(in_folder("ln -s /bin/true \xff; chainpmu stat --json ./\xff").err)["subject"],
        "'./\ufffd'");
}

TEST_F(Stat, RaisesItsOwnLimitOnDescriptorsAsFarAsItMay)
{
    const std::string many = "; chainpmu stat -r 2 $(yes -- -etask-clock | head -n 64) ";

    EXPECT_EQ(run_script("ulimit -Sn 32" + many + "sh -c 'ulimit -n'").out, "32\n32\n");
    EXPECT_TRUE(has(run_script("ulimit -n 32" + many + "true").err, "raise 'ulimit -Hn'"));
}

} // namespace
