// SPDX-License-Identifier: MIT
// Probing needs a PMU, so events_test does that on the boards.
#include "run_command.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace {

using json = nlohmann::json;

outcome events(std::vector<std::string> words, const std::string& tables = SAMPLES "/arch")
{
    words.insert(words.begin() + 1, {"--tables", tables});
    words.insert(words.begin(), "events");
    return run_chainpmu(words);
}

std::string listed(std::vector<std::string> words)
{
    words.insert(words.begin(), {"list", "--cpu", "0x410fd034", "--json"});
    const json list = json::parse(events(words).out);
    std::string names;
    for (const json& event : list.at("events")) {
        names += event.at("name").get<std::string>() + ' ';
    }
    return names;
}

testing::AssertionResult fails(const outcome& result, int status, const std::string& phrase)
{
    return testing::AssertionResult(result.status == status && result.out.empty() &&
                                    result.err.find(phrase) != std::string::npos)
           << result;
}

TEST(EventsList, PrintsTextAndCsv)
{
    EXPECT_EQ(events({"list", "--cpu", "0x410fd034", "prefetch,inst_ret*,fetch_stall"}).out,
              "0x410fd030 (acme/small)\n"
              "EVENT         CONFIG  ORIGIN              DESCRIPTION\n"
              "INST_RETIRED     0x8  architected         Instructions that ran to completion\n"
              "PREFETCH        0xc2  table               Short, with a comma\n"
              "FETCH_STALL     0xc2  sibling acme/large  (this number is PREFETCH here)\n");
    EXPECT_EQ(
        events({"list", "--cpu", "AuthenticAMD-23-31", "hint", "--csv"}).out,
        "name,cpu,config,perf,origin,table,listed_as,advertised,probed,description\n"
        "hint.once,AuthenticAMD-23-31,0x44b,\"cpu/event=0x4b,umask=0x4/\",table,second,,,,\n");
}

TEST(EventsList, TakesPartsAndShellPatternsAndAsksSiblingsLast)
{
    EXPECT_EQ(listed({"Refill-Inner"}), "L1D_CACHE_REFILL_INNER ");
    EXPECT_EQ(listed({"l[1-2]i_tlb"}), "L1I_TLB L2I_TLB ");
    EXPECT_EQ(listed({"fetch"}), "PREFETCH ");
    EXPECT_EQ(listed({"fetch", "--siblings"}), "PREFETCH FETCH_STALL ");
    EXPECT_EQ(listed({"fetch,late"}), "PREFETCH LATER LATEST ");
    EXPECT_TRUE(fails(events({"list", "--cpu", "0x410fd034", "prefech"}), 1, "are PREFETCH"));
}

TEST(EventsList, SaysWhyThereIsNoTable)
{
    const outcome unknown = events({"list", "--cpu", "0x990f1230"});
    EXPECT_EQ(unknown.status, 0);
    EXPECT_NE(unknown.out.find("CPU_CYCLES"), std::string::npos);
    EXPECT_NE(unknown.err.find("no table for 0x990f1230"), std::string::npos);

    EXPECT_TRUE(fails(events({"list", "--cpu", "GenuineIntel-6-55"}), 1, "arm64 and AMD only"));
    EXPECT_TRUE(fails(events({"list", "--cpu", "pi4"}), 2, "MIDR"));
    EXPECT_TRUE(fails(events({"list"}, "/absent"), 1, "/absent"));
}

TEST(EventsShow, GivesTheConfigAndPerfsSpelling)
{
    const json wide =
        json::parse(events({"show", "WIDE", "--cpu", "AuthenticAMD-23-11", "--json"}).out);
    EXPECT_EQ(wide.at("config"), "0x20000038a");
    EXPECT_EQ(wide.at("perf"), "cpu/event=0x28a,umask=0x3/");
    EXPECT_EQ(wide.at("origin"), "sibling");
    EXPECT_EQ(wide.at("matches").size(), 1U);

    EXPECT_EQ(events({"show", "rc2", "--cpu", "0x410fd034"}).out,
              "name         PREFETCH\n"
              "description  Short, with a comma\n"
              "details      Long See: E1\n"
              "cpu          0x410fd030 (acme/small)\n"
              "config       0xc2\n"
              "perf         chainpmu/event=0xc2,core_type=0x41d03/\n"
              "origin       this model's list, acme/small\n");
    EXPECT_EQ(json::parse(events({"show", "Task_Clock", "--json"}).out).at("perf"), "task-clock");
    EXPECT_EQ(events({"show", "chainpmu_inst_retired", "--cpu", "0x410fd034"}).status, 0);
    EXPECT_TRUE(fails(events({"show", "moves", "--cpu", "0x410fd034"}), 1, "are MOVED"));
    EXPECT_TRUE(fails(events({"show", "0x10000", "--cpu", "0x410fd034"}), 2, "no event number"));
}

