// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "perf_text/filter_option.hpp"
#include "perf_text/recording.hpp"
#include "perf_text/script_text.hpp"
#include "perf_text/shares.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <boost/container_hash/hash.hpp>
#include <nlohmann/json.hpp>
#include <tsl/robin_map.h>

#include <algorithm>
#include <deque>

namespace chainpmu::cli::branches {
namespace {

using namespace perf_text;

struct branches_arguments : arguments {
    option file = recording_option(this);
    option filter =
        add("-j,--filter", "SPEC", "only the branches that 'perf record -j SPEC' would select",
            {.suggest = filter_words});
    option top = add("-n,--top", "N", "rows in each list (default: 10)");
    option force = force_flag(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

struct tally {
    std::uint64_t branches = 0;
    std::uint64_t mispredicted = 0;
    // The branches for which the hardware says whether they were mispredicted.
    std::uint64_t with_prediction = 0;
    std::uint64_t in_transaction = 0;
    std::uint64_t aborts = 0;
    std::uint64_t not_taken = 0;

    void add(const branch_text& branch)
    {
        const branch_entry& entry = branch.entry;
        ++branches;
        mispredicted += entry.mispredicted ? 1 : 0;
        with_prediction += entry.mispredicted || entry.predicted ? 1 : 0;
        in_transaction += entry.in_transaction ? 1 : 0;
        aborts += entry.abort ? 1 : 0;
        not_taken += branch.not_taken ? 1 : 0;
    }
};

// The addresses that a branch goes from and to.
using edge = std::pair<std::uint64_t, std::uint64_t>;
using edge_row = std::pair<edge, tally>;

struct report {
    tally total;
    std::uint64_t distinct = 0;
    std::uint64_t filtered_out = 0;
    std::uint64_t unused_slots = 0;
    std::vector<edge_row> hottest;
    std::vector<edge_row> most_mispredicted;
};

// Ties go by address.
std::vector<edge_row> ranking(const std::deque<edge_row>& edges, std::uint64_t tally::* measure,
                              std::uint64_t length)
{
    std::vector<edge_row> rows(std::min<std::uint64_t>(length, edges.size()));
    std::partial_sort_copy(edges.begin(), edges.end(), rows.begin(), rows.end(),
                           [measure](const auto& a, const auto& b) {
                               return std::tie(b.second.*measure, a.first) <
                                      std::tie(a.second.*measure, b.first);
                           });
    std::erase_if(rows, [measure](const edge_row& row) { return row.second.*measure == 0; });
    return rows;
}

report make_report(const branches_arguments& given, branch_filter filter)
{
    const std::uint64_t length = given.top.number(1).value_or(10);
    branch_selector selector(filter);
    // With a million edges, std::unordered_map takes three times as long as all the rest. A flat
    // map is mostly empty, so it holds pointers and not the tallies themselves.
    std::deque<edge_row> edges;
    tsl::robin_map<edge, tally*, boost::hash<edge>> by_edge;
    std::vector<branch_text> branches;
    report result;

    const recording_kind kind{
        .data = "branches",
        .remedy = "record with 'perf record -b', or with Arm SPE and a perf newer than 6.12",
        // perf makes stacks of an Arm SPE trace only if it is asked to.
        .attempts = {{"-F", "brstack"}, {"-F", "brstack", "--itrace=bl"}}};
    read_recording(given.file, given.force, kind, [&](std::string_view line) {
        parse_branch_stack(line, branches);
        const std::size_t unused =
            std::erase_if(branches, [](const auto& branch) { return branch.entry.is_unused(); });
        result.unused_slots += unused;

        for (const branch_text& branch : branches) {
            if (selector.selects(branch.entry)) {
                const edge key{branch.entry.from, branch.entry.to};
                tally*& own = by_edge[key];
                own = own != nullptr ? own : &edges.emplace_back(key, tally{}).second;
                own->add(branch);
                result.total.add(branch);
            } else {
                ++result.filtered_out;
            }
        }
        if (!branches.empty()) {
            return line_content::data;
        }
        return unused > 0 ? line_content::placeholders : line_content::nothing;
    });

    selector.finish();
    if (selector.untyped() > 0) {
        complain("branches left out for having no type: " + with_commas(selector.untyped()));
    }
    result.distinct = edges.size();
    result.hottest = ranking(edges, &tally::branches, length);
    result.most_mispredicted = ranking(edges, &tally::mispredicted, length);
    return result;
}

json to_json(const tally& tally)
{
    return {{"branches", tally.branches},
            {"mispredicted", tally.mispredicted},
            {"with_prediction", tally.with_prediction},
            {"in_transaction", tally.in_transaction},
            {"aborts", tally.aborts},
            {"not_taken", tally.not_taken}};
}

json to_json(const std::vector<edge_row>& rows)
{
    json list = json::array();
    for (const auto& [edge, tally] : rows) {
        list.push_back({{"from", hex(edge.first)}, {"to", hex(edge.second)}});
        list.back().update(to_json(tally));
    }
    return list;
}

std::string as_json(const report& report, branch_filter filter)
{
    json document = to_json(report.total);
    document.update({{"distinct", report.distinct},
                     {"unused_slots", report.unused_slots},
                     {"filter", filter.request().spelling()},
                     {"filtered_out", report.filtered_out},
                     {"hottest", to_json(report.hottest)},
                     {"most_mispredicted", to_json(report.most_mispredicted)}});
    return json_text(document);
}

std::string as_csv(const report& report)
{
    std::string text = csv_line({"list", "from", "to", "branches", "mispredicted",
                                 "with_prediction", "in_transaction", "aborts"});
    const auto add = [&text](const char* list, const std::string& from, const std::string& to,
                             const tally& tally) {
        text += csv_line({list, from, to, std::to_string(tally.branches),
                          std::to_string(tally.mispredicted), std::to_string(tally.with_prediction),
                          std::to_string(tally.in_transaction), std::to_string(tally.aborts)});
    };

    add("total", "", "", report.total);
    for (const auto& [list, rows] : {std::pair{"hottest", &report.hottest},
                                     {"most_mispredicted", &report.most_mispredicted}}) {
        for (const auto& [edge, tally] : *rows) {
            add(list, hex(edge.first), hex(edge.second), tally);
        }
    }
    return text;
}

std::string as_text(const char* title, const std::vector<edge_row>& rows, const tally& total)
{
    constexpr align right = align::right;
    table lines({{"from"},
                 {"to"},
                 {total.not_taken > 0 ? "seen" : "taken", right},
                 {"share", right},
                 {"missed", right},
                 {"rate", right},
                 {"in tx", right},
                 {"aborts", right},
                 {""}});

    for (const auto& [edge, tally] : rows) {
        const bool known = tally.with_prediction > 0;
        lines.add({hex(edge.first), hex(edge.second), with_commas(tally.branches),
                   percentage(tally.branches, total.branches),
                   known ? with_commas(tally.mispredicted) : "-",
                   known ? percentage(tally.mispredicted, tally.with_prediction) : "-",
                   percentage(tally.in_transaction, tally.branches),
                   percentage(tally.aborts, tally.branches),
                   tally.not_taken > 0 ? with_commas(tally.not_taken) + " not taken" : ""});
    }
    return rows.empty() ? "" : '\n' + paint(title, style::bold) + '\n' + lines.text();
}

std::string as_text(const report& report)
{
    const tally& total = report.total;
    table totals({{""}, {"", align::right}, {""}});
    const auto add = [&totals](const char* name, std::uint64_t part, std::uint64_t whole) {
        totals.add({name, with_commas(part), percentage(part, whole)});
    };

    totals.add(
        {"branches", with_commas(total.branches), with_commas(report.distinct) + " distinct"});
    if (total.with_prediction > 0) {
        add("mispredicted", total.mispredicted, total.with_prediction);
    } else if (total.branches > 0) {
        totals.add({"mispredicted", "-", "not recorded"});
    }
    add("in a transaction", total.in_transaction, total.branches);
    add("aborts", total.aborts, total.branches);
    if (total.not_taken > 0) {
        add("not taken", total.not_taken, total.branches);
    }
    if (report.filtered_out > 0) {
        totals.add({"filtered out", with_commas(report.filtered_out), ""});
    }
    return totals.text() + as_text("Hottest", report.hottest, total) +
           as_text("Most mispredicted", report.most_mispredicted, total);
}

int run_branches(const branches_arguments& given)
try {
    const branch_filter filter = read_filter(given.filter.text().value_or("any"),
                                             branch_filter::decode, branch_filter::parse);
    const report report = make_report(given, filter);

    if (given.json.is_given()) {
        print(as_json(report, filter));
    } else {
        print(given.csv.is_given() ? as_csv(report) : as_text(report));
    }
    return exit_success;
} catch (const std::bad_alloc&) {
    // By now the table has been freed, so there is room for the message.
    fail(ENOMEM, "out of memory for the recording's distinct branches, which take about 130 bytes "
                 "each; raise 'ulimit -v', count fewer with --filter, or give a part of the "
                 "recording with 'perf script -F brstack --time'");
}

} // namespace

command subcommand()
{
    return {.name = "branches",
            .summary = "Show the hottest and the most mispredicted branches of a recording",
            .examples = {{"chainpmu branches perf.data", "after 'perf record -b'"},
                         {"chainpmu branches --filter any_call,u perf.data",
                          "after 'perf record -j any,save_type'"},
                         {"perf script -F brstack | chainpmu branches -", "from text"}},
            .run = run_branches};
}

} // namespace chainpmu::cli::branches
