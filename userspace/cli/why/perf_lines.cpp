// SPDX-License-Identifier: MIT
#include "perf_lines.hpp"

#include "frame/json.hpp"
#include "perf_numbers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace chainpmu::cli::why {
namespace {

constexpr std::size_t most_counts = 5000;
constexpr std::string_view heading_words = "Performance counter stats for";
constexpr std::string_view undivided = "without -I, -A, -G, --per-core or --per-thread";

bool starts_like_a_count(std::string_view text)
{
    return text.find_first_of("0123456789<") == 0;
}

bool is_event_name(const std::string& word)
{
    return !word.empty() && std::isalpha(static_cast<unsigned char>(word.front())) != 0 &&
           word.find(' ') == std::string::npos;
}

// perf quotes nothing, not even the commas between an event's slashes. A spreadsheet does.
std::vector<std::string> columns_of(const std::string& line)
{
    std::vector<std::string> columns{""};
    char separator = 0;
    bool is_quoted = false;
    for (const char each : line) {
        if (!is_quoted && separator == 0 &&
            std::string_view(",;\t|").find(each) != std::string::npos) {
            separator = each;
        }
        const bool is_in_event =
            columns.size() == 3 && std::count(columns[2].begin(), columns[2].end(), '/') == 1;
        if (each == '"') {
            is_quoted = !is_quoted;
        } else if (each == separator && !is_quoted && !is_in_event) {
            columns.emplace_back();
        } else {
            columns.back() += each;
        }
    }
    for (std::string& column : columns) {
        column = trim(column, " \t\r'");
    }
    return columns;
}

// The comma of "2,30;msec;..." is no separator.
std::vector<std::string> columns_in_any_locale(const std::string& line)
{
    const std::size_t other = line.find_first_of(";\t|");
    const bool has_comma_in_number =
        other != std::string::npos && line.find_first_not_of("0123456789,. ") == other;
    return columns_of(has_comma_in_number ? '"' + line.substr(0, other) + '"' + line.substr(other)
                                          : line);
}

// The "(66.65%)" at the end of a line of text.
std::optional<double> coverage_at_end(const std::string& line)
{
    const std::size_t open = line.find_last_of("([");
    if (open == std::string::npos || !(line.ends_with("%)") || line.ends_with("%]"))) {
        return std::nullopt;
    }
    const std::optional percent = parse_decimal(trim(line.substr(open + 1), " %)]"));
    return percent <= 100 ? percent : std::nullopt;
}

// The words before perf's remarks, with a number whose digits are grouped by spaces as one.
std::vector<std::string> words_of_count(const std::string& line)
{
    std::istringstream stream(line.substr(0, line.find_first_of("#([")));
    std::vector<std::string> words;
    for (std::string word; stream >> word;) {
        const bool goes_on =
            words.size() == 1 && (words[0] == "<not" ||
                                  (words[0].find_first_not_of("0123456789 ") == std::string::npos &&
                                   starts_like_a_count(word)));
        if (goes_on) {
            words[0] += ' ' + word;
        } else {
            words.push_back(word);
        }
    }
    // The spread of perf stat -r.
    if (words.size() > 2 && words[1] == "+-") {
        words.erase(words.begin() + 1, words.begin() + 3);
    }
    return words;
}

std::optional<std::uint64_t> nanoseconds_of(std::optional<double> time, double unit)
{
    return time && *time * unit < 0x1p63
               ? std::optional(static_cast<std::uint64_t>(std::round(*time * unit)))
               : std::nullopt;
}

// Empty unless it is a count in perf's ordinary text.
std::optional<perf_count> count_in_text(const std::string& line)
{
    const std::vector<std::string> words = words_of_count(line);
    if (words.size() >= 3 && words[1] == "seconds") {
        const std::string what = join({words.begin() + 2, words.end()}, " ");
        const char* event = what == "time elapsed" ? "duration_time"
                            : what == "user"       ? "user_time"
                            : what == "sys"        ? "system_time"
                                                   : nullptr;
        const std::optional value = nanoseconds_of(parse_decimal(words[0]), 1e9);
        return event != nullptr && value ? std::optional(perf_count{0, event, value})
                                         : std::nullopt;
    }

    const bool has_unit = words.size() == 3 && (words[1] == "msec" || words[1] == "ns");
    if (words.size() != (has_unit ? 3 : 2) || !is_event_name(words.back())) {
        return std::nullopt;
    }
    perf_count count{.event = words.back()};
    if (words[0].starts_with("<not ")) {
        count.absence = words[0];
        return count;
    }
    count.value = words[1] == "msec" ? std::nullopt : parse_grouped(words[0]);
    // An older perf has the unit of its clocks in brackets, or nowhere.
    if (!count.value && (words[1] == "msec" || count.event.find("-clock") != std::string::npos)) {
        count.value = nanoseconds_of(parse_decimal(words[0]), 1e6);
    }
    return count.value ? std::optional(count) : std::nullopt;
}

constexpr std::size_t longest_count = 4096;

class line_reader {
public:
    line_reader(const std::filesystem::path& file, bool has_heading)
        : file_(file), awaits_heading_(has_heading)
    {
    }

    void read(const std::string& written)
    {
        ++number_;
        // A mail quotes with '>'.
        const std::string line = trim(with_plain_separators(written), " \t\r>");
        if (line.starts_with(heading_words)) {
            read_heading(line.substr(heading_words.size()));
        } else if (awaits_heading_ || written.size() > longest_count) {
            // The program's own output.
            return;
        } else if (line.starts_with('{') && is_perf_json(line)) {
            read_json(line);
        } else if (line.starts_with('#')) {
            // The coverage follows the last of an event's remarks, which may have a line of its
            // own.
            if (last_text_line_ + 1 == number_ && last_text_line_ != 0) {
                take_coverage(line);
            }
        } else if (const std::optional<perf_count> count = count_in_text(line)) {
            add(*count);
            take_coverage(line);
        } else if (!read_columns(written) && starts_like_a_count(line) &&
                   (!subject_.empty() || !found.counts.empty())) {
            found.skipped.push_back(number_);
        }
    }

