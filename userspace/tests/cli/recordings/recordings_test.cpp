// SPDX-License-Identifier: MIT
#include "perf_data.hpp"
#include "perf_text/recording.hpp"
#include "perf_text/script_text.hpp"
#include "run_command.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

using namespace chainpmu;
using nlohmann::json;
using words = std::vector<std::string>;

namespace {

testing::AssertionResult says(const std::string& text, const words& phrases)
{
    for (const std::string& phrase : phrases) {
        if (text.find(phrase) == std::string::npos) {
            return testing::AssertionFailure() << "no '" << phrase << "' in:\n" << text;
        }
    }
    return testing::AssertionSuccess() << text;
}

testing::AssertionResult fails(const outcome& result, const words& phrases, int status = 1)
{
    if (result.status != status || !result.out.empty()) {
        return testing::AssertionFailure() << result;
    }
    return says(result.err, phrases);
}

json json_of(words arguments, const std::string& input = "")
{
    arguments.insert(arguments.begin() + (arguments[0] == "explain" ? 2 : 1), "--json");
    const outcome result = run_chainpmu(arguments, input);
    EXPECT_EQ(result.status, 0) << result;
    return json::parse(result.out);
}

std::map<std::string, int> counts_in(const json& list)
{
    std::map<std::string, int> counts;
    for (const json& group : list) {
        counts[group["name"]] = group["accesses"];
    }
    return counts;
}

using counts = std::map<std::string, int>;

TEST(Explain, ABranchFilterFromWordsOrANumber)
{
    const json said = json_of({"explain", "branch-filter", "u,any_call,in_tx,save_type"});
    EXPECT_EQ(said["value"], "0x10111");
    EXPECT_EQ(said["kinds"], json{"any call"});
    EXPECT_EQ(said["privileges"], json{"user"});
    EXPECT_EQ(said["transaction"], "inside only");
    EXPECT_EQ(said["effects"]["intel_lbr"]["outcome"], "records");
    EXPECT_EQ(said["effects"]["arm_brbe"]["outcome"], "refused");
    EXPECT_EQ(json_of({"explain", "branch-filter", "0x10111"}), said);
    EXPECT_EQ(json_of({"explain", "branch-filter", "65809"}), said);
}

TEST(Explain, TrapsGetWarningsAndSlipsErrors)
{
    const auto explain = [](const char* value) {
        return run_chainpmu({"explain", "branch-filter", value});
    };
    EXPECT_TRUE(says(explain("0").out, {"EINVAL", "warning: Zero does not mean everything"}));
    EXPECT_TRUE(says(explain("0x308").out, {"either state", "same as neither"}));
    EXPECT_FALSE(says(explain("any").out, {"warning"}));
    EXPECT_FALSE(says(explain("any").out, {"transaction"}));
    EXPECT_TRUE(fails(explain("any,calls"), {"'calls'", "any_call"}, 2));
    EXPECT_TRUE(fails(explain("0x10000000000000000"), {"64 bits"}, 2));
    EXPECT_TRUE(fails(run_chainpmu({"explain", "data-src", "0xg"}), {"'0xg'"}, 2));
}

TEST(Explain, ADataSourceSaysOnlyWhatIsSet)
{
    const std::string remote = run_chainpmu({"explain", "data-src", "0x2000000000"}).out;
    const std::string forwarded = run_chainpmu({"explain", "data-src", "0x4000000000"}).out;
    EXPECT_TRUE(says(remote, {"remote", "warning"}) && !says(remote, {"forward"})) << remote;
    EXPECT_TRUE(says(forwarded, {"forwarded"}) && !says(forwarded, {"remote"})) << forwarded;

    const json as_perf_prints_it = json_of({"explain", "data-src", "11868100242"});
    EXPECT_EQ(as_perf_prints_it["level"], "fill buffer");
    EXPECT_TRUE(says(as_perf_prints_it["warnings"].at(0), {"hexadecimal"}));
    EXPECT_FALSE(as_perf_prints_it.contains("lock"));
}

TEST(BranchText, EachLayoutGivesTheSameEntry)
{
    const branch_entry expected{.from = 0x4011a0,
                                .to = 0xffff800008001000,
                                .mispredicted = true,
                                .in_transaction = true,
                                .cycles = 12,
                                .type = branch_type::indirect_call};
    for (const char* line :
         {" 0x4011a0/0xffff800008001000/M/X/-/12/IND_CALL ",
          " 0x4011a0/0xffff800008001000/M/X/-/12/IND_CALL/- ",
          "0x4011A0/0xFFFF800008001000/M/X/-/12/IND_CALL/-/LATER\t",
          " 0x4011a0(/a b)/0xffff800008001000([kernel.kallsyms])/M/X/-/12/IND_CALL ",
          " 0x4011a0 (/0x/a (deleted))/0xffff800008001000 (/b)/M/X/-/12/IND_CALL/-  insn: 0f 05",
          "0xf 7 cpu/event=0x3c/u: f+0x4 AX:0x1 0x4011a0/0xffff800008001000/M/X/-/12/IND_CALL"}) {
        std::vector<cli::perf_text::branch_text> entries;
        cli::perf_text::parse_branch_stack(line, entries);
        ASSERT_EQ(entries.size(), 1U) << line;
        EXPECT_EQ(entries[0].entry, expected) << line;
    }

    std::vector<cli::perf_text::branch_text> entries;
    cli::perf_text::parse_branch_stack(
        "0x1/0x2/-/-/A/0/ARM64_DEBUG_HALT/SPEC_WRONG_PATH 0x1/0x2/P/-/-/3", entries);
    EXPECT_EQ(entries.at(0).entry.encode(), 8U | 15U << 20 | 1U << 24 | 4U << 26);
    EXPECT_EQ(entries.at(1).entry.encode(), 2U | 3U << 4);
}

TEST(BranchText, AnEntryThatIsCutAnywhereIsDamage)
{
    const std::string whole = " 0x10 (/a)/0x20 (/b)/P/-/-/";
    std::vector<cli::perf_text::branch_text> entries;
    for (std::size_t length = 3; length <= whole.size(); ++length) {
        for (const std::string before : {"", " 0x1/0x2/P/-/-/0/ "}) {
            const std::string line = before + whole.substr(0, length);
            EXPECT_THROW(cli::perf_text::parse_branch_stack(
                             line.substr(0, line.find_last_not_of(' ') + 1), entries),
                         cli::perf_text::damaged_line)
                << line;
        }
    }
}

const std::string branch_text =
    " 0x10/0x20/P/-/-/1/COND  0x10/0x20/M/-/-/1/COND  0x0/0x0/P/-/-/0/ \n"
    " 0x10/0x20/P/X/-/1/COND  0x30/0x40/M/X/-/0/CALL \n"
    " 0x30/0x40/M/-/-/0/CALL  0x50/0x60/P/X/A/0/ \n";

TEST(Branches, RanksAndTotals)
{
    const json report = json_of({"branches", "-"}, branch_text);
    for (const auto& [key, value] : counts{{"branches", 6},
                                           {"mispredicted", 3},
                                           {"in_transaction", 3},
                                           {"aborts", 1},
                                           {"distinct", 3},
                                           {"unused_slots", 1}}) {
        EXPECT_EQ(report[key], value) << key;
    }
    EXPECT_EQ(report["hottest"].at(0)["from"], "0x10");
    EXPECT_EQ(report["hottest"].at(0)["branches"], 3);
    EXPECT_EQ(report["most_mispredicted"].size(), 2U);

    EXPECT_EQ(run_chainpmu({"branches", "--csv", "--top", "1"}, branch_text).out,
              "list,from,to,branches,mispredicted,with_prediction,in_transaction,aborts\n"
              "total,,,6,3,6,3,1\n"
              "hottest,0x10,0x20,3,1,3,1,0\n"
              "most_mispredicted,0x30,0x40,2,2,2,1,0\n");
    EXPECT_TRUE(says(run_chainpmu({"branches"}, branch_text).out, {"Hottest", "50.0%", "16.7%"}));
    EXPECT_TRUE(says(run_chainpmu({"branches"}, "0x1/0x2/-/-/-/0/").out, {"not recorded"}));
}

TEST(Branches, ManyDistinctOnesAreEachFoundAgain)
{
    std::string text;
    for (int index = 0; index < 5000; ++index) {
        text += fmt::format("{:#x}/{:#x}/P/-/-/0/\n", index / 50 + 1, index % 50);
    }
    const json report = json_of({"branches", "--top", "1"}, text + text);
    EXPECT_EQ(report["distinct"], 5000);
    EXPECT_EQ(report["hottest"].at(0)["branches"], 2);
}

// As perf 7.3 prints an Arm SPE trace: each branch, and then the target of the one before it.
const std::string spe_text = " 0x400/0x404/PN/-/-/3/COND/-  0x0/0x3f0/-/-/-/0//- \n"
                             " 0x400 (/a)/0x404 (/a)/MN/-/-/9/COND/- \n"
                             " 0x400/0x500/P/-/-/3/COND/-  0x0/0x3f0/-/-/-/0//- \n"
                             " 0x500/0x504/-N/-/-/0/COND/- \n";

TEST(Branches, OneThatWasNotTakenIsCountedAndMarked)
{
    const json report = json_of({"branches"}, spe_text);
    EXPECT_EQ(std::tuple(report["branches"], report["not_taken"], report["mispredicted"],
                         report["with_prediction"]),
              std::tuple(4, 3, 1, 3));
    EXPECT_EQ(report["hottest"].at(0)["to"], "0x404");
    EXPECT_EQ(report["hottest"].at(0)["not_taken"], 2);
    EXPECT_TRUE(says(run_chainpmu({"branches"}, spe_text).out, {"seen", " 2 not taken\n"}));
    EXPECT_FALSE(says(run_chainpmu({"branches"}, branch_text).out, {"not taken"}));
    EXPECT_TRUE(fails(run_chainpmu({"branches"}, "0x1/0x2/N/-/-/0/"), {"not M, P or -"}));
    EXPECT_TRUE(fails(run_chainpmu({"branches"}, "f+0x1/g+0x0/PN/-/-/0/"), {"symbols"}));
}

TEST(Branches, ABareTargetIsNoBranchButOneWithAHiddenSourceIs)
{
    EXPECT_EQ(json_of({"branches"}, spe_text)["unused_slots"], 2);
    // BRBE hides the kernel's end of a return to user space.
    EXPECT_EQ(json_of({"branches"}, "0x0/0x400/-/-/-/0/ERET 0x0/0x400/P/-/-/0/\n")["branches"], 2);
}

// Debian's perf makes no stacks of a trace, so a script stands in for one that does.
TEST(Branches, PerfIsAskedForATracesStacksOnlyIfThereAreNoOthers)
{
    const scratch_folder folder;
    folder.write("perf", R"(#!/bin/sh
        case $* in *--itrace=bl*) cat traced ;; *) cat sampled ;; esac)");
    folder.write("perf.data", "PERFILE2");
    folder.write("traced", spe_text);
    for (const auto& [sampled, total] :
         {std::pair<std::string, std::string>{"\n", "total,,,4,"}, {branch_text, "total,,,6,"}}) {
        folder.write("sampled", sampled);
        const outcome result = run_script("cd " + folder.path() + " && chmod +x perf && " +
                                          "PATH=.:$PATH chainpmu branches --csv perf.data");
        EXPECT_TRUE(says(result.out, {total})) << result;
    }
}

