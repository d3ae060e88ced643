// SPDX-License-Identifier: MIT
// Holds "chainpmu why", and the manual's table of cores, to cases.txt.
#include "../assertions.hpp"
#include "support/text.hpp"
#include "why/explanation.hpp"
#include "why/perf_command.hpp"
#include "why/perf_counts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

namespace cases_test {
namespace {

namespace why = chainpmu::cli::why;
namespace metrics = chainpmu::detail::metrics;
using chainpmu::split;
using chainpmu::trim;
using words = std::vector<std::string>;

words pieces_of(const std::string& text, char separator)
{
    words pieces = split(text, separator);
    for (std::string& each : pieces) {
        each = trim(each);
    }
    std::erase(pieces, "");
    return pieces;
}

std::pair<std::string, std::string> name_and_value(const std::string& word)
{
    return {word.substr(0, word.find('=')), word.substr(word.find('=') + 1)};
}

struct statement {
    std::string keyword;
    // What stands between the bars. There are always four.
    words fields;
    std::string place;
};

std::vector<statement> statements()
{
    std::vector<std::pair<std::string, int>> lines;
    std::ifstream file(WHY_TESTS "/cases.txt");
    int number = 0;
    for (std::string line; ++number, std::getline(file, line);) {
        if (line.starts_with(' ')) {
            lines.back().first += line;
        } else if (!line.empty() && !line.starts_with('#')) {
            lines.emplace_back(line + ' ', number);
        }
    }

    std::vector<statement> all;
    for (const auto& [line, start] : lines) {
        words fields = split(line.substr(line.find(' ')), '|');
        fields.resize(4);
        all.push_back({line.substr(0, line.find(' ')), fields, fmt::format("cases.txt:{}", start)});
    }
    return all;
}

void expect_diagnosis(const why::advice& answer, const std::string& expected)
{
    const words wanted = pieces_of(expected, ' ');
    EXPECT_EQ(why::wording_of(answer.cause).name, wanted.at(0)) << answer.text();
    // BR_MIS_PRED stands for its twin at retirement too.
    EXPECT_TRUE(answer.event == wanted.at(1) || answer.event == wanted[1] + "_retired")
        << answer.event;
}

std::string perf_line(const std::string& event, const std::string& count)
{
    return (count == "none" ? "<not counted>" : count) + "  " + event + '\n';
}

void expect_value(const why::analysis& core, const std::string& expected)
{
    const auto [name, value] = name_and_value(expected);
    const auto found = std::find_if(core.metrics.begin(), core.metrics.end(),
                                    [name = name](const auto& each) { return each.name == name; });
    ASSERT_NE(found, core.metrics.end()) << name;
    EXPECT_EQ(
        fmt::format("{:.{}f}", found->value.value_or(NAN), value.size() - value.find('.') - 1),
        value)
        << name;
}

// The cases must not depend on the tables that this machine has installed.
class WhyCases : public testing::Test {
protected:
    void SetUp() override
    {
        folder_.write("none.json", "[]");
        chainpmu::use_event_tables(folder_.path("none.json"));
    }
    void TearDown() override { chainpmu::use_event_tables({}); }

private:
    const scratch_folder folder_;
};

TEST_F(WhyCases, PublishedCountsGetTheirValuesAndTheirDiagnosis)
{
    int tried = 0;
    for (const auto& [keyword, fields, place] : statements()) {
        for (const std::string& core :
             keyword == "published" ? pieces_of(fields[0], ',') : words{}) {
            SCOPED_TRACE(fmt::format("{}: {}", place, core));
            std::string text;
            for (const std::string& word : pieces_of(fields[2], ' ')) {
                text += std::apply(perf_line, name_and_value(word));
            }
            const why::observation seen = why::read_perf_counts(text, "-", {core});
            const why::explanation whole = why::explain(seen, {});

            expect_diagnosis(whole.answer, fields[1]);
            for (const std::string& word : pieces_of(fields[3], ' ')) {
                expect_value(whole.cores.at(0), word);
            }
            ++tried;
        }
    }
    EXPECT_GT(tried, 0);
}

// One core of a family, which answers the events of --perf-command with made-up counts.
class made_up_core {
public:
    explicit made_up_core(const std::string& name) : name_(name), core_(metrics::core::named(name))
    {
        const std::string line = why::perf_command({core_, {}}, false, {});
        for (const std::string& group : pieces_of(line.substr(line.find('{')), '{')) {
            const words events = split(group.substr(0, group.find('}')), ',');
            asked_.insert(asked_.end(), events.begin(), events.end());
        }
    }

