// SPDX-License-Identifier: MIT
#include "../throws.hpp"
#include "catalogue/lookup.hpp"
#include "run_command.hpp"

#include <chainpmu/catalogue.hpp>

namespace {

namespace fs = std::filesystem;
using chainpmu::catalogue;
using chainpmu::catalogue_entry;
using chainpmu::event_origin;
using chainpmu::probe_result;

constexpr const char* samples = SAMPLES "/arch";
constexpr const char* small = "0x410fd030";
constexpr const char* zen = "AuthenticAMD-23-31";

catalogue_entry look_up(const std::string& cpu, const std::string& name,
                        const fs::path& tables = samples)
{
    return catalogue(cpu, tables).find(name).value();
}

TEST(Catalogue, EveryArmCoreHasTheArchitectedEventsWithNothingInstalled)
{
    const catalogue unknown("0x990f1230", {});

    EXPECT_EQ(unknown.table(), "");
    EXPECT_GT(unknown.events().size(), 200U);
    EXPECT_EQ(unknown.find("inst-retired")->config, 0x8U);
    EXPECT_EQ(unknown.find("STALL_BACKEND_MEM")->perf, "chainpmu/event=0x4005,core_type=0x99123/");
    for (const catalogue_entry& event : unknown.events()) {
        EXPECT_EQ(unknown.by_config(event.config).name, event.name);
        EXPECT_EQ(unknown.find(event.name)->config, event.config);
        EXPECT_FALSE(event.description.empty());
    }
    EXPECT_TRUE(catalogue(zen, {}).events().empty());
}

TEST(Catalogue, AModelIsKnownInEverySpelling)
{
    for (const char* cpu : {"0x410fd034", "0x00000000411FD032", "410fd030", "0X41D03", " 0x41d03",
                            "0xd03", "a53", "Cortex-A53"}) {
        EXPECT_EQ(catalogue(cpu, samples).cpu(), small) << cpu;
        EXPECT_EQ(catalogue(cpu, samples).table(), "acme/small") << cpu;
    }
    for (const auto& [cpu, table] :
         std::map<std::string, std::string>{{"AuthenticAMD-23-11", "first"},
                                            {"AuthenticAMD-23-01", "first"},
                                            {"authenticamd-23-1f-2", "first"},
                                            {"AuthenticAMD-23-31", "second"},
                                            {"AuthenticAMD-23-111", "second"},
                                            {"AuthenticAMD-230-1", ""},
                                            {"GenuineIntel-6-55", ""}}) {
        EXPECT_EQ(catalogue(cpu, samples).table(), table) << cpu;
    }
    // QEMU's "max".
    EXPECT_EQ(catalogue("0x00000000000f0510", {}).cpu(), "0x000f0510");
    EXPECT_EQ(catalogue("0x51", {}).cpu(), "0x000f0510");
    for (const char* cpu : {"", "0x", "a54", "0xd99", "0x1410fd030", "AuthenticAMD-23", "cortex"}) {
        EXPECT_TRUE(throws(EINVAL, {"MIDR"}, [&] { const catalogue bad(cpu, samples); })) << cpu;
    }
}

TEST(Catalogue, TheCoresOwnFieldsComeFirstAndOnlyCoreEventsCount)
{
    EXPECT_EQ(look_up(small, "L2D_CACHE").description, "Standard words");
    EXPECT_EQ(look_up(small, "L2D_CACHE").origin, event_origin::table);
    EXPECT_EQ(look_up(small, "bus_access").config, 0xc0U);
    EXPECT_EQ(look_up(small, "bus_access").description, "Local words");
    EXPECT_EQ(look_up(small, "cpu_cycles").origin, event_origin::architected);
    EXPECT_EQ(look_up(small, "prefetch").details, "Long See: E1");
    EXPECT_EQ(look_up(small, "moved").description, "Only long");
    for (const char* name : {"uncore", "metric", "some_ratio", "foreign", ""}) {
        EXPECT_FALSE(catalogue(small, samples).find(name)) << name;
    }
}

TEST(Catalogue, AmdHasUnitMasksAndWideCodes)
{
    EXPECT_EQ(look_up(zen, "hint.once").config, 0x44bU);
    EXPECT_EQ(look_up(zen, "hint.once").perf, "cpu/event=0x4b,umask=0x4/");
    EXPECT_EQ(look_up(zen, "wide").config, 0x2'0000'038aU);
    EXPECT_EQ(look_up(zen, "wide").perf, "cpu/event=0x28a,umask=0x3/");
    EXPECT_EQ(look_up(zen, "edges").config, 0x284'0087U);
    EXPECT_FALSE(catalogue(zen, samples).find("l3"));
}

TEST(Catalogue, TheNearestSiblingLendsWhatAListLacks)
{
    const catalogue_entry later = look_up(small, "later");
    EXPECT_EQ(std::tie(later.origin, later.table, later.config, later.listed_as),
              std::tuple(event_origin::sibling, "acme/large", 0xe1U, ""));
    EXPECT_EQ(look_up("0x410fd0c0", "later").table, "acme/newer");
    EXPECT_EQ(look_up(small, "fetch_stall").listed_as, "PREFETCH");
    EXPECT_EQ(look_up("AuthenticAMD-23-11", "hint.once").origin, event_origin::sibling);

    std::vector<std::string> names;
    for (const catalogue_entry& event : catalogue(small, samples).sibling_events()) {
        names.push_back(event.name + '@' + event.table);
    }
    EXPECT_EQ(names, (std::vector<std::string>{"FETCH_STALL@acme/large", "LATER@acme/large",
                                               "LATEST@acme/newer"}));
}

class UsersTable : public testing::Test {
protected:
    UsersTable() { write_mapfile("0x410fd030,v1,mine,core\n"); }

    void write_mapfile(const std::string& text) const { folder.write("arm64/mapfile.csv", text); }
    void write_table(const std::string& text) const { folder.write("arm64/mine/t.json", text); }

    [[nodiscard]] testing::AssertionResult
    is_refused(int error, std::initializer_list<std::string_view> phrases,
               const char* cpu = small) const
    {
        return throws(error, phrases, [&] { const catalogue broken(cpu, folder.path()); });
    }

    scratch_folder folder;
};

TEST_F(UsersTable, IsReadHoweverItWasSaved)
{
    for (
        const char* text : {
            "\xef\xbb\xbf[\r\n{\"EventName\": \"MINE\",\r\n\"EventCode\": \"0xC2\"}\r\n]\r\n",
            R"([{"eventname": "mine", "EVENTCODE": 194}])",
            R"([{"EventCode": "194", "EventName": " Mine ", "UMask": null, "Unit": ""}])",
            R"([{"EventName": "MINE", "EventCode": 194.0, "UMask": 0, "x": [{"EventCode": 1}]}])",
            R"([{"EventName": "MINE", "EventCode": " 0X00c2 ", "Unit": "cpu"}] // a comment)",
            R"([{"archstdevent": "mem-access", "EventName": "\u004dINE", "EventCode": 194}])",
            R"([{"EventName": "MINE", "EventCode": 194}, {"EventName": "mine", "EventCode": 194}])",
        }) {
        write_table(text);
        EXPECT_EQ(look_up(small, "mine", folder.path()).config, 0xc2U) << text;
        EXPECT_EQ(look_up("0x410fd040", "mine", folder.path()).config, 0xc2U) << text;
        EXPECT_EQ(look_up(small, "mine", folder.path("arm64/mine/t.json")).config, 0xc2U) << text;
    }
}

TEST_F(UsersTable, SoIsItsMapfile)
{
    folder.write("arm64/mine/T.JSON", R"([{"EventName": "MINE", "EventCode": 194}])");
    folder.write("arm64/mine/._T.json", "left by an archiver");
    for (const char* text : {
             "\uFEFF0x410FD034,v1,mine,core\r\n",
             "MIDR,Version,Folder,Type\n\n,,,\n\"0x410fd030\", \"v1\", \"mine\", \"CORE\",,",
             "\"#Format\";;;\r\n0x410fd030;v1;mine;core\r\n",
             "0x410fd030\tv1\tmine\n",
             "# old\r0x410fd030,v1,mine,core\r",
             "0x410fd030,v1,ddr,uncore\n0x410fd030,v1,mine,core\n0x410fd030,v1,second,core",
         }) {
        write_mapfile(text);
        EXPECT_EQ(look_up(small, "mine", folder.path()).table, "mine") << text;
    }
}

TEST_F(UsersTable, MayComeFromATreeInWhichPerfWasBuilt)
{
    write_table(R"([{"EventName": "MINE", "EventCode": 194}])");
    folder.write("arm64/mine/extra-metricgroups.json", R"({"lpm_cycles": "Cycles by mode"})");
    folder.write("arm64/mine/extra-metrics.json", R"([{"MetricName": "m", "MetricExpr": "1"}])");
    EXPECT_EQ(look_up(small, "mine", folder.path()).config, 0xc2U);
}

class Mapfile : public UsersTable {
protected:
    // Each folder has one event, which has its name.
    void write_rows(const std::vector<std::pair<std::string, std::string>>& rows) const
    {
        std::string text;
        for (const auto& [midr, name] : rows) {
            text.append(midr).append(",v1,").append(name).append(",core\n");
            folder.write("arm64/" + name + "/t.json",
                         R"([{"EventCode": 194, "EventName": ")" + name + "\"}]");
        }
        write_mapfile(text);
    }

    [[nodiscard]] std::string table_of(const char* cpu) const
    {
        return catalogue(cpu, folder.path()).table();
    }
};

TEST_F(Mapfile, ARowHoldsFromItsRevisionOn)
{
    write_rows({{"0x411fd491", "r1p1"}, {"0x410fd493", "r0p3"}, {"0x410fd490", "r0p0"}});
    for (const auto& [cpu, table] : {std::pair{"0x410fd490", "r0p0"},
                                     {"0x410fd492", "r0p0"},
                                     {"0x410fd493", "r0p3"},
                                     {"0x411fd490", "r0p3"},
                                     {"0x411fd491", "r1p1"},
                                     {"0x412fd490", "r1p1"},
                                     {"0x41d49", "r0p0"}}) {
        EXPECT_EQ(table_of(cpu), table) << cpu;
    }

    write_rows({{"0x411fd491", "r1p1"}, {"0x410fd493", "r0p3"}});
    EXPECT_EQ(table_of("0x410fd490"), "r0p3") << "older than every row";
}

TEST_F(Mapfile, AMachineWithTwoRevisionsOfACoreHasTheOlder)
{
    const std::string cpus = "sys/devices/system/cpu/";
    folder.write(cpus + "online", "0-1\n");
    folder.write(cpus + "cpu0/regs/identification/midr_el1", "0x00000000411fd491\n");
    folder.write(cpus + "cpu1/regs/identification/midr_el1", "0x00000000410fd493\n");
    write_rows({{"0x411fd491", "r1p1"}, {"0x410fd493", "r0p3"}, {"0x410fd490", "r0p0"}});

    const std::vector models = chainpmu::detail::online_catalogues(
        chainpmu::detail::machine::discover(folder.path()), folder.path());
    ASSERT_EQ(models.size(), 1U);
    EXPECT_EQ(models[0].table(), "r0p3");
}

TEST_F(Mapfile, NeoverseV3AndCobalt100HaveTheTablesOfTheirDesigns)
{
    write_rows({{"0x410fd830", "v3"}, {"0x410fd490", "n2"}, {"0x410fd400", "v1"}});
    EXPECT_EQ(table_of("0x410fd840"), "v3");
    EXPECT_EQ(table_of("0x6d0fd490"), "n2");
    EXPECT_EQ(look_up("0x6d0fd490", "n2", folder.path()).perf,
              "chainpmu/event=0xc2,core_type=0x6dd49/");
    EXPECT_EQ(look_up("0x6d0fd490", "v1", folder.path()).origin, event_origin::sibling);

    write_rows({{"0x410fd830", "v3"}, {"0x410fd840", "own"}});
    EXPECT_EQ(table_of("0x410fd840"), "own");
}

TEST_F(UsersTable, IfBrokenNamesTheFileTheEntryAndTheCause)
{
    for (const auto& [entry, cause] : std::map<std::string, std::string>{
             {R"({"EventName": "B", "EventCode": "c2"})", "('B'): EventCode 'c2' is not a number"},
             {R"({"EventName": "B", "EventCode": "040"})", "'040' is not a number"},
             {R"({"EventName": "B", "EventCode": -1})", "'-1' is not a number"},
             {R"({"EventName": "B", "EventCode": 1.5})", "'1.5' is not a number"},
             {R"({"EventName": "B", "EventCode": true})", "'true' is not a number"},
             {R"({"EventName": "B", "EventCode": "0x10000"})", "0x10000 is past 0xffff"},
             {R"({"EventName": "B", "EventCode": 1, "UMask": 1})", "UMask 0x1 is past 0x0"},
             {R"({"EventName": "B", "EventCode": [1]})", "must be a string or a number"},
             {R"({"EventName": "B", "EventCode": 1, "eventcode": 2})", "given twice"},
             {R"({"EventName": "B", "EventCode": 1, "EventCode": 2})", "given twice"},
             {R"({"EventName": "B", "EventCode": 1, "Counts": {"a": []}})", "the count '[...]'"},
             {R"({"EventName": "B", "EventCod": 1})", "needs an EventName and an EventCode"},
             {R"({"EventCode": 1})", "needs an EventName"},
             {R"({"ArchStdEvent": "\u001b[2J"})", R"(('\x1b[2J'): ArchStdEvent names no)"},
             {R"({"EventName": "a", "EventCode": 2})", "gives this name to event=0x1"},
             {R"({"EventName": "B" "EventCode": 2})", "line 2, column"},
             {"{\"EventName\": \"caf\xe9\"}", "UTF-8"},
             {"7", "expected an object"},
             {"null", "expected an object"}}) {
        write_table("[{\"EventName\": \"A\", \"EventCode\": 1},\n" + entry + ']');
        EXPECT_TRUE(is_refused(EINVAL, {"arm64/mine/t.json: entry 2", cause})) << entry;
    }
    for (const char* text : {"", "{}", "7", "[", "[] []"}) {
        write_table(text);
        EXPECT_TRUE(is_refused(EINVAL, {"t.json: "})) << text;
    }
    write_table(R"({"Other": [1, 2], "Events": [{}, {"a": [1]} {}]})");
    EXPECT_TRUE(is_refused(EINVAL, {"t.json: after entry 2: not JSON"}));
}

TEST_F(UsersTable, SoDoesABrokenMapfile)
{
    EXPECT_TRUE(is_refused(ENOENT, {"arm64/mine", "cannot read"}));
    write_mapfile("# fine\nCortex,v1,mine,core\n");
    EXPECT_TRUE(is_refused(EINVAL, {"mapfile.csv: line 2", "'Cortex' is not a MIDR"}));
    write_mapfile("0x410fd030,mine\n");
    EXPECT_TRUE(is_refused(EINVAL, {"line 1", "expected"}));
    folder.write("x86/mapfile.csv", "AuthenticAMD-(23,v1,mine,core\n");
    EXPECT_TRUE(is_refused(EINVAL, {"line 1", "regular expression"}, zen));
    folder.write("x86/mapfile.csv", "((a{255}){255}){255},v1,mine,core\n");
    EXPECT_TRUE(is_refused(EINVAL, {"line 1", "no '{'"}, zen));

    EXPECT_TRUE(
        throws(ENOENT, {"mapfile.csv"}, [&] { chainpmu::use_event_tables(folder.path("arm64")); }));
    EXPECT_TRUE(throws(ENOENT, {"absent"}, [&] { chainpmu::use_event_tables("absent"); }));
}

TEST_F(UsersTable, PastALimitIsRefused)
{
    const std::size_t largest = std::size_t{2} << 20;
    write_table("[]" + std::string(largest - 2, ' '));
    EXPECT_EQ(catalogue(small, folder.path()).table(), "mine");
    folder.write("arm64/mine/u.json", "[]");
    EXPECT_TRUE(is_refused(EFBIG, {"arm64/mine", "2 MiB"}));
    fs::resize_file(folder.path("arm64/mine/t.json"), std::size_t{1} << 36);
    EXPECT_TRUE(throws(EFBIG, {"2 MiB"},
                       [&] { const catalogue huge(small, folder.path("arm64/mine/t.json")); }));

    write_table(std::string(1'000'000, '['));
    EXPECT_TRUE(is_refused(EFBIG, {"32 deep"}));
    const auto write_nested = [&](std::size_t depth) {
        write_table(R"([{"MetricName": "m", "x": )" + std::string(depth - 2, '[') +
                    std::string(depth - 2, ']') + R"(, "y": 1}])");
    };
    write_nested(32);
    EXPECT_EQ(catalogue(small, folder.path()).table(), "mine");
    for (const std::size_t depth : {33U, 90'000U}) {
        write_nested(depth);
        EXPECT_TRUE(is_refused(EFBIG, {"entry 1", "32 deep"})) << depth;
    }

    write_table(R"([{"MetricName": ")" + std::string(200'000, ',') + "\"}]");
    EXPECT_EQ(catalogue(small, folder.path()).table(), "mine") << "commas in a string";

    std::string values = R"([{"x": [)";
    std::string events = "[";
    for (int index = 0; index < 100'001; ++index) {
        values += "0,";
        events += index > 5000
                      ? ""
                      : R"({"EventCode": 1, "EventName": ")" + std::to_string(index) + "\"},";
    }
    write_table(values);
    EXPECT_TRUE(is_refused(EFBIG, {"100000 values"}));
    events.back() = ']';
    write_table(events);
    EXPECT_TRUE(is_refused(EFBIG, {"entry 5001", "5000 events"}));
}

TEST_F(UsersTable, OfASiblingIsNotReadUnlessItIsNeeded)
{
    write_mapfile("0x410fd030,v1,mine,core\n0x410fd040,v1,broken,core\n");
    write_table(R"([{"EventName": "MINE", "EventCode": 194}])");
    folder.write("arm64/broken/t.json", R"([{"EventName": "THEIRS"}])");
    const catalogue mine(small, folder.path());

    EXPECT_TRUE(mine.find("mine"));
    EXPECT_FALSE(mine.find("nobodys"));
    EXPECT_TRUE(throws(EINVAL, {"broken/t.json"}, [&] { static_cast<void>(mine.find("theirs")); }));
}

// What samples/saved-version-1.json holds. Neither may ever change.
std::map<std::string, std::vector<catalogue_entry>> saved_events()
{
    const auto event = [](const char* name, std::uint64_t config, event_origin origin,
                          const char* table, probe_result probed) {
        catalogue_entry entry;
        std::tie(entry.name, entry.config, entry.origin, entry.table, entry.probed) =
            std::tuple(name, config, origin, table, probed);
        return entry;
    };
    std::vector arm{event("PREFETCH", 0xc2, event_origin::table, "small", probe_result::counting),
                    event("SW_INCR", 0, event_origin::architected, "", probe_result::silent),
                    event("LATER", 0x4e1, event_origin::sibling, "large", probe_result::refused),
                    event("r1f0", 0x1f0, event_origin::number, "", probe_result::counting)};
    arm[0].description = "\"Caf\xc3\xa9\"\n=1";
    arm[0].details = "At length";
    arm[0].probe_counts = {{"cache_misses", UINT64_MAX}, {"loads", 0}};
    return {{small, arm},
            {zen, {event("wide", 0x2'0284'038a, event_origin::table, "z", probe_result::silent)}}};
}

void expect_saved_events_in(const fs::path& table)
{
    const auto stored = [](const catalogue_entry& event) {
        return std::tie(event.name, event.description, event.details, event.config, event.origin,
                        event.table, event.probed, event.probe_counts);
    };
    for (const auto& [cpu, events] : saved_events()) {
        for (const catalogue_entry& event : events) {
            EXPECT_EQ(stored(look_up(cpu, event.name, table)), stored(event));
        }
    }
    EXPECT_FALSE(catalogue(zen, table).find("PREFETCH"));
}

TEST(SavedTable, OfVersion1OpensWhole)
{
    expect_saved_events_in(SAMPLES "/saved-version-1.json");
}

TEST(SavedTable, LoadsAsAFileOrBesideAFoldersOwnTables)
{
    const scratch_folder folder;
    expect_saved_events_in(chainpmu::save_event_table(folder.path("t.json"), saved_events()));

    fs::copy(samples, folder.path("arch"), fs::copy_options::recursive);
    chainpmu::save_event_table(folder.path("arch"), saved_events());
    expect_saved_events_in(folder.path("arch"));
    EXPECT_EQ(look_up(small, "moved", folder.path("arch")).config, 0xc4U);
}

TEST(SavedTable, HasRoomForTheMostNumbersThatATableMayHave)
{
    std::vector<catalogue_entry> events(5000);
    for (std::size_t index = 0; index < events.size(); ++index) {
        catalogue_entry& event = events[index];
        std::tie(event.name, event.config, event.origin, event.probed) = std::tuple(
            'r' + std::to_string(index), index, event_origin::number, probe_result::counting);
        for (const char* workload :
             {"branches", "loads", "stores", "cache_misses", "tlb_misses", "floating_point"}) {
            event.probe_counts[workload] = 1'000'000'000;
        }
    }
    const scratch_folder folder;
    const fs::path table = chainpmu::save_event_table(folder.path("t.json"), {{small, events}});
    EXPECT_EQ(look_up(small, "r4999", table).probe_counts, events.back().probe_counts);
}

TEST(SavedTable, OfANewerVersionIsRefusedAndUnknownKeysAreNot)
{
    const scratch_folder folder;
    folder.write("new.json", R"({"Events": [[1], 2], "Format": "chainpmu-events", "Version": 2})");
    EXPECT_TRUE(throws(ENOTSUP, {"new.json", "version 2", "upgrade"},
                       [&] { const catalogue newer(small, folder.path("new.json")); }));

    folder.write("more.json", R"({"Board": {"Events": [1]}, "Format": "chainpmu-events",
        "Events": [{"EventName": "A", "EventCode": 5, "New": {"a": [1]}}], "Version": 1})");
    EXPECT_EQ(look_up(small, "a", folder.path("more.json")).config, 5U);
}

TEST(SavedTable, ReplacesAFileWholeOrNotAtAll)
{
    const scratch_folder folder;
    folder.write("t.json", "precious");
    fs::permissions(folder.path("t.json"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("t.json", folder.path("link"));
    fs::create_hard_link(folder.path("t.json"), folder.path("old"));

    auto unloadable = saved_events();
    unloadable.at(small).at(1).name = "prefetch";
    EXPECT_TRUE(throws(EINVAL, {"earlier entry"},
                       [&] { chainpmu::save_event_table(folder.path("link"), unloadable); }));
    EXPECT_EQ(folder.read("t.json"), "precious");

    chainpmu::save_event_table(folder.path("link"), saved_events());
    expect_saved_events_in(folder.path("t.json"));
    EXPECT_EQ(folder.read("old"), "precious") << "it was written in place";
    EXPECT_EQ(fs::status(folder.path("t.json")).permissions() & fs::perms::group_all,
              fs::perms::none);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
    EXPECT_TRUE(throws(ENOENT, {"cannot write to"},
                       [&] { chainpmu::save_event_table(folder.path("no/t.json"), {}); }));
}

} // namespace
