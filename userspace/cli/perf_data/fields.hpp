// SPDX-License-Identifier: MIT
// Numbers and texts as a perf.data holds them. Every read is checked against the end.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace chainpmu::cli::perf_data {

// Some part of a recording is not what its own sizes and counts say.
struct damage : std::runtime_error {
    damage() : runtime_error("a record is shorter than its fields") {}
};

class field_reader {
public:
    explicit field_reader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] std::string_view rest() const { return rest_; }

    std::string_view take(std::uint64_t count, std::size_t size_of_each = 1)
    {
        if (count > rest_.size() / size_of_each) {
            throw damage();
        }
        const std::string_view taken = rest_.substr(0, count * size_of_each);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <typename Value>
    Value next()
    {
        Value value;
        const std::string_view bytes = take(sizeof(value));
        std::memcpy(&value, bytes.data(), bytes.size());
        return value;
    }
    std::uint64_t word() { return next<std::uint64_t>(); }
    std::uint32_t half() { return next<std::uint32_t>(); }

    // After their number.
    std::string_view bytes() { return take(half()); }
    // The same, up to the first zero.
    std::string text() { return field_reader(bytes()).last_text(); }
    // The rest, up to the first zero.
    [[nodiscard]] std::string last_text() const
    {
        return std::string(rest_.substr(0, rest_.find('\0')));
    }

private:
    std::string_view rest_;
};

class field_writer {
public:
    [[nodiscard]] const std::string& content() const { return content_; }
    void clear() { content_.clear(); }

    field_writer& raw(std::string_view bytes)
    {
        content_.append(bytes);
        return *this;
    }
    template <typename Value>
    field_writer& put(const Value& value)
    {
        return raw({reinterpret_cast<const char*>(&value), sizeof(value)});
    }
    field_writer& word(std::uint64_t value) { return put(value); }
    field_writer& half(std::uint64_t value) { return put(static_cast<std::uint32_t>(value)); }

    field_writer& bytes(std::string_view bytes) { return half(bytes.size()).raw(bytes); }
    field_writer& text(std::string_view text) { return half(padded_size(text)).last_text(text); }
    // With at least one zero, up to a whole word.
    field_writer& last_text(std::string_view text)
    {
        content_.append(text).append(padded_size(text) - text.size(), '\0');
        return *this;
    }

private:
    static std::size_t padded_size(std::string_view text) { return text.size() / 8 * 8 + 8; }

    std::string content_;
};

} // namespace chainpmu::cli::perf_data