TEST(Branches, TooManyForTheMemoryIsSaid)
{
    EXPECT_TRUE(fails(run_script("seq -f '0x%.0f/0x1/P/-/-/0/' 1000000 | "
                                 "(ulimit -v 50000; chainpmu branches)"),
                      {"out of memory", "distinct branches", "ulimit -v", "--filter"}));
}

TEST(Branches, AFilterSelectsOrSaysWhatIsLacking)
{
    for (const auto& [spec, branches] : counts{{"any,in_tx", 3},
                                               {"any,in_tx,no_tx", 6},
                                               {"cond,no_tx", 2},
                                               {"abort_tx", 1},
                                               {"0x10", 2},
                                               {"k", 0}}) {
        EXPECT_EQ(json_of({"branches", "--filter", spec}, branch_text)["branches"], branches)
            << spec;
    }

    const auto filtered = [](const char* spec, const std::string& text) {
        return run_chainpmu({"branches", "--filter", spec}, text);
    };
    EXPECT_TRUE(fails(filtered("cond", "0x1/0x2/P/-/-/0/"), {"lacks", "save_type"}));
    EXPECT_TRUE(fails(filtered("in_tx", branch_text), {"selects nothing"}, 2));
    EXPECT_TRUE(fails(filtered("0", branch_text), {"zero"}, 2));
    EXPECT_TRUE(says(filtered("cond", branch_text + "0x1/0x2/P/-/-/0/").err, {"no type: 1"}));
}

