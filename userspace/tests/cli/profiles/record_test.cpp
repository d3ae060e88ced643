// SPDX-License-Identifier: MIT
// "chainpmu record" on a program whose page faults are known.
#include "profiled.hpp"
#include "recorder/silence.hpp"
#include "recorder/transcriber.hpp"

#include <fmt/format.h>

namespace record_test {
namespace {

namespace recorder = chainpmu::cli::recorder;

using Record = in_scratch_folder;

TEST_F(Record, ALeafKeepsItsCallerHoweverItIsBuilt)
{
    for (const std::string flags :
         {"", "-fno-omit-frame-pointer", "-fomit-frame-pointer -static",
          "-fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables -g"}) {
        const outcome result = run("build p " + flags + "; faults -g ./p");
        EXPECT_TRUE(has(stacks(), ";main;caller_a;leaf 30\n")) << flags << result;
        EXPECT_TRUE(has(stacks(), ";main;caller_b;leaf 10\n")) << flags;
    }
}

TEST_F(Record, FollowsMoreFramesThanTheKernelDoes)
{
    EXPECT_EQ(run(R"(build p; faults ./p deep 200 >/dev/null
        grep '^p;_start;.*;leaf 20$' stacks | grep -o ';recurse' | wc -l)")
                  .out,
              "200\n");
}

TEST_F(Record, SaysHowManyStacksWereCutShortAndWhy)
{
    const std::string printed = words_from("build p -fomit-frame-pointer; faults ./p large");
    EXPECT_TRUE(has(stacks(), "p;[cut short];large_frame;caller_a;leaf 40\n"));
    EXPECT_TRUE(has(printed, "% of the stacks were cut short"));
    EXPECT_TRUE(has(printed, " go on past the part of the stack that is copied"));
    EXPECT_TRUE(has(words_from("chainpmu report"), " go on past the part of the stack"));

    ASSERT_EQ(run("build p -fno-omit-frame-pointer; faults ./p large").status, 0);
    EXPECT_TRUE(has(stacks(), ";main;large_frame;caller_a;leaf 40\n"));
}

TEST_F(Record, ShowsInlinedFunctionsAndLines)
{
    EXPECT_TRUE(has(words_from("build p -g; faults ./p inline"), "% p inner (inlined) "));
    EXPECT_TRUE(has(stacks(), ";main;outer;inner 20\n"));
    EXPECT_EQ(run(R"(faults ./p >/dev/null; rm p
        line=$(grep -n 'the line of the faults' "$inputs/subject.c" | cut -d: -f1)
        chainpmu report --by line -n 1 | grep -c " subject.c:$line in leaf$")")
                  .out,
              "1\n");
}

TEST_F(Record, NamesAssemblyGeneratedCodeAndTheVdso)
{
    ASSERT_EQ(run("build p; faults ./p assembly").status, 0);
    EXPECT_TRUE(has(stacks(), ";bare_store 20\n"));

    EXPECT_TRUE(has(words_from("faults ./p generated >out; rm $(head -n 1 out); chainpmu report"),
                    "% [anonymous] jitted <code> "));
    EXPECT_TRUE(has(words_from("faults ./p generated 0"),
                    "is in generated code: have the program name it in /tmp/perf-PID.map"));

    EXPECT_EQ(run(R"(faults ./p vdso >/dev/null
        grep -cE ';call_often;read_clock;[^ ]*clock_gettime;[^ ]*(clock_gettime|vdso[^ ]*) 2.$' stacks)")
                  .out,
              "1\n")
        << stacks();
}

TEST_F(Record, GroupsStrippedCodeByFunctionAndNamesItLater)
{
    const std::string start =
        run(R"(build p -g; mkdir -p debug/deep; objcopy --only-keep-debug p debug/deep/x
        nm p | sed -n 's/^0*\(.*\) T leaf$/\1/p' | tr -d '\n'; strip p)")
            .out;
    const std::string printed = words_from("faults ./p");
    EXPECT_TRUE(has(stacks(), ";p+0x" + start + " 30\n"));
    EXPECT_TRUE(has(printed, "The debug symbols of '" + folder.path("p") + "'"));

    // Another build's symbols are of no use.
    EXPECT_TRUE(has(
        words_from("mkdir other; build other/p -g -DLEAF=wrong; chainpmu report --symbols other"),
        "% p p+0x" + start));
    EXPECT_TRUE(
        has(words_from("rm p; chainpmu report --symbols debug --folded stacks"), "% p leaf "));
    EXPECT_TRUE(has(stacks(), ";main;caller_a;leaf 30\n"));
}

TEST_F(Record, NamesEachProgramThatHadOnePath)
{
    for (const std::string flags : {"", "-Wl,--build-id=none"}) {
        for (const std::string replace : {"cp two p", "rm p; cp two p"}) {
            const outcome result =
                run(fmt::format(R"(build one -DLEAF=first {0}; build two -DLEAF=other {0}
                cp one p; LINGER=1 faults sh -c './p leaf 5; {1}; ./p leaf 7; rm p')",
                                flags, replace));
            EXPECT_TRUE(has(stacks(), ";caller_a;first 15\n")) << flags << replace << result;
            EXPECT_TRUE(has(stacks(), ";caller_a;other 21\n")) << flags << replace;
        }
    }
}

TEST_F(Record, NamesCodeInAnotherRoot)
{
    // Outside, the same path leads to another program.
    for (const std::string flags : {"", "-Wl,--build-id=none"}) {
        const outcome result = run(fmt::format(R"(mkdir -p root$PWD
            build p -static -DLEAF=outside {0}; build root$PWD/p -static -DLEAF=inside {0}
            LINGER=1 faults unshare -r chroot root $PWD/p)",
                                               flags));
        EXPECT_TRUE(has(stacks(), ";caller_a;inside 30\n")) << flags << result;
    }
    const outcome result =
        run("LINGER=1 faults unshare -rm sh -c 'mount --bind root$PWD $PWD; exec $PWD/p'");
    EXPECT_TRUE(has(stacks(), ";caller_a;inside 30\n")) << result;
}

