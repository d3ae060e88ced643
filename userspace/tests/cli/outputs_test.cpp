// SPDX-License-Identifier: MIT
// No way to write a file loses the old one.
#include "assertions.hpp"

namespace outputs_test {
namespace {

// A command line that runs the program "$@" and writes to "$out".
struct writer {
    const char* name;
    const char* line;

    friend std::ostream& operator<<(std::ostream& out, const writer& shown)
    {
        return out << shown.name;
    }
};

class Outputs : public testing::Test {
protected:
    // In it, "ordinary" runs a command without root's right to any file.
    [[nodiscard]] outcome in_folder(const std::string& script) const
    {
        return run_script("cd " + folder.path() + R"(
            ordinary() {
                if [ $UID = 0 ]; then
                    set -- setpriv --bounding-set=-dac_override,-chown,-fowner "$@"
                fi
                "$@"
            }
            sample='chainpmu record -e faults -c 1 --data /dev/null'
            )" + script);
    }

    const scratch_folder folder;
};

class EachOutput : public Outputs, public testing::WithParamInterface<writer> {
protected:
    // In it, "write FILE PROGRAM..." has the subcommand run the program and write the file.
    [[nodiscard]] std::string printed_by(const std::string& script) const
    {
        return in_folder(std::string("write() { local out=$1; shift; $as ") + GetParam().line +
                         " 2>&1 >/dev/null; }\n" + script)
            .out;
    }
};

INSTANTIATE_TEST_SUITE_P(
    , EachOutput,
    testing::Values(writer{"Stat", R"(chainpmu stat -e faults -o "$out" "$@")"},
                    writer{"Json", R"(chainpmu stat -e faults --json -o "$out" "$@")"},
                    writer{"Intervals", R"(chainpmu stat -e faults -I 60000 -o "$out" "$@")"},
                    writer{"Picture", R"($sample -o "$out" "$@")"},
                    writer{"Folded", R"($sample -o /dev/null --folded "$out" "$@")"},
                    writer{"Baseline",
                           R"(chainpmu compare -e faults -r 2 --save "$out" "${*@Q}")"}));

TEST_P(EachOutput, ReplacesAFileAndKeepsItsMode)
{
    EXPECT_EQ(printed_by(R"(seq 100000 | sed s/^/old/ >file; chmod 640 file; write file true
                            grep -c ^old file; test -s file && stat -c %a file; ls -A)"),
              "0\n640\nfile\n");
    EXPECT_EQ(printed_by("umask 027; write new true; stat -c %a new"), "640\n");
}

TEST_P(EachOutput, KeepsTheOwnerAndTheGroup)
{
    // Only root can give a file away. Anybody else checks their own.
    EXPECT_EQ(printed_by(R"(
        for as in '' ordinary; do
            echo old >file; chmod 666 file; chown 12:34 file; before=$(stat -c %u:%g file)
            write file true; grep -cx old file; [ $before = $(stat -c %u:%g file) ] && ls -A
        done)"),
              "0\nfile\n0\nfile\n");
}

TEST_P(EachOutput, ASignalLeavesTheOldFileAndNoOther)
{
    for (const std::string signal : {"HUP", "KILL"}) {
        EXPECT_EQ(printed_by("echo old >file; for out in file new; do write $out sh -c 'kill -" +
                             signal + " $PPID'; done; cat file; ls -A"),
                  "old\nfile\n");
    }
}

// A limit on the size of files stands in for a full disk. Its signal may be fatal, or ignored.
TEST_P(EachOutput, AFullDiskLeavesTheOldFileAndNoOther)
{
    // There a recording fails before anything that is made from it.
    const std::string write = R"(as='prlimit --fsize=8'; echo old >file
        for out in file new; do (write $out true) | sed "s/the recording/to '$out'/"; done
        cat file; ls -A)";