    [[nodiscard]] why::observation observe(const std::string& counts) const
    {
        std::map<std::string, std::string> given{{"cycles", "1000"}, {"inst_retired", "500"}};
        for (const std::string& word : pieces_of(counts, ' ')) {
            given[name_and_value(word).first] = name_and_value(word).second;
        }
        std::string text;
        for (const std::string& written : asked_) {
            const std::string event = core_.name_of({.name = written});
            const std::string count = given.contains(event) ? given.at(event) : "0.1";
            // A core whose width is not published gets six slots, which it must work out.
            const bool is_of_slots = event.starts_with("stall_slot") || event.starts_with("op_");
            const double slots = core_.slots != 0 ? static_cast<double>(core_.slots) : 6;
            const std::optional<double> rate = chainpmu::parse_real(count);
            text += perf_line(written,
                              rate ? fmt::format("{:.0f}", *rate * 1000 * (is_of_slots ? slots : 1))
                                   : count);
        }
        return why::read_perf_counts(text, "-", {name_});
    }

    // Reading the metrics takes most of the time, and they depend only on the key.
    why::advice diagnose(const why::observation& seen)
    {
        const metrics::core& core = seen.cores.at(0).core;
        const auto [table, is_new] = tables_.try_emplace({core.proven, core.model.revision}, core,
                                                         std::vector<std::filesystem::path>{});
        return why::analyse(table->second, seen.cores[0], true).advice.value();
    }

private:
    std::string name_;
    metrics::core core_;
    words asked_;
    std::map<std::pair<std::set<std::string>, std::uint32_t>, metrics::metric_table> tables_;
};

struct family {
    std::string row;
    words cores;
    words bars{};
    std::vector<statement> cases{};
    std::set<std::string> diagnoses{};
};

std::vector<family> families()
{
    std::vector<family> all;
    std::string base;
    for (statement next : statements()) {
        const words list = pieces_of(next.fields[0], ',');
        const words names = pieces_of(next.fields[0], ' ');
        if (next.keyword == "family") {
            all.push_back(
                {fmt::format("| {} | {} |", trim(next.fields[0]), trim(next.fields[1])), list});
            base.clear();
        } else if (next.keyword == "also") {
            all.back().cores.insert(all.back().cores.end(), list.begin(), list.end());
        } else if (next.keyword == "bars") {
            all.back().bars = names;
        } else if (next.keyword == "base") {
            base += next.fields[0];
        } else if (next.keyword == "case") {
            next.fields[1].insert(0, base);
            all.back().cases.push_back(next);
            all.back().diagnoses.insert(names.at(0));
        } else if (next.keyword == "never") {
            all.back().diagnoses.insert(names.begin(), names.end());
        } else {
            EXPECT_EQ(next.keyword, "published") << next.place;
        }
    }
    return all;
}

words bars_in(const why::observation& seen)
{
    const why::explanation whole = why::explain(seen, {});
    words names;
    for (const why::share& each : whole.cores.at(0).breakdown.shares) {
        names.push_back(each.metric.name);
    }
    return names;
}

TEST_F(WhyCases, EveryCoreGetsItsFamilysBarsAndDiagnoses)
{
    for (const family& each : families()) {
        for (const std::string& name : each.cores) {
            made_up_core core(name);
            EXPECT_EQ(bars_in(core.observe(each.cases.at(0).fields[1])), each.bars) << name;
            // A design under another name has the same metrics, as its bars show.
            const chainpmu::detail::cpu_model model = chainpmu::detail::model_named(name);
            if (model.design() != model.name()) {
                continue;
            }
            for (const auto& [keyword, fields, place] : each.cases) {
                SCOPED_TRACE(fmt::format("{}: {}", place, name));
                const words exempt = pieces_of(fields[2], ',');
                if (std::count(exempt.begin(), exempt.end(), name) == 0) {
                    const why::observation seen = core.observe(fields[1]);
                    expect_diagnosis(core.diagnose(seen), fields[0]);
                }
            }
        }
    }
}

TEST_F(WhyCases, EveryFamilyHasACaseForEveryAdviceOnCycles)
{
    std::set<std::string> all;
    for (const why::wording& each : why::wordings()) {
        if (each.cause >= why::cause::fetch) {
            all.emplace(each.name);
        }
    }
    for (const family& each : families()) {
        EXPECT_EQ(each.diagnoses, all) << each.row;
    }
}

TEST_F(WhyCases, TheManualsTableHasTheFamilies)
{
    words in_manual;
    std::ifstream manual(WHY_MANUAL);
    for (std::string line; std::getline(manual, line);) {
        if (line.starts_with("| ") && !line.starts_with("| Core |")) {
            in_manual.push_back(line);
        }
    }
    words in_cases;
    for (const family& each : families()) {
        in_cases.push_back(each.row);
    }
    EXPECT_FALSE(in_cases.empty());
    EXPECT_EQ(in_manual, in_cases);
}

} // namespace
} // namespace cases_test
