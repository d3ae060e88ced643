// SPDX-License-Identifier: MIT
#include "output.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace chainpmu::cli {
namespace {

[[noreturn]] void fail_to_write()
{
    fail_in_call(errno, "cannot write the output");
}

std::string_view environment(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

} // namespace

void print(std::string_view text, std::FILE* stream)
{
    if (std::fwrite(text.data(), 1, text.size(), stream) != text.size()) {
        fail_to_write();
    }
}

void flush(std::FILE* stream)
{
    if (std::fflush(stream) != 0 || std::ferror(stream) != 0) {
        fail_to_write();
    }
}

void complain(std::string_view message)
{
    std::fflush(stdout);
    std::fputs((std::string(error::prefix) + printable(message) + '\n').c_str(), stderr);
}

bool is_terminal(std::FILE* stream)
{
    return stream != nullptr && isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

std::string paint(std::string_view text, style style, std::FILE* stream)
{
    constexpr std::array codes{0, 1, 2, 32, 33, 31};

    if (style == style::plain || !environment("NO_COLOR").empty() || !is_terminal(stream)) {
        return std::string(text);
    }
    return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::vector<std::string> wrap(std::string_view text, std::size_t width)
{
    std::vector<std::string> lines;
    for (const std::string& word : split(text, ' ')) {
        if (lines.empty() || lines.back().size() + word.size() >= width) {
            lines.push_back(word);
        } else {
            lines.back() += ' ' + word;
        }
    }
    return lines;
}

std::string wrapped(std::string_view lead, std::string_view text)
{
    constexpr std::size_t columns = 80;
    const std::vector<std::string> lines =
        wrap(printable(join(split(text, '\n'), " ")), columns - std::min(lead.size(), columns));
    return std::string(lead) + join(lines, '\n' + std::string(lead.size(), ' ')) + '\n';
}

std::string with_commas(unsigned long long number)
{
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, ",");
    }
    return digits;
}

} // namespace chainpmu::cli
