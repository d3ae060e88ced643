// SPDX-License-Identifier: MIT
#include "side.hpp"

#include "catalogue/saved_files.hpp"
#include "frame/command.hpp"
#include "frame/json.hpp"
#include "frame/shell_words.hpp"
#include "resolve/resolver.hpp"
#include "support/error.hpp"

#include <nlohmann/json.hpp>

namespace chainpmu::cli::compare {
namespace {

constexpr detail::file_format baseline_format{"chainpmu-baseline", 1};

} // namespace

std::string side::program() const
{
    try {
        return quote_command({split_command(command).at(0)});
    } catch (const usage_error&) {
        // A baseline may say anything.
        return command.substr(0, command.find(' '));
    }
}

std::string baseline_text(const side& measured)
{
    json events = json::array();
    for (const quantity& each : measured.quantities) {
        if (each.counted) {
            events.push_back({{"EventName", each.name},
                              {"Event", each.event},
                              {"Unit", each.is_nanoseconds ? "ns" : ""},
                              {"Runs", each.counted->runs},
                              {"Mean", each.counted->mean},
                              {"Deviation", each.counted->deviation}});
        }
    }
    return detail::saved_file_text(
        baseline_format,
        {{"Command", measured.program()}, {"Cpu", measured.cpu}, {"Events", events}});
}

side read_baseline(const std::string& text, const std::filesystem::path& file)
{
    side read;
    const auto read_header = [&](const detail::table_entry& header) {
        read.command = header.text("Command");
        read.cpu = header.text("Cpu");
    };
    detail::for_each_saved_entry(text, file, baseline_format, read_header, [&](const auto& entry) {
        const std::optional<double> mean = entry.real("Mean");
        const std::optional<double> deviation = entry.real("Deviation");
        const std::uint64_t runs = entry.number("Runs").value_or(0);
        if (entry.text("EventName").empty() || runs < 2 || !mean || !deviation ||
            std::max(mean, deviation) > 0x1p64) {
            entry.refuse("it needs an EventName, 2 Runs or more, and the Mean and Deviation of a "
                         "count; save it again");
        }
        try {
            if (!entry.text("Event").empty()) {
                detail::parse_event(entry.text("Event"));
            }
        } catch (const mistake& error) {
            entry.refuse(message_of(error));
        }
        read.quantities.push_back({entry.text("EventName"), entry.text("Event"),
                                   entry.text("Unit") == "ns", series{runs, *mean, *deviation}});
    });
    return read;
}

} // namespace chainpmu::cli::compare