    EXPECT_EQ(printed_by("ulimit -c 0; " + write), "old\nfile\n");
    EXPECT_EQ(printed_by("trap '' XFSZ; " + write),
              "chainpmu: cannot write to 'file': File too large\n"
              "chainpmu: cannot write to 'new': File too large\nold\nfile\n");
}

TEST_P(EachOutput, RefusesAnExecutableBeforeTheRun)
{
    const std::string printed = printed_by(R"(
        cp /bin/true program; cp program library; chmod -x library; ln -s program link
        echo true >script; chmod +x script
        for out in program library link script; do write $out touch ran; done | cut -d: -f3
        cmp program /bin/true; cmp library /bin/true; cat script; ls ran)");
    const std::string refusal = " it is an executable; name another file, or remove it first\n";

    EXPECT_EQ(printed, refusal + refusal + refusal + refusal + "true\n");
}

TEST_P(EachOutput, SparesAnExecutableThatTheRunHasMade)
{
    EXPECT_TRUE(has(printed_by("write a.out sh -c 'cp /bin/true a.out'; ./a.out && echo works"),
                    "it is an executable; name another file, or remove it first\nworks\n"));
}

TEST_P(EachOutput, RefusesAnInput)
{
    const std::string refusal =
        "chainpmu: cannot write to 'data': it is also an input; name another file\n";

    EXPECT_EQ(printed_by(R"(echo old >data; write data cat ./data; write data dd if=data
                            write data cat <data; cat data)"),
              refusal + refusal + refusal + "old\n");
}

TEST_P(EachOutput, FailsBeforeTheRunWhereItCannotWrite)
{
    EXPECT_EQ(printed_by(R"(as=ordinary; mkdir -m 555 closed; echo old >file; chmod 444 file
        for out in closed/new closed file absent/new; do write $out touch ran; done | cut -d: -f3
        cat file; ls ran)"),
              " Permission denied; check the permissions\n Is a directory; name a file instead\n"
              " Permission denied; check the permissions\n"
              " No such file or directory; check the name\nold\n");
}

TEST_P(EachOutput, WritesAFileInAFolderThatIsClosed)
{
    EXPECT_EQ(printed_by(R"(mkdir closed; echo old >closed/file; chmod 555 closed
        (trap '' XFSZ; as='ordinary prlimit --fsize=8' write closed/file true) | grep -c large
        cat closed/file
        as=ordinary write closed/file true; grep -cx old closed/file; chmod 755 closed)"),
              "1\nold\n0\n");
}

TEST_P(EachOutput, FollowsALinkThatTheUserNames)
{
    EXPECT_EQ(printed_by(R"(mkdir in; echo old >file; ln -s ../file in/link; ln -s new in/dangling
        write in/link true; write in/dangling true
        grep -cx old file; test -s in/new && readlink in/link in/dangling)"),
              "0\n../file\nnew\n");
}

TEST_P(EachOutput, WritesAPipeOrAnOpenFileDirectly)
{
    EXPECT_EQ(printed_by(R"(mkfifo pipe; cat pipe >copy & write pipe true; wait
        test -p pipe -a -s copy && echo piped
        echo old >log; write /dev/fd/3 true 3>>log; head -c 4 log; test $(wc -c <log) -gt 4 && echo more)"),
              "piped\nold\nmore\n");
}

TEST_P(EachOutput, NamesNoArgument)
{
    EXPECT_EQ(printed_by("write file true secret; test -s file && grep -c secret file"), "0\n");
}

TEST_F(Outputs, OnlyTextForATerminalHasTheArguments)
{
    const std::string compare = "chainpmu compare -r 2 -e faults ";
    EXPECT_TRUE(has(in_folder(compare + "true 'true secret'").out, "new: true secret\n"));
    EXPECT_TRUE(has(in_folder(compare + "--markdown true 'true secret'").out, "new: true\n"));
    EXPECT_TRUE(has(in_folder(compare + "--json true 'true secret'").out, R"("new": "true",)"));
    EXPECT_TRUE(has(in_folder("$sample true secret").out, "'true secret'"));
    EXPECT_TRUE(has(folder.read("flamegraph.svg"), "in &#39;true&#39;<"));

    // As the first release saved it.
    EXPECT_TRUE(has(in_folder(compare + "--save base true; sed -i 's/\"true/& secret/' base; " +
                              compare + "--baseline base --markdown true")
                        .out,
                    "- old: true (from base)\n"));
}

TEST_F(Outputs, TheDefaultPictureIsSetAsideAndNeverFollowed)
{
    const outcome result = in_folder(R"(
        echo precious >target; ln -s target flamegraph.svg
        $sample true >/dev/null; cat target; readlink flamegraph.svg flamegraph.svg.old
        echo first >flamegraph.svg; chmod 600 flamegraph.svg
        $sample true | grep -c "previous flame graph is now 'flamegraph.svg.old'"
        cat flamegraph.svg.old target; stat -c %a flamegraph.svg; ls -A)");

    EXPECT_EQ(result.out, "precious\ntarget\n1\nfirst\nprecious\n600\n"
                          "flamegraph.svg\nflamegraph.svg.old\ntarget\n");
}

TEST_F(Outputs, TwoThatAreOneFileAreRefused)
{
    for (const std::string outputs : {"-o x --folded ./x", "-o x --folded link",
                                      "-o file --folded twin", "--folded ./flamegraph.svg",
                                      "--folded flamegraph.svg.old", "-o - --folded /dev/stdout"}) {
        const outcome result =
            in_folder("ln -sf x link; : >file; ln -f file twin; $sample " + outputs + " true");
        EXPECT_EQ(result.status, 2) << outputs;
        EXPECT_TRUE(has(result.err, "need a file each")) << outputs;
    }
    EXPECT_EQ(in_folder("$sample -o /dev/null --folded /dev/null true").status, 0);
}

TEST_F(Outputs, APictureOnStandardOutputHasItToItself)
{
    const outcome result = in_folder("$sample -o /dev/stdout echo noise");
    EXPECT_TRUE(result.out.starts_with("<?xml") && result.out.ends_with("</svg>\n")) << result;
}

TEST_F(Outputs, AppendingIsWholeOrNotAtAll)
{
    EXPECT_EQ(in_folder(R"(trap '' XFSZ; echo old >log
        for out in log new; do prlimit --fsize=8 chainpmu stat --append -o $out true; done 2>&1 | grep -c large
        cat log; ls -A
        for _ in 1 2 3 4; do chainpmu stat -x, -e faults --append -o shared true & done; wait
        grep -c faults shared)")
                  .out,
              "2\nold\nlog\n4\n");
}

TEST_F(Outputs, IntervalsReachWhoeverHasTheFileOpen)
{
    EXPECT_EQ(in_folder(R"(echo old >log; exec 3<log
        chainpmu stat -x, -e faults -I 10 --interval-count 3 -o log sleep 100; grep -c faults <&3)")
                  .out,
              "3\n");
}

TEST_F(Outputs, AProbeIsRefusedBeforeItStarts)
{
    const outcome result = in_folder(R"(cp /bin/true program; echo [] >table
        chainpmu events probe --save program; chainpmu events probe --tables table --save table)");
    EXPECT_TRUE(has(result.err, "'program': it is an executable"));
    EXPECT_TRUE(has(result.err, "'table': it is also an input"));
}

} // namespace
} // namespace outputs_test