TEST(Recording, TextAsUsersSaveItGivesTheSame)
{
    const json clean = json_of({"branches"}, branch_text);
    std::string saved = "\xef\xbb\xbf# cmdline : perf record -b echo 0x1/0x2/P/-/-/0/\r\n#\r\n\r\n"
                        "a b 7 1.5: 9 cycles: \r\n\t401000 main+0x4 (/a)\r\n";
    for (const char letter : branch_text.substr(0, branch_text.size() - 1)) {
        saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    EXPECT_EQ(json_of({"branches"}, saved), clean);
    EXPECT_EQ(run_chainpmu({"branches"}, saved).err, "");
    EXPECT_EQ(json_of({"branches"}, "\xef\xbb\xbf" + branch_text.substr(1)), clean);

    // More than a chunk, in lines and in one line.
    std::string lines;
    for (int copy = 0; copy < 1000; ++copy) {
        lines += branch_text;
    }
    EXPECT_EQ(json_of({"branches"}, lines)["branches"], 6000);
    std::erase(lines, '\n');
    EXPECT_EQ(json_of({"branches"}, lines)["branches"], 6000);
}

TEST(Recording, BadInputIsNamedWithItsLine)
{
    const auto after_good = [](const std::string& line) {
        return run_chainpmu({"branches"}, branch_text + line);
    };
    EXPECT_TRUE(fails(after_good("0x1/0x2/Q/-/-/0/"), {"standard input, line 4", "not M, P or -"}));
    EXPECT_TRUE(fails(after_good("0x1/0x2/P/-/-/65536/"), {"line 4", "cycles", "remove the line"}));
    EXPECT_TRUE(fails(after_good("\x1b[2J/0x2/P/-/-/0/"), {"line 4", "'\\x1b[2J"}));
    EXPECT_TRUE(fails(after_good("0x10000000000000000/0x2/P/-/-/0/"), {"64-bit"}));
    EXPECT_TRUE(fails(after_good("0x1/0x2/P/-/-/0/0x1/0x2/P/-/-/0/"), {"runs into"}));
    EXPECT_TRUE(fails(after_good("f+0x1/g+0x0/P/-/-/0/"), {"symbols", "-F brstack"}));
    EXPECT_TRUE(fails(after_good({"0\0x\0", 4}), {"UTF-8"}));
    EXPECT_TRUE(fails(run_script("tr '\\0' x </dev/zero | chainpmu branches"), {"1 MiB"}));
    EXPECT_TRUE(says(after_good("stray\n").err, {"skipped", "line 4: 'stray'"}));

    EXPECT_TRUE(fails(run_chainpmu({"branches"}, ""), {"holds no branches", "perf record -b"}));
    EXPECT_TRUE(fails(run_chainpmu({"branches"}, "0x0/0x0/P/-/-/0/"), {"holds no branches"}));
    EXPECT_TRUE(fails(run_chainpmu({"memory"}, branch_text), {"holds no data sources"}));
    EXPECT_TRUE(fails(run_chainpmu({"memory", "/no/such"}), {"'/no/such'", "No such file"}));
}

// Only the word counts, so the text after it is always the same.
std::string access(std::uint64_t source, const std::string& after = "")
{
    return fmt::format("{:16x} |OP LOAD|LVL L1 hit|SNP None|TLB L1 or L2 hit|LCK No|BLK  N/A{}\n",
                       source, after);
}

std::string access(std::uint64_t source, int weight)
{
    return access(source, fmt::format("{:16}", weight));
}

constexpr std::uint64_t l1_hit = 0x10268100142;
constexpr std::uint64_t forwarded_l3_hit = 0x4668000842;
constexpr std::uint64_t remote_ram_tlb_miss = 0x3a50100042;

TEST(Memory, SharesAndLatencies)
{
    const std::string text = access(l1_hit, 4) + access(l1_hit | 2 << 24, 6) + access(l1_hit, 0) +
                             access(forwarded_l3_hit, 40) + access(remote_ram_tlb_miss, 300) +
                             access(0x1e05080021, 0);
    const json report = json_of({"memory"}, text);

    EXPECT_EQ(std::tuple(report["accesses"], report["remote"], report["locked"],
                         report["without_source"]),
              std::tuple(5, 1, 1, 1));
    EXPECT_EQ(counts_in(report["levels"]), (counts{{"L1", 3}, {"L3", 1}, {"remote RAM", 1}}));
    EXPECT_EQ(counts_in(report["snoop"]), (counts{{"none", 4}, {"forwarded", 1}}));
    EXPECT_EQ(counts_in(report["tlb"]), (counts{{"hit", 4}, {"miss", 1}}));
    EXPECT_EQ(report["latency"], (json{{"min", 4}, {"mean", 87.5}, {"max", 300}}));
    EXPECT_EQ(report["levels"][0]["latency"]["mean"], 5);
    EXPECT_EQ(counts_in(report["latencies"]).at("4 to 7"), 2);

    EXPECT_TRUE(
        says(run_chainpmu({"memory"}, text).out, {"60.0%", ' ' + std::string(18, '#') + '\n'}));
    EXPECT_TRUE(says(run_chainpmu({"memory", "--csv"}, text).out, {"levels,L1,3,0.600000,5.0\n"}));
}

TEST(Memory, AnAddressIsNeverTakenForALatency)
{
    const auto latency = [](const std::string& text) {
        return json_of({"memory"}, text)["latency"];
    };
    EXPECT_TRUE(latency(access(l1_hit)).is_null());
    EXPECT_TRUE(latency(access(l1_hit, "           401136 main+0x4 (/a)")).is_null());
    EXPECT_TRUE(latency(access(l1_hit, 401136) + access(l1_hit, "          40113a")).is_null());
    EXPECT_EQ(
        latency("a 7 1.5: 9 loads: 7ffd1234" +
                access(l1_hit, "            2500               7           401136 f (/a)"))["max"],
        2500);
}

TEST(Memory, AnSpeAccessCountsOnce)
{
    const std::string text = "a 7 1 l1d-access: " + access(l1_hit) +
                             "a 7 1 tlb-access: " + access(l1_hit) +
                             "a 7 1     memory: " + access(l1_hit);
    EXPECT_EQ(json_of({"memory"}, text)["accesses"], 1);
}

TEST(Memory, WordsThatPerfCutShortAreNoAddress)
{
    const std::string line = "     61868100242 |OP LOAD|LVL LFB/MAB or LFB/MAB hit|SNP None|"
                             "TLB L1 or L2 hit|LCK No|BLK  Data Add             225\n";
    EXPECT_EQ(json_of({"memory"}, line)["latency"]["max"], 225);
}

TEST(Memory, TooManySourcesForTheMemoryIsSaid)
{
    std::string text;
    for (std::uint64_t level = 0; level < 1U << 19; ++level) {
        text += fmt::format("{:x} |OP |LCK No\n", 2 | (level & 0x3fff) << 5 | level >> 14 << 33);
    }
    EXPECT_TRUE(fails(run_script("ulimit -v 25000; chainpmu memory", text),
                      {"out of memory", "distinct data sources", "ulimit -v"}));
}

TEST(Memory, DamageIsNamed)
{
    const std::string good = access(l1_hit, 4);
    const auto after_good = [&](const std::string& line) {
        return run_chainpmu({"memory"}, good + line);
    };
    EXPECT_TRUE(fails(after_good(good.substr(0, 40)), {"line 2", "cut short"}));
    EXPECT_TRUE(fails(after_good(good.substr(30)), {"line 2", "missing"}));
    EXPECT_TRUE(fails(after_good("12zz" + good.substr(16)), {"'12zz' is not hexadecimal"}));
    EXPECT_TRUE(fails(after_good(good.substr(0, 50) + good), {"runs into"}));
    EXPECT_TRUE(fails(after_good(access(l1_hit, "  2?5")), {"line 2", "'2?5'"}));
    EXPECT_TRUE(says(after_good(good.substr(0, good.size() - 1)).err, {"may be cut short"}));
}

class WithPerf : public testing::Test {
protected:
    std::string file(const std::string& content)
    {
        folder.write("perf.data", content);
        return folder.path("perf.data");
    }

    const scratch_folder folder;
    // A call in a transaction, a mispredicted abort, and an unused slot.
    const std::string with_branches = perf_data(
        PERF_SAMPLE_BRANCH_STACK, {{3, 0x10, 0x20, 6 | 4 << 20, 0x30, 0x40, 13, 0, 0, 2}});
};

TEST_F(WithPerf, ReadsTransactionsAndTypes)
{
    const std::string path = file(with_branches);
    const json report = json_of({"branches", path});
    EXPECT_EQ(std::tuple(report["branches"], report["mispredicted"], report["in_transaction"],
                         report["aborts"], report["unused_slots"]),
              std::tuple(2, 1, 2, 1, 1));
    EXPECT_EQ(json_of({"branches", "-j", "call", path})["hottest"].at(0)["to"], "0x20");
    EXPECT_EQ(json_of({"branches", "-"}, with_branches), report);
    EXPECT_TRUE(
        fails(run_chainpmu({"memory", path}), {"holds no data sources", "perf mem record"}));
}

TEST_F(WithPerf, ReadsSnoopsWithOrWithoutWeights)
{
    const json weighed = json_of(
        {"memory", file(perf_data(PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC,
                                  {{5000, forwarded_l3_hit}, {7000, remote_ram_tlb_miss}}))});
    EXPECT_EQ(counts_in(weighed["snoop"]), (counts{{"none", 1}, {"forwarded", 1}}));
    EXPECT_EQ(weighed["remote"], 1);
    EXPECT_EQ(weighed["latency"]["mean"], 6000);

    const std::string path = file(perf_data(PERF_SAMPLE_DATA_SRC, {{l1_hit}}));
    EXPECT_EQ(json_of({"memory", path})["accesses"], 1);
    EXPECT_TRUE(json_of({"memory", path})["latency"].is_null());
    EXPECT_TRUE(fails(run_chainpmu({"branches", path}), {"holds no branches", "perf record -b"}));
}

TEST_F(WithPerf, ReadsEachAccessOfAnSpeTraceOnce)
{
    // Two hits in L1 and the TLB, and one load that missed everything.
    const std::string path = file(spe_data({{0x16, 9}, {0x16, 11}, {0x33e, 200}}));
    const json report = json_of({"memory", path});
    EXPECT_EQ(counts_in(report["levels"]), (counts{{"L1", 2}, {"beyond L3", 1}}));
    EXPECT_EQ(counts_in(report["tlb"]), (counts{{"hit", 2}, {"miss", 1}}));
    EXPECT_EQ(report["latency"]["max"], 200);
    EXPECT_TRUE(fails(run_chainpmu({"branches", path}), {"holds no branches", "Arm SPE"}));
    EXPECT_EQ(json_of({"memory"}, run_script("perf script -F +data_src,+weight -i " + path).out),
              report);
}

TEST_F(WithPerf, AFileNameStaysAFileName)
{
    for (const char* name : {"--list", "-", "a b;$(exit 3)"}) {
        folder.write(name, with_branches);
    }
    const outcome result = run_script("cd " + folder.path() + R"( &&
        for name in --list ./- 'a b;$(exit 3)'; do chainpmu branches --csv -- "$name"; done |
        grep -c ^total,,,2,)");
    EXPECT_EQ(result.out, "3\n") << result;
}

using AsRoot = WithPerf;

TEST_F(AsRoot, AnotherUsersFileNeedsForce)
{
    const std::string path = file(with_branches);
    ASSERT_EQ(run_script("chown 65534 " + path).status, 0);
    EXPECT_TRUE(fails(run_chainpmu({"branches", path}), {"use -f"}));
    EXPECT_EQ(json_of({"branches", "-f", path})["branches"], 2);
}

TEST_F(WithPerf, FailuresNameTheCause)
{
    const std::string path = file(with_branches);
    EXPECT_TRUE(fails(run_script("PATH=${0%/*} chainpmu branches " + path),
                      {"perf is not on PATH", "linux-perf"}));
    EXPECT_TRUE(fails(run_script("cat " + path + " | chainpmu branches"), {"in a pipe"}));
    EXPECT_TRUE(fails(run_chainpmu({"branches", file(with_branches.substr(0, 60))}),
                      {"perf script failed"}));
}

// Recordings from real machines, which are no part of this project.
class Samples : public testing::Test {
protected:
    static std::string path(const std::string& name)
    {
        const char* const folder = std::getenv("SAMPLES_DIR");
        return std::string(folder != nullptr ? folder : ".") + '/' + name;
    }

    // From the file, which must give the same as perf's text with its usual columns.
    static json report_of(const std::string& command, const std::string& name, const char* fields)
    {
        json report = json_of({command, path(name)});
        const outcome text =
            run_script(fmt::format("perf script --header -F {} -i '{}'", fields, path(name)));
        EXPECT_EQ(json_of({command}, text.out), report) << name;
        return report;
    }
};

TEST_F(Samples, BranchTotals)
{
    for (const auto& [name, branches, mispredicted, unused] :
         {std::tuple{"perf.data.branch-4.14", 387, 21, 29},
          {"perf.data.raw_callgraph_branch-3.4", 8193, 453, 15},
          {"perf.data.branch_stack_hw_index", 116, 0, 0}}) {
        const json report = report_of("branches", name, "+brstack");
        EXPECT_EQ(std::tuple(report["branches"], report["mispredicted"], report["unused_slots"]),
                  std::tuple(branches, mispredicted, unused));
    }
}

TEST_F(Samples, MemoryTotals)
{
    const json report = report_of("memory", "perf.data.weight_struct", "+data_src,+weight");
    EXPECT_EQ(counts_in(report["operations"]), (counts{{"load", 14}}));
    EXPECT_EQ(counts_in(report["levels"]),
              (counts{{"L1", 4}, {"fill buffer", 5}, {"L2", 1}, {"L3", 4}}));
    EXPECT_EQ(report["locked"], 2);
    EXPECT_EQ(report["latency"]["max"], 249);
}

} // namespace
