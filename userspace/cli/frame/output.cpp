// SPDX-License-Identifier: MIT
#include "output.hpp"

#include <fmt/core.h>

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <locale>
#include <system_error>

namespace chainpmu::cli {
namespace {

constexpr std::size_t longest_quotation = 200;
constexpr std::string_view prefix = "chainpmu: ";

std::string_view without_prefix(std::string_view message)
{
    return message.substr(message.starts_with(prefix) ? prefix.size() : 0);
}

[[noreturn]] void fail_to_write()
{
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

// The length of the first character, or 0 if a terminal must not see it.
std::size_t printable_length(std::string_view text)
{
    if (text.front() >= ' ' && text.front() <= '~') {
        return 1;
    }

    const auto* const begin = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* end = begin;
    char32_t code = 0;
    char32_t* unused = nullptr;
    std::mbstate_t state{};
    std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .in(state, begin, begin + text.size(), end, &code, &code + 1, unused);

    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < 0xa0 || reorders || is_surrogate ? 0 : static_cast<std::size_t>(end - begin);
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
    std::fputs((std::string(prefix) + printable(without_prefix(message)) + '\n').c_str(), stderr);
}

std::string message_of(const std::exception& error)
{
    return std::string(without_prefix(error.what()));
}

std::string printable(std::string_view text)
{
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        if (length == 0) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        result += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string in_quotes(std::string_view text)
{
    return '\'' + printable(text.substr(0, longest_quotation)) +
           (text.size() > longest_quotation ? "...'" : "'");
}

bool is_terminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

std::string paint(std::string_view text, style style, std::FILE* stream)
{
    constexpr std::array codes{0, 1, 2, 32, 33, 31};

    if (style == style::plain || !environment("NO_COLOR").empty() || !is_terminal(stream)) {
        return std::string(text);
    }
    return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

std::string with_commas(unsigned long long number)
{
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, ",");
    }
    return digits;
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> words;
    for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        words.emplace_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return words;
}

std::string join(const std::vector<std::string>& words, std::string_view separator)
{
    std::string text;
    for (const std::string& word : words) {
        text.append(&word == words.data() ? "" : separator).append(word);
    }
    return text;
}

} // namespace chainpmu::cli
