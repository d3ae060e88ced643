// SPDX-License-Identifier: MIT
#include "baseline.hpp"

#include "catalogue/saved_files.hpp"
#include "frame/command.hpp"
#include "frame/input.hpp"
#include "frame/json.hpp"
#include "frame/shell_words.hpp"
#include "resolve/resolver.hpp"
#include "support/error.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace chainpmu::cli::compare {
namespace {

// Version 1 has one benchmark, which its header describes, and no trimmed means.
constexpr detail::file_format baseline_format{"chainpmu-baseline", 2};

auto find_benchmark(auto& benchmarks, const std::string& name)
{
    return std::find_if(benchmarks.begin(), benchmarks.end(),
                        [&](const side& each) { return each.name == name; });
}

// The first release saved the arguments too.
std::string program_in(const std::string& command)
{
    try {
        return quote_command({split_command(command).front()});
    } catch (const usage_error&) {
        return quote_command({command.substr(0, command.find(' '))});
    }
}

side benchmark_in(const detail::table_entry& entry)
{
    return {entry.text("Benchmark"),
            entry.text("Command"),
            program_in(entry.text("Command")),
            {entry.text("Cpu"), entry.text("Kernel"), entry.text("Governor")}};
}

series series_in(const detail::table_entry& entry, bool is_trimmed)
{
    const auto runs = [&](const std::string& key) {
        if (entry.number(key) < 2U) {
            entry.refuse("it needs 2 " + key + " or more; save the baseline again");
        }
        return *entry.number(key);
    };
    const auto amount = [&](const std::string& key) {
        if (!entry.real(key) || entry.real(key) > 0x1p64) {
            entry.refuse("it needs the " + key + " of a count; save the baseline again");
        }
        return *entry.real(key);
    };

    series read = series::of_summary(runs("Runs"), amount("Mean"), amount("Deviation"));
    if (is_trimmed) {
        read.kept_runs = runs("KeptRuns");
        read.trimmed_mean = amount("TrimmedMean");
        read.standard_error = amount("StandardError");
    }
    return read;
}

quantity quantity_in(const detail::table_entry& entry, bool is_trimmed)
{
    if (entry.text("EventName").empty()) {
        entry.refuse("it needs an EventName; save the baseline again");
    }
    try {
        if (!entry.text("Event").empty()) {
            detail::parse_event(entry.text("Event"));
        }
    } catch (const mistake& error) {
        entry.refuse(message_of(error));
    }
    return {entry.text("EventName"), entry.text("Event"), entry.text("Unit"),
            series_in(entry, is_trimmed)};
}

std::string listed_names(const std::vector<side>& benchmarks)
{
    std::vector<std::string> names;
    names.reserve(benchmarks.size());
    for (const side& each : benchmarks) {
        names.push_back(each.name.empty() ? "one without a name" : in_quotes(each.name));
    }
    return join(names, ", ");
}

bool names_a_benchmark(const std::string& file)
{
    std::ifstream text(file);
    for (std::string line; std::getline(text, line);) {
        if (line.find(R"("Benchmark": ")") != std::string::npos &&
            line.find(R"("Benchmark": "")") == std::string::npos) {
            return true;
        }
    }
    return false;
}

} // namespace

std::vector<side> read_baseline(const std::string& file)
{
    if (std::error_code error; file != "-" && !std::filesystem::exists(file, error) && !error) {
        fail(ENOENT, "there is no baseline " + in_quotes(file) +
                         ": make one with 'chainpmu compare --save FILE COMMAND'");
    }

    std::vector<side> benchmarks;
    std::optional<side> of_version_1;
    const auto read_header = [&](const detail::table_entry& header) {
        if (header.number("Version") == 1U) {
            of_version_1 = benchmark_in(header);
        }
    };
    detail::for_each_saved_entry(
        read_input(file), file, baseline_format, read_header,
        [&](const detail::table_entry& entry) {
            const side described = of_version_1 ? *of_version_1 : benchmark_in(entry);
            auto benchmark = find_benchmark(benchmarks, described.name);
            if (benchmark == benchmarks.end()) {
                benchmark = benchmarks.insert(benchmark, described);
            }
            benchmark->quantities.push_back(quantity_in(entry, !of_version_1));
        });
    return benchmarks;
}

std::vector<side> benchmarks_named(const std::vector<std::string>& names,
                                   const std::vector<side>& baseline, const std::string& file)
{
    if (names.size() == 1 && baseline.size() == 1 &&
        (names[0].empty() || baseline[0].name.empty())) {
        return baseline;
    }

    std::vector<side> chosen;
    for (const std::string& name : names) {
        const auto found = find_benchmark(baseline, name);
        if (found == baseline.end() && name.empty()) {
            throw usage_error(in_quotes(file) + " has several benchmarks: give --name one of " +
                              listed_names(baseline));
        }
        if (found == baseline.end()) {
            throw std::runtime_error(in_quotes(file) + " has no benchmark " + in_quotes(name) +
                                     ", only " + listed_names(baseline) +
                                     ": add it with --save and --name, without --baseline");
        }
        chosen.push_back(*found);
    }
    return chosen;
}

std::vector<side> benchmarks_to_keep(const std::string& file, bool adds_names)
{
    std::error_code missing;
    if (file == "-" || !std::filesystem::is_regular_file(file, missing) ||
        std::filesystem::is_empty(file, missing)) {
        return {};
    }
    try {
        return read_baseline(file);
    } catch (const std::system_error& error) {
        // A later release's file may have other benchmarks, and so may a damaged one.
        if (adds_names || error.code().value() == ENOTSUP || names_a_benchmark(file)) {
            throw std::runtime_error("cannot add to " + in_quotes(file) +
                                     ", so remove it or name another file: " + message_of(error));
        }
        return {};
    }
}

std::string baseline_text(std::vector<side> kept, const std::vector<side>& measured)
{
    for (const side& each : measured) {
        const auto old = find_benchmark(kept, each.name);
        (old == kept.end() ? kept.emplace_back() : *old) = each;
    }

    json events = json::array();
    for (const side& benchmark : kept) {
        for (const quantity& each : benchmark.quantities) {
            if (!each.counted) {
                continue;
            }
            events.push_back({{"Benchmark", benchmark.name},
                              {"Command", benchmark.program},
                              {"Cpu", benchmark.conditions.cpu},
                              {"Kernel", benchmark.conditions.kernel},
                              {"Governor", benchmark.conditions.governor},
                              {"EventName", each.name},
                              {"Event", each.event},
                              {"Unit", each.unit},
                              {"Runs", each.counted->runs},
                              {"Mean", each.counted->mean},
                              {"Deviation", each.counted->deviation},
                              {"KeptRuns", each.counted->kept_runs},
                              {"TrimmedMean", each.counted->trimmed_mean},
                              {"StandardError", each.counted->standard_error}});
        }
    }
    return detail::saved_file_text(baseline_format, {{"Events", events}});
}

} // namespace chainpmu::cli::compare
