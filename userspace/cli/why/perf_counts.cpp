// SPDX-License-Identifier: MIT
#include "perf_counts.hpp"

#include "frame/output.hpp"
#include "resolve/resolver.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace chainpmu::cli::why {
namespace {

constexpr std::size_t most_counts = 5000;
constexpr std::string_view separators = ",;\t|";

// perf quotes nothing, not even the commas between an event's slashes. A spreadsheet does.
std::vector<std::string> columns_of(const std::string& line)
{
    const std::size_t first = line.find_first_of(separators);
    if (first == std::string::npos) {
        return {line};
    }
    std::vector<std::string> columns;
    for (const std::string& piece : split(line, line[first])) {
        if (columns.size() == 3 && std::count(columns[2].begin(), columns[2].end(), '/') == 1) {
            columns[2] += ',' + trim(piece, " \r\"");
        } else {
            // Where commas do not separate, some locales have them in numbers.
            columns.push_back(
                join(split(trim(piece, " \t\r\"'"), ','), columns.size() == 2 ? "," : "."));
        }
    }
    return columns;
}

class perf_reader {
public:
    perf_reader(const std::filesystem::path& file, const metrics::core& core, std::string pmu)
        : file_(file), core_(core), pmu_(std::move(pmu))
    {
    }

    void read_line(const std::string& line)
    {
        ++number_;
        std::vector<std::string> columns = columns_of(line);
        // Lines with no value hold perf's own metrics.
        if (columns.front().empty() || columns.front().starts_with('#') || trim(line).empty()) {
            return;
        }
        if (columns.size() < 3 || columns.front().find_first_of("0123456789<-") != 0) {
            skipped_.push_back(number_);
            return;
        }
        if (++count_ > most_counts) {
            refuse("a file may have at most " + std::to_string(most_counts) + " counts; split it");
        }

        // The spread of perf stat -r.
        if (columns.size() > 3 && columns[3].ends_with('%')) {
            columns.erase(columns.begin() + 3);
        }
        const std::optional<double> value = parse_real(columns[0]);
        // "1.234" events would be a thousand, as a spreadsheet writes it.
        const bool is_grouped = columns[1].empty() && value && *value != std::floor(*value);
        if (is_grouped || columns.size() < 5 || (!value && !columns[0].starts_with('<')) ||
            value >= 0x1p64 || parse_real(columns[1]) || !parse_real(columns[3]) ||
            parse_real(columns[4]).value_or(101) > 100) {
            refuse("expected COUNT,UNIT,EVENT,TIME,PERCENT and found " + in_quotes(trim(line)) +
                   "; run 'LC_ALL=C perf stat -x,' without -I, -A, -G or --per-core");
        }
        add(columns, value);
    }

    observation finish()
    {
        if (pmus_.size() > 1 || (!pmu_.empty() && pmus_.empty())) {
            fail_in_file(EINVAL, file_,
                         "types of core must not be mixed: give --pmu one of its PMUs (" +
                             printable(join({named_.begin(), named_.end()}, ", ")) + ')');
        }
        if (counts_.groups.empty()) {
            fail_in_file(EINVAL, file_,
                         "it has no counts; name a file of 'chainpmu why --save', or of "
                         "'perf stat -x,' without -A, --per-core or --per-thread");
        }
        observation seen{.subject = in_quotes(file_.string()), .cores = {{core_, "", counts_}}};
        if (!skipped_.empty()) {
            seen.notes.push_back(
                "lines that hold no count were skipped: " + std::to_string(skipped_.size()) +
                ", from line " + std::to_string(skipped_.front()));
        }
        return seen;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const
    {
        fail_in_file(EINVAL, file_, "line " + std::to_string(number_) + ": " + cause);
    }

    void add(const std::vector<std::string>& columns, std::optional<double> value)
    {
        const std::string& text = columns[2];
        const std::string head = fold(text.substr(0, text.find(':')));
        if (head == metrics::duration_name && value) {
            counts_.seconds = *value / 1e9;
        }
        const std::optional<detail::event_spec> event = core_event(text);
        if (!event || !is_wanted(*event)) {
            return;
        }

        const double factor = columns[1] == "msec" ? 1e6 : 1;
        metrics::event_count count{core_.name_of(*event)};
        if (value) {
            count.value = factor == 1 ? parse_digits(columns[0], 10) : std::nullopt;
            count.value = count.value.value_or(
                static_cast<std::uint64_t>(std::min(std::round(*value * factor), 0x1p63)));
            count.coverage = parse_real(columns[4]).value_or(0) / 100;
            check_levels(*event, count.event);
        } else {
            count.missing = "perf has " + in_quotes(text) + " as " + printable(columns[0]);
        }
        sorter_.add(std::move(count), parse_digits(columns[3], 10).value_or(0));
    }

    // Empty for what no formula can name, such as a tracepoint.
    static std::optional<detail::event_spec> core_event(std::string text)
    {
        // perf has written modifiers inside the slashes too: "armv8_pmuv3/cycles:u/".
        if (const std::size_t colon = text.find(':');
            colon != std::string::npos && text.ends_with('/')) {
            text = text.substr(0, colon) + '/' + text.substr(colon + 1, text.size() - colon - 2);
        }
        try {
            return detail::parse_event(text);
        } catch (const mistake&) {
            return std::nullopt;
        }
    }

    bool is_wanted(const detail::event_spec& event)
    {
        if (!metrics::is_core_pmu(event.pmu)) {
            return true;
        }
        if (std::any_of(event.terms.begin(), event.terms.end(), [&](const auto& term) {
                return term.key == "core_type" && term.value != core_.model.core_type;
            })) {
            return false;
        }
        named_.insert(event.pmu);
        if (!pmu_.empty() && event.pmu != pmu_) {
            return false;
        }
        pmus_.insert(event.pmu);
        return true;
    }

    void check_levels(const detail::event_spec& event, const std::string& name)
    {
        std::string levels = event.modifiers;
        std::erase_if(levels, [](char letter) { return letter != 'u' && letter != 'k'; });
        levels = levels == "uk" ? "" : levels;
        if (detail::is_software({.name = name}) || !core_.knows(name)) {
            return;
        }
        if (levels != levels_.value_or(levels)) {
            refuse(in_quotes(event.text) + " counts other privilege levels than the events before "
                                           "it; keep those of one kind");
        }
        levels_ = levels;
    }

    const std::filesystem::path& file_;
    const metrics::core& core_;
    std::string pmu_;
    std::size_t number_ = 0;
    std::size_t count_ = 0;
    std::vector<std::size_t> skipped_;
    // The PMUs that the file names, and the PMUs whose events were taken.
    std::set<std::string> named_, pmus_;
    std::optional<std::string> levels_;
    metrics::counts counts_;
    metrics::count_sorter sorter_{counts_.groups};
};

} // namespace

observation read_perf_counts(const std::string& text, const std::filesystem::path& file,
                             const metrics::core& core, const std::string& pmu)
{
    perf_reader reader(file, core, pmu);
    for (const std::string& line : lines_of(text)) {
        reader.read_line(line);
    }
    return reader.finish();
}

} // namespace chainpmu::cli::why
