// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "memory_summary.hpp"
#include "perf_text/recording.hpp"
#include "perf_text/shares.hpp"
#include "support/error.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace chainpmu::cli::memory {
namespace {

using namespace perf_text;

struct memory_arguments : arguments {
    option file = recording_option(this);
    option force = force_flag(this);
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

struct section {
    const char* key;
    const char* title;
    std::vector<access_group> groups;
};

std::vector<section> sections_of(const memory_summary& summary)
{
    return {{"levels", "Served by", summary.by_level()},
            {"operations", "Operation", summary.by_operation()},
            {"snoop", "Snoop", summary.by_snoop()},
            {"tlb", "TLB", summary.by_tlb()},
            {"latencies", "Latency", summary.by_latency()}};
}

std::vector<access_group> totals_of(const memory_summary& summary)
{
    return {{"all", summary.total()}, {"remote", summary.remote()}, {"locked", summary.locked()}};
}

std::optional<double> mean_latency(const memory_summary& summary, const access_tally& tally)
{
    return summary.has_latency() && tally.timed > 0
               ? std::optional(share(tally.total_latency, tally.timed))
               : std::nullopt;
}

std::string latency_text(const memory_summary& summary, const access_tally& tally)
{
    const std::optional<double> mean = mean_latency(summary, tally);
    return mean ? fmt::format("{:.1f}", *mean) : "";
}

json latency_json(const memory_summary& summary, const access_tally& tally)
{
    const std::optional<double> mean = mean_latency(summary, tally);
    return mean ? json{{"min", tally.least_latency},
                       {"mean", *mean},
                       {"max", tally.greatest_latency}}
                : json();
}

std::string as_json(const memory_summary& summary, std::uint64_t without_source)
{
    json document{{"accesses", summary.total().accesses},
                  {"remote", summary.remote().accesses},
                  {"locked", summary.locked().accesses},
                  {"without_source", without_source},
                  {"latency", latency_json(summary, summary.total())}};

    for (const section& section : sections_of(summary)) {
        json& list = document[section.key] = json::array();
        for (const auto& [name, tally] : section.groups) {
            list.push_back({{"name", name},
                            {"accesses", tally.accesses},
                            {"share", share(tally.accesses, summary.total().accesses)},
                            {"latency", latency_json(summary, tally)}});
        }
    }
    return json_text(document);
}

std::string as_csv(const memory_summary& summary)
{
    std::vector<section> sections = sections_of(summary);
    sections.insert(sections.begin(), {"total", "", totals_of(summary)});

    std::string text = csv_line({"list", "name", "accesses", "share", "mean_latency"});
    for (const section& section : sections) {
        for (const auto& [name, tally] : section.groups) {
            text +=
                csv_line({section.key, name, std::to_string(tally.accesses),
                          fmt::format("{:.6f}", share(tally.accesses, summary.total().accesses)),
                          latency_text(summary, tally)});
        }
    }
    return text;
}

// A share too small for one mark gets a dot, so that it does not look like none.
std::string bar(double share)
{
    constexpr double full = 30;
    std::string text(static_cast<std::size_t>(std::lround(share * full)), '#');
    return text.empty() && share > 0 ? "." : text;
}

std::string as_text(const memory_summary& summary, std::uint64_t without_source)
{
    constexpr align right = align::right;
    const std::uint64_t all = summary.total().accesses;
    table lines({{""},
                 {"accesses", right},
                 {"share", right},
                 {summary.has_latency() ? "latency" : "", right},
                 {""}});
    const auto add = [&](const std::vector<access_group>& groups, const std::string& indent) {
        for (const auto& [name, tally] : groups) {
            lines.add({indent + name,
                       with_commas(tally.accesses),
                       percentage(tally.accesses, all),
                       latency_text(summary, tally),
                       {bar(share(tally.accesses, all)), style::good}});
        }
    };

    add(totals_of(summary), "");
    for (const section& section : sections_of(summary)) {
        if (!section.groups.empty()) {
            lines.add({"", "", "", "", ""});
            lines.add({{section.title, style::bold}, "", "", "", ""});
            add(section.groups, "  ");
        }
    }

    std::string text = lines.text() + '\n';
    text += summary.has_latency()
                ? fmt::format("Latencies are means, in the PMU's unit, and range from {} to {}.\n",
                              summary.total().least_latency, summary.total().greatest_latency)
                : "There are no latencies: they need 'perf record -W' and the weight field.\n";
    if (without_source > 0) {
        text += "Samples left out for having no data source: " + with_commas(without_source) + '\n';
    }
    return text;
}

int run_memory(const memory_arguments& given)
try {
    const recording_kind kind{
        .data = "data sources",
        .remedy = "record with 'perf mem record'",
        // --itrace=M gives each access of an Arm SPE trace once.
        .attempts = {{"-F", "data_src,weight", "--itrace=M"}, {"-F", "data_src", "--itrace=M"}}};
    memory_summary spe_memory;
    memory_summary others;
    std::uint64_t without_source = 0;

    read_recording(given.file, given.force, kind, [&](std::string_view line) {
        const std::optional<access_text> access = parse_access(line);
        if (!access) {
            return line_content::nothing;
        }
        if (!access->source.is_available()) {
            ++without_source;
            return line_content::placeholders;
        }
        (access->is_spe_memory ? spe_memory : others).add(*access);
        return line_content::data;
    });

    // Beside "memory", perf repeats each SPE access as l1d-access, tlb-access and so on.
    const memory_summary& summary = spe_memory.total().accesses > 0 ? spe_memory : others;
    if (given.json.is_given()) {
        print(as_json(summary, without_source));
    } else {
        print(given.csv.is_given() ? as_csv(summary) : as_text(summary, without_source));
    }
    return exit_success;
} catch (const std::bad_alloc&) {
    // Real hardware names a few dozen levels at most.
    fail(ENOMEM, "out of memory for the recording's distinct data sources; check that the number "
                 "before '|OP' is perf's data_src, or raise 'ulimit -v'");
}

} // namespace

command subcommand()
{
    return {.name = "memory",
            .summary = "Show where the memory accesses of a recording were served",
            .examples = {{"chainpmu memory perf.data", "after 'perf mem record'"},
                         {"perf script -F data_src,weight --itrace=M | chainpmu memory -",
                          "from text"}},
            .run = run_memory};
}

} // namespace chainpmu::cli::memory
