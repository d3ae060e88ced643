// SPDX-License-Identifier: MIT
// "chainpmu report", on our recordings, on perf's and on damaged ones; and the picture.
#include "perf_data/writer.hpp"
#include "profiled.hpp"
#include "profiles/builder.hpp"
#include "profiles/flame_graph.hpp"
#include "profiles/tables.hpp"
#include "support/output_file.hpp"

#include <random>

namespace report_test {
namespace {

using namespace chainpmu::cli;
using profiles::grouping;
using Report = in_scratch_folder;

profiles::profile profile_of(const chainpmu::descriptor& file, const profiles::request& wanted = {})
{
    perf_data::reader recording(file.number(), "file");
    return build_profile(recording, wanted);
}

chainpmu::descriptor file_with(std::string_view content)
{
    chainpmu::descriptor file = chainpmu::open_temporary_file();
    EXPECT_EQ(write(file.number(), content.data(), content.size()), std::ssize(content));
    return file;
}

// A recording of the kernel, in which the function at address 2 * N + 1 has the Nth name.
class made_up_recording {
public:
    explicit made_up_recording(const std::vector<std::string>& names)
    {
        about.ours->texts = names;
        perf_data::saved_file& kernel = about.ours->files[{"[kernel]"}];
        kernel.detail = 3;
        for (std::uint32_t index = 0; index < names.size(); ++index) {
            kernel.places[2UL * index + 1] =
                kernel.places[2UL * index] = {true, 0, 0, {{index, index}}};
        }
    }

    // Innermost first.
    void add(const std::vector<std::uint64_t>& functions, std::uint64_t period, int cpu = 0)
    {
        std::vector<std::uint64_t> chain{PERF_CONTEXT_KERNEL};
        for (const std::uint64_t each : functions) {
            chain.push_back(2 * each + 1);
        }
        output_.add({.task = {1, 1},
                     .ip = chain[1],
                     .period = period,
                     .cpu = cpu,
                     .mode = PERF_RECORD_MISC_KERNEL,
                     .chain = chain});
    }

    profiles::profile profile(const profiles::request& wanted = {})
    {
        output_.finish(about);
        return profile_of(file_, wanted);
    }