TEST_F(Record, AttachesToProcessesAndThreads)
{
    const std::string start = R"(build one -DLEAF=first; build two -DLEAF=other
        mkfifo started; ./one forever >started & one=$!; cat started; ./two forever >started & two=$!; cat started
        trap "kill $one $two" EXIT; rm one
        )";
    const std::string hottest =
        " sleep 0.5 >/dev/null; grep -oE 'caller_.;(first|other)' stacks | sort -u | xargs\n";
    EXPECT_EQ(run(start + "faults -p $one -p $two" + hottest + "faults -t $two" + hottest).out,
              "caller_a;first caller_a;other caller_b;first caller_b;other\ncaller_a;other\n");
}

TEST_F(Record, ADelayLeavesOutTheStartAndKeepsItsNames)
{
    const outcome result = run("build p; faults -D 300 --timeout 500 ./p forever");
    EXPECT_TRUE(has(stacks(), ";caller_a;leaf ")) << result;
    EXPECT_TRUE(has(words_from("faults -D 60000 ./p"), "it ended before the delay did"));
}

TEST_F(Record, KeepsThreadsAndProcessesApartOnRequest)
{
    EXPECT_EQ(
        run(R"(build p; faults --by thread sh -c './p threads; ./p threads; :' | grep -c '%  helper ([0-9]*)$'
        grep -c '^helper ([0-9]*);.*;caller_b;leaf 30$' stacks
        chainpmu report --by process | grep -c '%  p ([0-9]*)$'
        chainpmu report --by file | grep -c "%  $PWD/p$")")
            .out,
        "2\n2\n2\n1\n");
}

TEST_F(Record, TheRecordingIsPrivateAndHasNoArguments)
{
    EXPECT_EQ(run(R"(umask 0; echo old >named; echo precious >target; ln -s target chainpmu.data
        faults true secret >/dev/null; faults --data named true secret >/dev/null
        stat -c %a chainpmu.data named; cat target chainpmu.data named | grep -ac -e secret -e precious
        faults --data named ./missing 2>/dev/null; chainpmu report named | grep -c "of faults:u in 'true'")")
                  .out,
              "600\n600\n1\n1\n");
    EXPECT_TRUE(has(run("faults --data x -o ./x true").err, "need a file each"));
    EXPECT_TRUE(has(run("cp /bin/true x; faults --data x true").err, "it is an executable"));
    EXPECT_TRUE(has(run("chainpmu report -o named named").err, "it is also an input"));
}