    perf_output found;

private:
    [[noreturn]] void refuse(const std::string& cause) const
    {
        fail_in_file(EINVAL, file_, "line " + std::to_string(number_) + ": " + cause);
    }

    void add(perf_count count)
    {
        if (found.counts.size() == most_counts) {
            refuse("a file may have at most " + std::to_string(most_counts) + " counts; split it");
        }
        count.line = number_;
        found.counts.push_back(std::move(count));
    }

    void read_heading(const std::string& rest)
    {
        const std::string subject = trim(rest.substr(0, rest.rfind('\'') + 1));
        if (!subject_.empty() && subject != subject_) {
            refuse("the counts of a second command begin here; keep those of one");
        }
        subject_ = subject;
        awaits_heading_ = false;
        found.is_of_cpus = subject == "'system wide'" || subject.starts_with("'CPU(s) ");
    }

    // The text has no running times, but those of one group have one coverage.
    void take_coverage(const std::string& line)
    {
        last_text_line_ = number_;
        if (const std::optional<double> percent = coverage_at_end(line)) {
            found.counts.back().coverage = *percent / 100;
            found.counts.back().turn = static_cast<std::uint64_t>(std::round(*percent * 100));
        }
    }

    // As -x and -j have it. False if it is no count.
    static bool take_value(perf_count& count, const std::string& value, const std::string& unit)
    {
        if (value.starts_with('<')) {
            count.absence = value;
            return true;
        }
        if (unit == "msec") {
            count.value = nanoseconds_of(parse_decimal(value), 1e6);
            return count.value.has_value();
        }
        // Other units are those of energy or bandwidth, which nothing here uses.
        count.value =
            unit.empty() || unit == "ns" ? parse_whole(value) : std::optional<std::uint64_t>(0);
        return count.value.has_value();
    }

    // False if the line is not meant to be one of -x.
    bool read_columns(const std::string& line)
    {
        std::vector<std::string> columns = columns_in_any_locale(with_plain_separators(line));
        // Lines with no value hold perf's own metrics.
        if (columns.size() >= 3 && columns[0].empty() && columns[1].empty()) {
            return true;
        }
        if (columns.size() < 3) {
            return false;
        }
        const bool has_value = starts_like_a_count(columns[0]) || columns[0].starts_with('-');
        // -I, and a comma for the decimal point, move the event further on.
        const bool has_event =
            is_event_name(columns[2]) || (columns.size() > 5 && is_event_name(columns[3]));
        if (!has_value || !has_event) {
            return false;
        }

        // The spread of perf stat -r.
        if (columns.size() > 3 && columns[3].ends_with('%')) {
            columns.erase(columns.begin() + 3);
        }
        columns.resize(std::max<std::size_t>(columns.size(), 5));
        perf_count count{.event = columns[2]};
        const std::optional<double> running = parse_decimal(columns[3]);
        const std::optional<double> percent = parse_decimal(trim(columns[4], "%"));
        if (!running || percent.value_or(101) > 100 || starts_like_a_count(columns[1]) ||
            !take_value(count, columns[0], columns[1])) {
            refuse("expected COUNT,UNIT,EVENT,TIME,PERCENT and found " + in_quotes(trim(line)) +
                   "; run 'LC_ALL=C perf stat -x,' " + std::string(undivided));
        }
        count.coverage = *percent / 100;
        count.turn = parse_whole(columns[3]).value_or(0);
        add(count);
        return true;
    }

    void read_json(std::string line)
    {
        // Some versions leave the line of an event without a metric open.
        line = trim(line, " ,}") + '}';
        const json object = json::parse(line, nullptr, false);
        const auto text = [&](const char* key) {
            const auto member = object.find(key);
            return member == object.end() ? ""
                   : member->is_string()  ? member->get<std::string>()
                                          : member->dump();
        };
        const auto keys = {"interval", "cpu", "core", "die", "socket", "node", "thread", "cgroup"};

        perf_count count{.event = text("event")};
        if (count.event.empty() || !take_value(count, text("counter-value"), text("unit")) ||
            std::any_of(keys.begin(), keys.end(), [&](auto key) { return object.contains(key); })) {
            refuse("expected one event's counter-value and found " + in_quotes(line) +
                   "; run 'LC_ALL=C perf stat -j' " + std::string(undivided));
        }
        count.coverage = std::min(parse_real(text("pcnt-running")).value_or(100) / 100, 1.0);
        count.turn = parse_whole(text("event-runtime")).value_or(0);
        add(count);
    }

    const std::filesystem::path& file_;
    // What the program printed comes before the heading.
    bool awaits_heading_;
    std::string subject_;
    std::size_t number_ = 0;
    std::size_t last_text_line_ = 0;
};

} // namespace

bool is_perf_json(const std::string& text)
{
    return text.find("\"counter-value\"") != std::string::npos;
}

perf_output read_perf_lines(const std::string& text, const std::filesystem::path& file)
{
    const std::vector<std::string> lines = lines_of(text);
    line_reader reader(
        file, std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
            return trim(with_plain_separators(line), " \t>").starts_with(heading_words);
        }));
    for (const std::string& line : lines) {
        reader.read(line);
    }
    return std::move(reader.found);
}

} // namespace chainpmu::cli::why