    perf_data::description about{.events = {{perf_data::as_written({}), "cycles"}},
                                 .ours = perf_data::supplement{}};

private:
    chainpmu::descriptor file_ = chainpmu::open_temporary_file();
    perf_data::writer output_{file_.number(), about.events.front().attr};
};

TEST_F(Report, GivesWhatRecordGaveWithoutTheProgram)
{
    const outcome result = run(R"(build p -g; faults --json -o first.svg ./p >first; rm p
        chainpmu report -n 99 --json -o second.svg --folded again >second
        cmp first.svg second.svg && cmp stacks again && sed s/second.svg/first.svg/ second | cmp first)");
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(has(folder.read("second"), R"("self": 40,)"));
}

TEST_F(Report, WeighsSamplesByPeriodAndCountsARecursionOnce)
{
    made_up_recording recording({"main", "often", "heavy"});
    for (int sample = 0; sample < 3; ++sample) {
        recording.add({1, 1, 1, 0}, 1);
    }
    recording.add({2, 0}, 9, 1);
    recording.about.ours->core_types = {{0, "little"}, {1, "big"}};

    EXPECT_EQ(table_of(recording.profile(), {9, false, stdout}),
              "   self  total  file      function\n"
              "    75%    75%  [kernel]  heavy\n"
              "    25%    25%  [kernel]  often\n");
    EXPECT_EQ(table_of(recording.profile({grouping::core_type}), {9, false, stdout}),
              "  share  core-type\n    75%  big\n    25%  little\n");
}

TEST_F(Report, GivesOnlyTheDecimalsThatTheSamplesCanTell)
{
    EXPECT_EQ(profiles::share_text(1, 6, 6), "17%");
    EXPECT_EQ(profiles::share_text(1, 6, 6000), "16.7%");
    EXPECT_EQ(profiles::share_text(1, 6, 60'000), "16.67%");
    EXPECT_EQ(profiles::share_text(1, 600, 600), "<1%");
}

TEST_F(Report, StacksThatAllDifferTakeBoundedMemoryAndLoseNoEvent)
{
    made_up_recording recording({"a", "b", "c", "d"});
    std::mt19937 random(1);
    for (int sample = 0; sample < 3000; ++sample) {
        std::vector<std::uint64_t> stack(100);
        std::generate(stack.begin(), stack.end(), [&] { return random() % 4; });
        recording.add(stack, 1);
    }
    std::ptrdiff_t frames = 0;
    const profiles::profile found = recording.profile({.folded = [&](std::string_view lines) {
        frames += std::count(lines.begin(), lines.end(), ';');
    }});

    EXPECT_LE(found.tree.nodes().size(), 250'000U);
    EXPECT_EQ(found.tree.totals().front(), 3000U);
    EXPECT_EQ(frames, 300'000);
}

TEST_F(Report, ADifferenceIsInEventsAndMatchesProgramsOfOtherNames)
{
    const std::string printed = words_from(R"(build old; build new
        chainpmu record -e faults:u -c 1 --data old.data -- ./old leaf 5 >/dev/null
        chainpmu record -e faults:u -c 1 --data new.data -- ./new leaf 15 >/dev/null
        chainpmu report --diff old.data new.data -n 1)");
    EXPECT_TRUE(has(printed, " function +30 25 55 "));
    EXPECT_TRUE(has(folder.read("flamegraph.svg"), "<title>leaf (15 to 45 faults:u, +30)"));
    EXPECT_TRUE(has(words_from("chainpmu report --diff new.data old.data --json -n 1"),
                    R"("change": -30, "within_noise": false)"));
    EXPECT_TRUE(has(words_from("chainpmu record -e minor-faults -c 1 true; chainpmu report --diff "
                               "old.data chainpmu.data"),
                    "record both with the same -e"));
}

TEST_F(Report, ADifferenceShowsWhatHasGoneAndColoursByChange)
{
    const std::vector<std::string> names{"gone", "same", "added"};
    made_up_recording before(names);
    made_up_recording after(names);
    before.add({0}, 10);
    before.add({1}, 10);
    after.add({1}, 10);
    after.add({2}, 20);
    const profiles::profile old_profile = before.profile();
    const profiles::profile new_profile = after.profile();
    const std::string svg = flame_graph(profiles::difference(old_profile, new_profile), "");

    const auto box_of = [&](const std::string& name) {
        return svg.substr(svg.find("<title>" + name), 140);
    };
    EXPECT_TRUE(has(box_of("gone"), R"svg(width="294.00" height="17" fill="rgb(85,160,253)")svg"));
    EXPECT_TRUE(has(box_of("same"), R"svg(width="294.00" height="17" fill="rgb(235,235,235)")svg"));
    EXPECT_TRUE(has(box_of("added"), R"svg(width="589.00" height="17" fill="rgb(253,85,85)")svg"));
}

TEST_F(Report, NamesStayTextInThePictureAndInFoldedStacks)
{
    made_up_recording recording({"]]></text><script>\"&;\n\xff\xef\xbf\xbf"});
    recording.add({0}, 3);
    std::string folded;
    const profiles::profile found =
        recording.profile({.folded = [&](std::string_view lines) { folded = lines; }});
    folder.write("picture.svg", flame_graph(found, "<i>"));

    EXPECT_TRUE(has(folded, R"(;]]></text><script>"&\x3b\x0a\xff)"));
    EXPECT_EQ(run(R"sh(python3 -c 'import xml.dom.minidom as x; d = x.parse("picture.svg")
print(len(d.getElementsByTagName("script")), ascii(d.getElementsByTagName("title")[1].firstChild.data))')sh")
                  .out,
              R"(1 ']]></text><script>"&;\\x0a\\xff\ufffd (100%, 3 cycles) [kernel]')"
              "\n");
}

TEST_F(Report, AFullDiskLeavesTheOldPicture)
{
    EXPECT_TRUE(words_from("faults -o new true; echo old >file; trap '' XFSZ; prlimit --fsize=8 "
                           "chainpmu report -o file; cat file")
                    .ends_with("cannot write to 'file': File too large old "));
}

TEST_F(Report, ReadsWhatPerfRecorded)
{
    const std::string record =
        "build p -O0; perf record -q -N --no-bpf-event -c 1 -m 1M -o perf.data ";
    for (const std::string how :
         {"-e faults:u --call-graph dwarf,4096", "-e faults:u,minor-faults:u -g"}) {
        const outcome result =
            run(record + how + " ./p; chainpmu report perf.data --folded stacks");
        EXPECT_TRUE(has(stacks(), ";main;caller_a;leaf 30\n")) << how << result;
    }
    EXPECT_TRUE(has(words_from("chainpmu report perf.data"),
                    "also has 'minor-faults:u': choose one with -e"));
    EXPECT_TRUE(has(words_from("chainpmu report perf.data -e minor-faults:u"),
                    "samples of minor-faults:u"));

    const std::string rebuilt =
        words_from("mkdir kept; mv p kept; build p -O1 -DLEAF=wrong; chainpmu report perf.data");
    EXPECT_TRUE(has(rebuilt, "% p [p] "));
    EXPECT_TRUE(has(rebuilt, "is another build by now"));
    EXPECT_TRUE(has(words_from("chainpmu report perf.data --symbols kept"), "% p leaf "));
}

TEST_F(Report, SaysWhatIsWrongWithAFile)
{
    EXPECT_TRUE(has(words_from("chainpmu report"), "run 'chainpmu record' first"));
    EXPECT_TRUE(has(words_from(": >empty; chainpmu report empty"), "empty: it is empty"));
    EXPECT_TRUE(has(words_from("chainpmu report /bin/true"), "it is no recording"));
    EXPECT_TRUE(has(words_from("chainpmu report ."), "it is a folder"));
    EXPECT_TRUE(has(words_from("mkfifo pipe; chainpmu report pipe"), "it is a pipe"));
    EXPECT_TRUE(
        has(words_from(R"(printf 'PERFILE2\20\0\0\0\0\0\0\0' >piped; chainpmu report piped)"),
            "perf inject"));
    EXPECT_TRUE(fails({"report", "--diff", "one"}, 2, "two recordings"));
    EXPECT_TRUE(fails({"report", "--by", "colour", "one"}, 2, "function, line, thread"));
}

TEST_F(Report, ACutFileGivesWhatIsWholeAndAMessage)
{
    ASSERT_EQ(run("build p -static; faults ./p").status, 0);
    const std::string whole = folder.read("chainpmu.data");
    const std::uint64_t all = profile_of(file_with(whole)).samples;

    std::uint64_t samples = 0;
    for (std::size_t size = 240; size < whole.size(); size += whole.size() / 40) {
        const profiles::profile found = profile_of(file_with(whole.substr(0, size)));
        EXPECT_TRUE(has(found.notes.at(0), "is cut off")) << size;
        EXPECT_GE(found.samples, std::exchange(samples, found.samples)) << size;
    }
    EXPECT_EQ(samples, all);

    const std::string printed =
        words_from("head -c -100 chainpmu.data >cut; chainpmu report cut; echo $?");
    EXPECT_TRUE(has(printed, "% p leaf "));
    EXPECT_TRUE(printed.ends_with(" 1 ")) << printed;
}

// "make test-profiles" sets MUTATIONS far higher, under the sanitizers.
TEST_F(Report, NoMutationOfARecordingDoesWorseThanAnError)
{
    ASSERT_EQ(run(R"(build p -static -s; faults --data ours ./p
        perf record -q -N --no-bpf-event -c 1 -e '{faults,minor-faults}:uS' --call-graph dwarf,64 -o perfs ./p)")
                  .status,
              0);
    const std::array originals{folder.read("ours"), folder.read("perfs")};
    const char* wanted = std::getenv("MUTATIONS");
    const int mutations = wanted != nullptr ? std::stoi(wanted) : 200;

    std::mt19937_64 random(1);
    int with_samples = 0;
    for (int round = 0; round < mutations; ++round) {
        std::string content = originals.at(random() % 2);
        for (auto changes = 1 + random() % 8; changes > 0; --changes) {
            const std::size_t place = random() % (random() % 4 == 0 ? 500 : content.size() - 8);
            const std::array<std::uint64_t, 4> values{0, UINT64_MAX, random(), random() % 300};
            std::memcpy(&content[place / 2 * 2], &values.at(random() % 4),
                        std::size_t{1} << random() % 4);
        }
        try {
            const profiles::profile found =
                profile_of(file_with(content),
                           {static_cast<grouping>(random() % 6), "", "", [](std::string_view) {}});
            if (found.weight > 0) {
                const profiles::difference unchanged(found, found);
                with_samples += flame_graph(found, "").ends_with("</svg>\n") &&
                                        flame_graph(unchanged, "").ends_with("</svg>\n") &&
                                        !table_of(found, {9, true, stdout}).empty() &&
                                        !json_of(unchanged, 9, found.notes, {}).empty()
                                    ? 1
                                    : 0;
            }
        } catch (const chainpmu::error& refusal) {
            EXPECT_TRUE(has(refusal.what(), "file: "));
        }
    }
    EXPECT_GT(with_samples, mutations / 2);
}

} // namespace
} // namespace report_test
