// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/table.hpp"
#include "measure/metric_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::why {
namespace {

class bar_chart {
public:
    void add(std::string_view title, int depth, std::optional<double> percent, bool is_bold,
             const std::string& remark = "")
    {
        constexpr std::size_t width = 25;
        const auto filled = static_cast<std::size_t>(
            std::lround(std::clamp(percent.value_or(0), 0.0, 100.0) * width / 100));
        const style look = is_bold ? style::bold : style::plain;
        rows_.add({{std::string(static_cast<std::size_t>(2 + 2 * depth), ' ').append(title), look},
                   {percent ? fmt::format("{:.2f}%", *percent) : "<absent>", look},
                   {percent ? fmt::format("{:.<{}}", std::string(filled, '#'), width) : "", look},
                   {remark, style::dim}});
    }

    [[nodiscard]] std::string text() const { return rows_.text(); }

private:
    table rows_{{{""}, {"", align::right}, {""}, {""}}};
};

std::string duration_text(double seconds)
{
    return seconds < 1 ? fmt::format("{:.1f} ms", seconds * 1000)
                       : fmt::format("{:.2f} s", seconds);
}

std::string tally(std::string_view what, std::optional<std::uint64_t> all, const char* which,
                  std::optional<std::uint64_t> some)
{
    return !all ? ""
                : fmt::format("  {} {}{}{}\n", with_commas(*all), what,
                              *all == 1             ? ""
                              : what.ends_with('h') ? "es"
                                                    : "s",
                              some ? fmt::format(", {} {}", with_commas(*some), which) : "");
}

std::string clock_section(const time_spent& time, const time_analysis& analysed)
{
    bar_chart bars;
    for (const time_share& each : analysed.shares) {
        bars.add(each.title, 0, each.percent, each.percent > 50);
    }
    std::string text =
        fmt::format("\nWhere the {} went{}:\n{}", duration_text(time.elapsed),
                    time.cpus > 1 ? fmt::format(" on {} CPUs", time.cpus) : "", bars.text());
    // Threads that overlap have more time than the bars can show.
    if (time.cpus == 0 && time.running + time.waiting.value_or(0) > 1.1 * time.elapsed) {
        text +=
            "  its threads together ran for " + duration_text(time.running) +
            (time.waiting ? ", and waited " + duration_text(*time.waiting) + " for a CPU" : "") +
            '\n';
    }
    return text + tally("page fault", time.faults, "read from disk", time.major_faults) +
           tally("context switch", time.switches, "forced", time.forced_switches);
}

std::string title_of(const analysis& core, bool has_others)
{
    const detail::cpu_model& model = core.seen->core.model;
    std::vector<std::string> words{!model.is_arm() ? ""
                                   : !model.name().empty()
                                       ? model.name() + " (" + model.full_id() + ')'
                                       : model.full_id(),
                                   core.seen->cpus};
    std::erase(words, "");
    const std::string title =
        paint(printable(words.empty() ? model.full_id() : join(words, ", ")), style::bold);
    if (core.cycles == 0U) {
        return title + ": it did not run there\n";
    }
    if (has_others && core.cycles_percent < negligible_percent) {
        return title + (core.cycles ? fmt::format(": only {:.1f}% of the cycles\n",
                                                  core.cycles_percent.value_or(0))
                                    : ": no cycles were counted there\n");
    }

    std::vector<std::string> facts{
        core.cycles ? with_commas(*core.cycles) + " cycles" : "",
        core.ipc ? fmt::format("{:.2f} instructions per cycle", *core.ipc) : ""};
    std::erase(facts, "");
    return title +
           (has_others ? fmt::format(": {:.0f}% of the cycles", *core.cycles_percent) : "") +
           (facts.empty() ? "" : "\n  " + join(facts, ", ")) + '\n';
}

std::string bars_of(const analysis& core)
{
    const auto& [layout, shares, obstacle, is_silent] = core.breakdown;
    if (layout == nullptr) {
        return "";
    }
    if (!obstacle.empty()) {
        return '\n' + wrapped("No breakdown: ", obstacle);
    }

    bar_chart bars;
    for (const auto& [rule, metric, event] : shares) {
        // --all has the reason for each that is absent.
        bars.add(rule->title, rule->depth, metric.value, core.largest && core.largest->rule == rule,
                 metric.value ? measure::remark_on(metric) : "");
    }
    return fmt::format("\n{}{}:\n{}", layout->heading,
                       layout->overlaps() ? " (these overlap: do not add them up)" : "",
                       bars.text());
}

std::string rates_of(const analysis& core)
{
    std::vector<metric_value> known = core.rates;
    std::erase_if(known, [](const metric_value& each) { return !each.value; });
    if (known.empty()) {
        return "";
    }
    const bool has_loss = core.largest && core.largest->rule->is_loss();
    return (has_loss ? "\nMiss rates behind the largest loss:\n" : "\nMiss rates:\n") +
           measure::metrics_as_text(known, stdout);
}

std::string next_step(const advice& next, const observation& seen)
{
    return '\n' + wrapped("Next:  ", next.text()) + "       " +
           paint("$ " + printable(next.command(seen.target)), style::bold) + '\n';
}

std::string where_section(const places& where)
{
    table rows({{"", align::right}, {""}, {""}});
    for (const place& each : where.functions) {
        rows.add({fmt::format("{:8.1f}%", each.percent),
                  {each.name, style::bold},
                  std::filesystem::path(each.file).filename().string()});
    }
    std::string text = "\n";
    if (!rows.empty()) {
        text += where.event.empty()
                    ? "The kernel's functions in which it slept:\n"
                    : fmt::format("The functions with most of {}, in {} samples:\n",
                                  in_quotes(where.event), with_commas(where.samples));
        text += rows.text();
    }
    for (const std::string& note : where.notes) {
        text += wrapped("Note:  ", note);
    }
    return text;
}

} // namespace

std::string screen(const observation& seen, const explanation& whole, bool lists_all)
{
    std::string text = "\nWhy " + printable(seen.subject) + " takes its time\n";
    const bool clock_answers = whole.time && whole.time->advice;
    if (whole.time) {
        text += clock_section(*seen.time, *whole.time);
    }
    if (clock_answers || whole.cores.empty() || !whole.cores.front().advice) {
        text += next_step(whole.answer, seen);
    }

    for (const analysis& core : whole.cores) {
        if (!core.advice && !core.cycles && !core.cycles_percent) {
            continue;
        }
        text += '\n' + title_of(core, whole.cores.size() > 1 && core.cycles_percent);
        if (!whole.matters(core) && !(lists_all && core.advice)) {
            continue;
        }
        text += bars_of(core);
        text += lists_all ? "\nAll metrics:\n" + measure::metrics_as_text(core.metrics, stdout)
                          : rates_of(core);
        if (whole.matters(core) && (!clock_answers || core.advice->cause != cause::unknown)) {
            text += next_step(*core.advice, seen);
        }
        text += core.cannot_tell.empty() ? "" : wrapped("Limit: ", core.cannot_tell);
    }

    text += whole.where ? where_section(*whole.where) : "";
    text += whole.notes.empty() ? "" : "\n";
    for (const std::string& note : whole.notes) {
        text += wrapped("Note:  ", note);
    }
    return text;
}

} // namespace chainpmu::cli::why
