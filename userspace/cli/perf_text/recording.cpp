// SPDX-License-Identifier: MIT
#include "recording.hpp"

#include "frame/output.hpp"
#include "perf_script.hpp"
#include "support/error.hpp"

#include <fmt/format.h>

#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace chainpmu::cli::perf_text {
namespace {

using line_function = std::function<line_content(std::string_view)>;

// Holds one chunk and one line at a time, however long the stream is.
class line_stream {
public:
    line_stream(std::FILE* file, std::string name) : file_(file), name_(std::move(name)) {}

    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] std::uint64_t number() const noexcept { return number_; }

    // Whether the line that next() returned last has no newline.
    [[nodiscard]] bool lacks_newline() const noexcept { return lacks_newline_; }

    // Before the first line only.
    bool is_perf_data()
    {
        read_more();
        return buffer_.starts_with("PERFILE2") || buffer_.starts_with("2ELIFREP") ||
               buffer_.starts_with("PERFFILE");
    }

    std::optional<std::string_view> next()
    {
        ++number_;
        std::size_t end = buffer_.find('\n', start_);
        while (end == std::string::npos && buffer_.size() - start_ <= longest_line && read_more()) {
            end = buffer_.find('\n', start_);
        }
        if (start_ >= buffer_.size()) {
            return std::nullopt;
        }

        const std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
        lacks_newline_ = end == std::string::npos;
        start_ += line.size() + (lacks_newline_ ? 0 : 1);
        if (line.find('\0') != std::string_view::npos) {
            throw damaged_line("a zero byte: this is neither a perf.data nor UTF-8 text",
                               "unpack or convert it first");
        }
        if (line.size() > longest_line) {
            throw damaged_line("it is longer than the limit of 1 MiB");
        }
        return line;
    }

private:
    bool read_more()
    {
        constexpr std::size_t chunk = 1U << 16;
        buffer_.erase(0, std::exchange(start_, 0));
        const std::size_t kept = buffer_.size();

        buffer_.resize(kept + chunk);
        buffer_.resize(kept + std::fread(&buffer_[kept], 1, chunk, file_));
        if (std::ferror(file_) != 0) {
            fail_in_call(errno, "cannot read " + name_);
        }
        return buffer_.size() > kept;
    }

    std::FILE* file_;
    std::string name_;
    std::string buffer_;
    std::size_t start_ = 0;
    std::uint64_t number_ = 0;
    bool lacks_newline_ = false;
};

std::string_view trimmed(std::string_view line)
{
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    line.remove_prefix(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

// Returns whether any line held data.
bool read_lines(line_stream& lines, const recording_kind& kind, const line_function& read)
{
    bool found = false;
    std::uint64_t strays = 0;
    std::string first_stray;

    try {
        while (const std::optional<std::string_view> whole = lines.next()) {
            const std::string_view line = trimmed(*whole);
            if (line.empty() || line.front() == '#') {
                continue;
            }
            const line_content content = read(line);
            found = found || content == line_content::data;
            if (content == line_content::data && lines.lacks_newline() && line == *whole) {
                complain(lines.name() + ": the last line has no newline, and may be cut short");
            }

            // Call chains are indented, and a sample's first line has a time or an event.
            if (content == line_content::nothing && line.front() != '\t' &&
                line.find(':') == std::string_view::npos && strays++ == 0) {
                first_stray = fmt::format("line {}: {}", lines.number(), in_quotes(line));
            }
        }
    } catch (const damaged_line& damage) {
        throw std::runtime_error(
            fmt::format("{}, line {}: {}", lines.name(), lines.number(), damage.what()));
    }

    if (found && strays > 0) {
        complain(fmt::format("{}: lines skipped for holding no {}: {}, first {}", lines.name(),
                             kind.data, strays, first_stray));
    }
    return found;
}

bool read_through_perf(const std::string& path, const std::string& name, const recording_kind& kind,
                       const line_function& read)
{
    std::vector<std::string> warnings;
    bool found = false;

    for (const std::vector<std::string>& options : kind.attempts) {
        perf_script perf(path, options);
        line_stream lines(perf.output(), "perf script of " + name);
        found = read_lines(lines, kind, read);
        const perf_script::ending ending = perf.finish();

        if (!found && (ending.status == 0 || ending.mentions("attribute set"))) {
            // What perf says of a damaged file explains why nothing was found.
            warnings = ending.status == 0 ? ending.messages : warnings;
            continue;
        }
        if (ending.status != 0) {
            throw std::runtime_error(fmt::format(
                "perf script failed on {} with status {}: {}; check that the file is whole, and "
                "that this perf is as new as the one that recorded it",
                name, ending.status,
                ending.messages.empty() ? "it gave no reason" : join(ending.messages, "; ")));
        }
        warnings = ending.messages;
        break;
    }
    for (const std::string& warning : warnings) {
        complain("perf: " + warning);
    }
    return found;
}

} // namespace

option force_flag(arguments* owner)
{
    return owner->add_flag("-f,--force", "let perf read a perf.data that another user owns");
}

option recording_option(arguments* owner)
{
    return owner->add("FILE", "",
                      "a perf.data, the text of 'perf script', or - for standard input "
                      "(default: standard input, or perf.data if that is a terminal)");
}

void read_recording(const option& source, const option& force, recording_kind kind,
                    const line_function& read)
{
    const std::string path = source.text().value_or(isatty(STDIN_FILENO) != 0 ? "perf.data" : "-");
    const bool is_input = path == "-";
    const std::string name = is_input ? "standard input" : in_quotes(path);

    const open_file opened(is_input ? nullptr : std::fopen(path.c_str(), "re"));
    std::FILE* const file = is_input ? stdin : opened.get();
    struct ::stat status{};
    if (file == nullptr || fstat(fileno(file), &status) != 0) {
        fail_in_call(errno, "cannot open " + name);
    }

    const std::string advice = join(kind.attempts.front(), " ");
    for (std::vector<std::string>& options : kind.attempts) {
        if (force.is_given()) {
            options.emplace_back("--force");
        }
    }

    // "perf record --threads" makes a directory.
    line_stream lines(file, name);
    if (S_ISDIR(status.st_mode) || lines.is_perf_data()) {
        if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)) {
            throw std::runtime_error(fmt::format(
                "{} is a perf.data in a pipe: name the file, or put 'perf script -i - {}' "
                "before chainpmu",
                name, advice));
        }
        if (!read_through_perf(is_input ? "/dev/stdin" : path, name, kind, read)) {
            throw std::runtime_error(
                fmt::format("{} holds no {}: {}", name, kind.data, kind.remedy));
        }
    } else if (!read_lines(lines, kind, read)) {
        throw std::runtime_error(fmt::format("{} holds no {}: {}, and print with 'perf script {}'",
                                             name, kind.data, kind.remedy, advice));
    }
}

} // namespace chainpmu::cli::perf_text