TEST_F(Record, GoesOnWhereTheDefaultRecordingCannotBeKept)
{
    EXPECT_TRUE(has(words_from("mkdir chainpmu.data; faults true; echo status $?"),
                    "Note: the recording is not kept"));
}

TEST_F(Record, AFullDiskLeavesTheProgramItsRunAndTheUserATable)
{
    const std::string printed = words_from(R"(build p; echo old >data; trap '' XFSZ; ulimit -f 100
        faults --data data -o /dev/null --folded /dev/null sh -c 'for _ in 1 2 3 4; do ./p deep 200; done; sleep 0.3; echo finished'; echo $?; cat data)");
    EXPECT_TRUE(printed.starts_with("finished ")) << printed;
    EXPECT_TRUE(has(printed, " self total file function "));
    EXPECT_TRUE(printed.ends_with("cannot write the recording: File too large 1 old ")) << printed;
}

TEST_F(Record, PerfReadsTheRecording)
{
    EXPECT_EQ(run(R"(build p -g; faults ./p >/dev/null; export PERF_BUILDID_DIR=$PWD/cache
        perf report -i chainpmu.data --stdio -n --no-children -g none | awk '$NF == "leaf" { print $2 }'
        perf script -i chainpmu.data -F ip,sym | grep -A1 ' leaf$' | grep -c ' caller_a$'
        perf annotate -i chainpmu.data --stdio -s leaf | grep -c '^ *100\.00 '
        perf buildid-list -i chainpmu.data | grep -c "^$(readelf -n p | sed -n 's/.*Build ID: //p') $PWD/p")")
                  .out,
              "40\n30\n1\n1\n");
}

TEST_F(Record, AnIdleProcessIsNotToldToRunForLonger)
{
    EXPECT_TRUE(has(words_from(R"(sleep 60 >/dev/null 2>&1 & trap "kill $!" EXIT
        until grep -q '(sleep) S' /proc/$!/stat; do :; done; faults -p $! --timeout 100)"),
                    "there are no samples of 'faults:u': it was asleep"));
}

TEST(Silence, HasItsOwnCauseEachTime)
{
    const auto cause = [](double user, double kernel, std::uint64_t events, bool is_root,
                          std::uint64_t period = 0) {
        perf_event_attr attr{};
        attr.exclude_kernel = 1;
        attr.freq = period == 0 ? 1 : 0;
        attr.sample_period = period == 0 ? 1000 : period;
        return recorder::explain_silence(
            {attr, is_root, false, user + kernel, {{user, kernel}}, events});
    };
    EXPECT_TRUE(has(cause(0, 1, 0, false), "in the kernel, which this user may not sample"));
    EXPECT_TRUE(has(cause(0, 1, 0, true), "take off the ':u'"));
    EXPECT_TRUE(has(cause(0.001, 0, 5, true), "too briefly"));
    EXPECT_TRUE(has(cause(1, 0, 5, true, 6), "give a lower -c"));
    EXPECT_TRUE(has(cause(1, 0, 0, true), "never occurred"));
    EXPECT_TRUE(has(cause(1, 0, 5, true), "chainpmu doctor"));
}

TEST(CopyPolicy, StopsCopyingLaterAfterEachWrongGuess)
{
    recorder::copy_policy policy;
    const auto samples_until_it_stops = [&] {
        int samples = 0;
        for (; policy.wants_copies(); ++samples) {
            policy.add_sample(false);
        }
        return samples;
    };
    EXPECT_EQ(samples_until_it_stops(), 100);
    policy.add_code();
    EXPECT_EQ(samples_until_it_stops(), 100);
    policy.add_sample(true);
    policy.add_sample(true);
    EXPECT_EQ(samples_until_it_stops(), 800);
}

} // namespace
} // namespace record_test
