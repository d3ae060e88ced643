// SPDX-License-Identifier: MIT
// The command compare, on software events. gate_test.cpp has its statistics.
#include "assertions.hpp"
#include "compare/place.hpp"
#include "frame/shell_words.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace compare_test {
namespace {

using nlohmann::json;

class Compare : public testing::Test {
protected:
    // $compare counts page faults, of which $worse has several times as many as "true".
    [[nodiscard]] outcome in_folder(const std::string& script) const
    {
        return run_script("cd " + folder.path() + R"(
            compare='chainpmu compare -e faults' worse='sh -c "/bin/true; /bin/true; /bin/true"'
            )" + script);
    }

    [[nodiscard]] testing::AssertionResult ends(const std::string& script, int status,
                                                const std::string& message) const
    {
        const outcome result = in_folder(script);
        return testing::AssertionResult(result.status == status && has(result.err, message))
               << result;
    }

    const scratch_folder folder;
};

TEST(ShellWords, AreSplitAndQuotedAsAShellDoes)
{
    const std::vector<std::string> words{"./a b", "", "it's", "x=\"$y\"", "\\n"};
    EXPECT_EQ(chainpmu::cli::split_command(R"( ./a\ b '' "it's"  x='"$y"' "\n")"), words);
    EXPECT_EQ(chainpmu::cli::split_command(chainpmu::cli::quote_command(words)), words);
    EXPECT_TRUE(fails({"compare", "a | b", "c"}, 2, "needs a shell"));
    EXPECT_TRUE(fails({"compare", "a 'b", "c"}, 2, "closing quote"));
}

TEST_F(Compare, InterleavesAnyNumberOfCommands)
{
    EXPECT_EQ(in_folder("$compare -w 1 -r 3 --show-output 'echo -n a' 'echo -n b'").err,
              "abbaabba");
    EXPECT_EQ(in_folder("$compare -w 0 -r 3 --show-output 'echo -n '{a,b,c}").err, "abcbcacab");

    const outcome result = in_folder(
        R"($compare -r 5 --fail-above faults=50% -n base true -n same true -n slow "$worse" |
        awk '/^(event|faults)/ { print $1, $2, $3 == "base", $NF }')");
    EXPECT_TRUE(has(result.out, "event command 1 verdict\nfaults same 0 "));
    EXPECT_TRUE(has(result.out, "\nfaults slow 0 50%\n"));
    EXPECT_EQ(result.err, "chainpmu: 'faults' of 'slow' rose by more than 50%\n");
}

TEST_F(Compare, RefusesAWrongCommandLine)
{
    EXPECT_TRUE(fails({"compare", "true"}, 2, "give two commands"));
    EXPECT_TRUE(fails({"compare", "--fail-above", "2%", "true", "true"}, 2, "instructions=2%"));
    EXPECT_TRUE(fails({"compare", "-n", "a", "true", "true"}, 2, "once for each command"));
    EXPECT_TRUE(
        fails({"compare", "-n", "a", "-n", "a", "true", "true"}, 2, "no other command has"));
    EXPECT_TRUE(fails({"compare", "A=1", "true"}, 2, "'NAME=value ./program'"));
    EXPECT_TRUE(fails({"compare", "-r", "9", "--max-runs", "8", "true", "true"}, 2, "from 9 to"));
    EXPECT_TRUE(
        fails({"compare", "--prepare=a", "--prepare=b", "x", "y", "z"}, 2, "each of the 3"));
    EXPECT_TRUE(ends("$compare --save f --fail-above faults=2% true", 2, "--precise-for"));
    EXPECT_TRUE(ends("$compare --baseline f true true", 2, "give --name for each"));
}

TEST_F(Compare, TellsSlowerFromUndecidedAndFromBroken)
{
    EXPECT_TRUE(ends(R"($compare -r 3 --fail-above faults=50% true "$worse")", 1, "rose by more"));

    // Every other run has several times the work.
    folder.write("uneven", "if [ -e flag ]; then rm flag; /bin/true; /bin/true; else : >flag; fi");
    EXPECT_TRUE(ends("$compare -r 2 --max-runs 2 --save new --fail-above faults=50% 'sh uneven'{,}",
                     3, "no baseline was saved"));
    EXPECT_EQ(folder.read("new"), "");
    EXPECT_TRUE(ends("$compare -r 2 --max-runs 4 --fail-above faults=50% 'sh uneven' 'sh uneven'",
                     3, "cannot tell whether 'faults' rose by more than 50%: after 4 runs"));
    EXPECT_TRUE(ends("$compare -r 2 --save base 'sh uneven'; $compare --baseline base --fail-above "
                     "faults=50% true",
                     3, "save it again from the old build, with --precise-for faults=50%"));
    EXPECT_TRUE(has(
        in_folder("$compare -r 2 --max-runs 8 --save base --precise-for faults=1% 'sh uneven'").out,
        "Note: after 8 runs 'faults'"));

    EXPECT_TRUE(ends("$compare true false", 4, "'false' ended with status 1"));
    EXPECT_TRUE(ends("echo 'kill -9 $$' >dies; $compare true 'sh dies'", 4, "status 137 (Killed)"));
    EXPECT_TRUE(ends("$compare true ./missing", 4, "cannot run './missing'"));
    EXPECT_TRUE(ends("$compare true 1 true 2", 4, "one pair of quotes"));
    EXPECT_TRUE(ends("$compare --baseline missing true", 4, "there is no baseline 'missing'"));
    EXPECT_TRUE(ends("$compare --baseline uneven true", 4, "uneven: "));
    EXPECT_TRUE(ends("$compare --prepare false true true", 4, "--prepare 'false' ended"));
    EXPECT_TRUE(ends("$compare --input missing true true", 4, "cannot read the input 'missing'"));
    EXPECT_TRUE(ends("$compare -r 2 true true >/dev/full", 4, "cannot write"));
    EXPECT_EQ(in_folder(R"(echo 'kill $PPID; exec sleep 9' >stop; $compare true 'sh stop')").status,
              143);
}

TEST_F(Compare, TakesAnExpectedStatusForEachCommand)
{
    EXPECT_EQ(in_folder("$compare -r 2 --expect-status 1 false false").status, 0);
    EXPECT_EQ(in_folder("$compare -r 2 --expect-status 0 --expect-status 1 true false").status, 0);
    EXPECT_TRUE(ends("$compare --expect-status 1 false true", 4, "status 0 and not 1"));
}

TEST_F(Compare, PreparesEachRunAndDoesNotCountThat)
{
    EXPECT_EQ(
        in_folder("$compare -r 2 -w 0 --show-output --prepare 'echo -n 1' --prepare 'echo -n 2' "
                  "'echo -n a' 'echo -n b'")
            .err,
        "1a2b2b1a");
    EXPECT_EQ(
        in_folder(
            R"($compare -r 5 --fail-above faults=50% --prepare : --prepare "$worse" true true)")
            .status,
        0);
}

TEST_F(Compare, GivesEachRunAllOfItsInput)
{
    folder.write("data", "ab");
    const std::string cat = " -r 2 -w 0 --show-output cat cat";
    for (const char* given : {"$compare --input data", "$compare <data", "$compare --input - <data",
                              "cat data | $compare --input -", "$compare --input <(cat data)",
                              "$compare --prepare 'cp data made' --input made"}) {
        EXPECT_EQ(in_folder(given + cat).err, "abababab") << given;
    }
    EXPECT_EQ(in_folder("{ read -n 1; $compare" + cat + "; cat >&2; } <data").err, "bbbbb");
    EXPECT_TRUE(has(in_folder("mkfifo pipe; exec 3<>pipe; echo >&3; $compare <&3" + cat).out,
                    "'--input -'"));
    EXPECT_TRUE(ends("$compare --input data --save data cat", 2, "also an input"));
}

TEST_F(Compare, SetsVariablesAndVariesTheSizeOfTheEnvironment)
{
    EXPECT_EQ(
        in_folder(R"(A=0 $compare -r 2 -w 0 --show-output 'A="1 2" B= printenv A' 'printenv A')")
            .err,
        "1 2\n0\n0\n1 2\n");
    // Each size goes to both commands.
    EXPECT_EQ(
        in_folder(
            R"($compare -r 9 -w 0 --show-output 'printenv CHAINPMU_PADDING'{,} 2>&1 >/dev/null |
        awk '{ seen[int(length($0) / 512)]++ } END { for (part in seen) if (seen[part] % 2 == 0) parts++; print parts }')")
            .out,
        "8\n");
}

TEST_F(Compare, HoldsPeakMemoryToALimit)
{
    const outcome result = in_folder("$compare -r 3 --json --fail-above peak-memory=10% "
                                     "'dd if=/dev/zero count=1 status=none bs='{16M,24M}");
    const json memory = json::parse(result.out)["events"][2];
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(memory["unit"], "bytes");
    EXPECT_NEAR(memory["difference"]["value"], 8 << 20, 1 << 20);
    EXPECT_TRUE(has(result.out, "record -e page-faults"));

    // Its peak is hidden by that of the copy of chainpmu which it replaced.
    EXPECT_TRUE(has(in_folder("$compare -r 5 true true | tr -s ' '").out, " MiB not compared\n"));
}

TEST_F(Compare, WritesMarkdownAndJsonOfOneRunWithoutSecrets)
{
    const outcome result =
        in_folder(R"(ln -s /bin/sh '<b>|*'; echo '/bin/true; /bin/true; /bin/true' >secret
        $compare -r 3 --fail-above faults=50% --prepare ': secret' --input secret --export-json j --export-markdown m \
            'A=secret true' '"./<b>|*" secret')");
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_TRUE(has(result.out, "old: A=secret true\n"));
    EXPECT_EQ((folder.read("j") + folder.read("m")).find("secret"), std::string::npos);

    const json report = json::parse(folder.read("j"));
    EXPECT_EQ(report["limits"], "exceeded");
    EXPECT_EQ(report["confidence_percent"], 95);
    EXPECT_TRUE(has(folder.read("m"), R"(- new: './\<b\>\|\*')"));
    EXPECT_TRUE(
        has(folder.read("m"),
            fmt::format("| {:+.2f}% |", report["events"][0]["percent"]["value"].get<double>())));

    EXPECT_TRUE(
        ends("$compare --export-json x --export-markdown ./x true true", 2, "name one file"));
    EXPECT_TRUE(ends("$compare --export-json - true true", 2, "standard output"));
    EXPECT_TRUE(ends("$compare -r 2 --save b true; $compare --baseline b --export-json b true", 2,
                     "also an input"));
}

TEST_F(Compare, PrintsTheCommandsThatFindTheFunction)
{
    const std::string gate = "$compare -r 3 --fail-above faults=50% ";
    folder.write("my data", "");
    EXPECT_TRUE(has(
        in_folder(
            gate +
            R"(--input 'my data' --prepare 'rm -f *.x' "A='it is' true" $'sh -c "/bin/true\n/bin/true; /bin/true"')")
            .out,
        R"(
To see in which function 'faults' rose:
  $ sh -c 'rm -f *.x'
  $ chainpmu record -e faults --data old.data -- env 'A=it is' true < 'my data'
  $ sh -c 'rm -f *.x'
  $ chainpmu record -e faults --data new.data -- sh -c $'/bin/true\x0a/bin/true; /bin/true' < 'my data'
  $ chainpmu report --diff old.data new.data
)"));
    EXPECT_TRUE(has(
        in_folder("$compare -r 3 --save base true; " + gate + R"(--baseline base "$worse")").out,
        "--data old.data -- true -c '/bin/true; /bin/true; /bin/true'\n"));
    EXPECT_FALSE(has(in_folder(gate + R"("$worse" true)").out, "chainpmu record"));
}

TEST_F(Compare, ThosePrintedCommandsNameTheFunction)
{
    // Each function takes a fault for each of its pages. The second is told how many by its input,
    // its argument and a variable.
    folder.write("program.c", R"(
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/mman.h>
        #define TOUCH(pages) for (int left = pages; left > 0; left--) \
            *(char *)mmap(0, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1
        void unchanged(void) { TOUCH(2000); }
        void regressed(int pages) { TOUCH(pages); }
        int main(int argc, char **argv) {
            unchanged();
            regressed(getchar() * atoi(argv[1]) * atoi(getenv("FACTOR")));
        })");
    folder.write("my input", "d");
    const outcome result = in_folder(R"(cc program.c -o "it's here"
        $compare -r 3 --fail-above faults=10% --input 'my input' \
            "FACTOR=1 \"./it's here\" 1" "FACTOR=3 \"./it's here\" '5 times'" | sed -n 's/^  \$ //p' >typed
        { head -n 2 typed | sh -e >/dev/null && tail -n 1 typed | sh; } | grep -Eo -m 1 'regressed|unchanged')");
    EXPECT_EQ(result.out, "regressed\n") << result;
}

TEST_F(Compare, ShowsItsProgressOnlyOnATerminal)
{
    const std::string compare = "chainpmu compare -e faults -w 1 -r 3 true true";

    EXPECT_TRUE(has(in_folder("TERM=xterm script -qc '" + compare + "' /dev/null").out,
                    "[####################....................] 4 of 8 runs"));
    EXPECT_EQ(in_folder(compare).err, "");
}

TEST_F(Compare, HoldsACommandToABaseline)
{
    const outcome saving = in_folder("$compare -r 5 --save base true");
    EXPECT_TRUE(saving.status == 0 && saving.out.starts_with("command: true\n5 runs")) << saving;
    const std::string saved = folder.read("base");
    EXPECT_TRUE(has(saved, "\"Format\": \"chainpmu-baseline\",\n  \"Version\": 2"));

    const std::string against = "chainpmu compare -r 5 --baseline base --json --fail-above ";
    EXPECT_EQ(in_folder(against + "faults=50% true").status, 0);
    const outcome worse = in_folder(against + R"(faults=50% --save base "$worse")");
    EXPECT_EQ(worse.status, 1);
    EXPECT_EQ(json::parse(worse.out)["events"][0]["verdict"], "more");
    EXPECT_EQ(folder.read("base"), saved);

    EXPECT_TRUE(ends(against + "task-clock=50% true", 4, "cannot be checked"));
}

TEST_F(Compare, KeepsSeveralBenchmarksInABaseline)
{
    ASSERT_EQ(in_folder(R"($compare -r 5 --save base -n small true -n large true &&
                           $compare -r 5 --save base -n large "$worse" -n other true)")
                  .status,
              0);

    const std::string gate = "chainpmu compare -r 5 --baseline base --fail-above faults=50% ";
    EXPECT_EQ(in_folder(gate + R"(-n large "$worse" -n small true -n other true)").status, 0);
    EXPECT_TRUE(
        ends(gate + R"(-n large "$worse" -n small "$worse")", 1, "'faults' of 'small' rose"));
    EXPECT_TRUE(ends(gate + "true", 2, "give --name one of 'small', 'large', 'other'"));
    EXPECT_TRUE(ends(gate + "-n typo true", 4, "has no benchmark 'typo'"));

    EXPECT_TRUE(ends("echo '<<<<<<<' >>base; $compare --save base -n small true", 4,
                     "cannot add to 'base'"));
    EXPECT_TRUE(ends("$compare --save base true", 4, "cannot add to 'base'"));
    EXPECT_TRUE(has(folder.read("base"), "\"other\""));
}

TEST_F(Compare, SaysWhenTheKernelOrTheGovernorHasChanged)
{
    const std::string against = "; chainpmu compare -r 2 --json --baseline base true";
    EXPECT_FALSE(
        has(in_folder("$compare -r 2 --save base true" + against).out, "when the baseline"));

    const outcome changed = in_folder(
        R"(sed -Ei 's/("Kernel": ).*/\1"4.4",/; s/("Governor": ).*/\1"mine",/' base)" + against);
    EXPECT_TRUE(has(changed.out, "the kernel was '4.4' when the baseline was saved, and is '" +
                                     chainpmu::trim(in_folder("uname -r").out)));
    EXPECT_TRUE(has(changed.out, "the frequency governor was 'mine'"));

    folder.write("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "schedutil\n");
    folder.write("sys/devices/system/cpu/cpu2/cpufreq/scaling_governor", "schedutil\n");
    EXPECT_EQ(chainpmu::cli::compare::governor_of({0, 2}, folder.path()), "schedutil");
    EXPECT_EQ(chainpmu::cli::compare::governor_of({1}, folder.path()), "none");
}

// As the first release wrote it, but for the type of core.
constexpr std::string_view first_baseline = R"({
  "Format": "chainpmu-baseline",
  "Version": 1,
  "Command": "true secret",
  "Cpu": "",
  "Events": [
    {
      "EventName": "faults:u",
      "Event": "faults:u",
      "Unit": "",
      "Runs": 10,
      "Mean": 5.5,
      "Deviation": 0.5270462766947299
    },
    {
      "EventName": "elapsed",
      "Event": "",
      "Unit": "ns",
      "Runs": 10,
      "Mean": 612345.7,
      "Deviation": 20731.25
    }
  ]
})";

TEST_F(Compare, OpensABaselineOfTheFirstRelease)
{
    const std::string from_windows =
        "\xef\xbb\xbf" + chainpmu::join(chainpmu::split(first_baseline, '\n'), "\r\n");
    for (const std::string& text : {std::string(first_baseline), from_windows}) {
        folder.write("base", text);
        const outcome result =
            in_folder("chainpmu compare -r 5 --json --baseline base --fail-above faults=2% true");
        ASSERT_EQ(result.status, 1) << result;
        const json report = json::parse(result.out);
        EXPECT_EQ(report["old"], "true (from base)");
        EXPECT_EQ(report["events"][0]["old"]["trimmed_mean"], 5.5);
        EXPECT_EQ(report["events"][1]["old"]["deviation"], 20731.25);
        EXPECT_FALSE(has(result.out, "save it again"));
    }

    // It lives on beside a new benchmark.
    const outcome kept = in_folder("$compare -r 2 --save base -n more true >/dev/null; chainpmu "
                                   "compare -r 2 --json --baseline base true");
    EXPECT_EQ(json::parse(kept.out)["events"][0]["old"]["trimmed_mean"], 5.5);
    EXPECT_FALSE(has(folder.read("base"), "secret"));
}

TEST_F(Compare, ALimitFollowsItsEventUnderAnyLabel)
{
    for (const auto& [event, limit] : std::vector<std::pair<std::string, std::string>>{
             {"software/config=2/u", "software/config=2/"},
             {"faults/name=mine/", "page-faults"},
             {"faults/name=mine/u", "mine"},
             {"task-clock", "faults/name=mine/"}}) {
        const auto compare = [&, event = event, limit = limit](const char* arguments) {
            return in_folder(
                fmt::format("event={} limit='--fail-above {}=50%'; chainpmu compare -r 3 {}", event,
                            limit, arguments));
        };
        ASSERT_EQ(compare("-e $event,faults --save base true").status, 0);

        for (const char* arguments :
             {R"($limit -e $event true "$worse")", R"($limit --baseline base "$worse")"}) {
            const outcome result = compare(arguments);
            EXPECT_EQ(result.status, 1) << limit << arguments;
            EXPECT_TRUE(has(result.err, "rose by more than 50%")) << limit << arguments;
        }
        EXPECT_EQ(compare("$limit --baseline base true").status, 0) << limit;
    }
}

TEST_F(Compare, SaysInEveryFormatThatItLeftOutTheKernel)
{
    const std::string compare =
        "chainpmu compare -r 2 -e task-clock:u,faults/name=mine/u true true ";
    for (const char* format : {"", "--markdown", "--json"}) {
        EXPECT_TRUE(has(in_folder(compare + format).out, "the kernel's part of 'mine' was not"));
    }
    const json events = json::parse(in_folder(compare + "--json").out)["events"];
    EXPECT_EQ(events[0]["user_mode_only"], false);
    EXPECT_EQ(events[1]["user_mode_only"], true);
}

} // namespace
} // namespace compare_test