TEST(EventsDiff, ShowsWhatIsMissingRenumberedAndReused)
{
    EXPECT_EQ(events({"diff", "0x410fd030", "0x410fd090", "--csv"}).out,
              "name,kind,first,second,listed_as,architected\n"
              "BUS_ACCESS,only_first,0xc0,,,yes\n"
              "FETCH_STALL,only_second,,0xc2,PREFETCH,no\n"
              "LATER,only_second,,0xe1,,no\n"
              "MOVED,renumbered,0xc4,0xd4,,no\n"
              "PREFETCH,only_first,0xc2,,FETCH_STALL,no\n");
    EXPECT_EQ(json::parse(events({"diff", "0x41d03", "0x41d09", "--json"}).out).at("agreed"), 1);
    EXPECT_EQ(
        events({"diff", "AuthenticAMD-23-31", "AuthenticAMD-23-71"}).out,
        "AuthenticAMD-23-31 (second) and AuthenticAMD-23-71 (second) agree on all 3 events.\n");
    EXPECT_TRUE(fails(events({"diff", "0x410fd030", "0x990f1230"}), 1, "no table"));
    EXPECT_TRUE(fails(events({"diff", "0x410fd030", "AuthenticAMD-23-31"}), 2, "x86"));
}

TEST(Events, ATablesTextStaysText)
{
    const scratch_folder folder;
    folder.write("t.json", R"([{"EventName": "=evil\u001b[2J", "EventCode": 194,
                                "BriefDescription": "@x\n\u009b\"y"}])");
    const auto run = [&](const char* command, const char* name, const char* format) {
        return events({command, name, "--cpu=0x410fd030", format}, folder.path("t.json"));
    };

    for (const outcome& result : {run("list", "evil", "--siblings"), run("list", "evil", "--csv"),
                                  run("show", "rc2", "--cpu=0x410fd030"),
                                  run("show", "rc2", "--json"), run("show", "=evil", "--csv")}) {
        const std::string text = result.out + result.err;
        EXPECT_NE(text.find("[2J"), std::string::npos) << result;
        EXPECT_EQ(text.find_first_of("\x1b\x9b"), std::string::npos) << result;
    }
    EXPECT_NE(run("list", "evil", "--csv").out.find("\n'=evil"), std::string::npos);
    EXPECT_EQ(json::parse(run("show", "rc2", "--json").out).at("description"), "@x\n\xc2\x9b\"y");
}

TEST(Events, TablesComeFromTheEnvironmentOrFromBesideTheProgram)
{
    const scratch_folder prefix;
    const std::string show = " events show --cpu 0x410fd030 moved --csv | grep -c ,0xc4,";
    EXPECT_EQ(run_script("CHAINPMU_TABLES='" SAMPLES "/arch' chainpmu" + show).out, "1\n");
    EXPECT_EQ(run_script("cd '" + prefix.path() + "' && mkdir -p bin share/chainpmu && " +
                         "cp \"$(command -v chainpmu)\" bin && " +
                         "cp -R '" SAMPLES "/arch' share/chainpmu && bin/chainpmu" + show)
                  .out,
              "1\n");
}

TEST(EventsProbe, RefusesBadRequestsBeforeItCounts)
{
    for (const char* range : {"", "5-1", "x", "1-", "-1", "0-0x10000", "0-0xffffffffffffffff"}) {
        EXPECT_TRUE(fails(events({"probe", "--range", range}), 2, "--range")) << range;
    }
    EXPECT_TRUE(fails(events({"probe", "-w", "jumps"}), 2, "branches, loads"));
    EXPECT_TRUE(fails(events({"probe", "-w", "loads", "--", "true"}), 2, "either"));
    EXPECT_TRUE(fails(events({"probe", "./program"}), 2, "after '--'"));
    EXPECT_TRUE(fails(events({"probe", "--save", "/absent/t.json"}), 1, "cannot write to"));
}

} // namespace
