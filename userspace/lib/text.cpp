// SPDX-License-Identifier: MIT
#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <sstream>

namespace chainpmu::detail {
namespace {

constexpr std::size_t longest_quoted = 80;

std::size_t edit_distance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);

    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string join(const std::vector<std::string>& words, std::string_view separator)
{
    std::string text;
    for (const std::string& word : words) {
        text.append(&word == words.data() ? "" : separator).append(word);
    }
    return text;
}

std::vector<std::string> split(const std::string& text, char separator)
{
    std::vector<std::string> words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, separator);) {
        words.push_back(word);
    }
    return words;
}

std::string hex(std::uint64_t number)
{
    std::array<char, 16> digits{};
    return "0x" +
           std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr);
}

std::string printable(std::string_view text)
{
    constexpr std::string_view digits = "0123456789abcdef";
    std::string result;

    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20 || code == 0x7f) {
            result += {'\\', 'x', digits[code / 16], digits[code % 16]};
        } else {
            result += letter;
        }
    }
    return result;
}

std::string in_quotes(std::string_view text)
{
    return '\'' + printable(text.substr(0, longest_quoted)) +
           (text.size() > longest_quoted ? "...'" : "'");
}

std::vector<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates)
{
    word = word.substr(0, longest_quoted);
    std::vector<std::pair<std::size_t, std::string>> ranked;

    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(word, candidate);
        const bool is_part = word.size() > 2 && candidate.find(word) != std::string::npos;
        if (distance <= word.size() / 3 + 1 || is_part) {
            ranked.emplace_back(distance, candidate);
        }
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.resize(std::min<std::size_t>(ranked.size(), 3));

    std::vector<std::string> names;
    names.reserve(ranked.size());
    for (auto& [distance, name] : ranked) {
        names.push_back(std::move(name));
    }
    return names;
}

} // namespace chainpmu::detail
