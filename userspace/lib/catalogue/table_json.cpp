// SPDX-License-Identifier: MIT
#include "table_json.hpp"

#include "files.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace chainpmu::detail {
namespace {

using json = nlohmann::json;

// The kernel's tables have 2 levels, and a saved one has 4.
constexpr std::size_t deepest_nesting = 32;
// Bounds the memory that a file of tiny values can take.
constexpr std::size_t most_values = 100'000;

// Takes the parser's events one by one, so that a file is refused as soon as it passes a limit.
class collector : public nlohmann::json_sax<json> {
public:
    collector(const std::filesystem::path& file, json_table& table) : file_(file), table_(table) {}

    bool null() override { return in_array_of_entries() ? add("") : count_value(); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
    bool number_float(double value, const std::string& text) override
    {
        const bool is_whole = std::abs(value) < 0x1p53 && value == std::floor(value);
        return add(is_whole ? std::to_string(static_cast<std::int64_t>(value)) : text);
    }
    bool string(std::string& value) override { return add(trim(value)); }
    bool binary(binary_t& /*value*/) override { return false; }

    bool key(std::string& key) override
    {
        // No key that means something is this long, and an outer one is copied for each member.
        keys_.back() = fold(trim(key).substr(0, 40));
        return true;
    }

    bool start_object(std::size_t /*size*/) override
    {
        if (in_array_of_entries()) {
            count_value();
            table_.entries.emplace_back();
        } else {
            add("{...}", false);
        }
        return descend();
    }

    bool start_array(std::size_t /*size*/) override
    {
        table_.is_array = table_.is_array || keys_.empty();
        add("[...]", false);
        if (keys_.empty() || (!table_.is_array && keys_.size() == 1 && keys_[0] == "events")) {
            array_depth_ = keys_.size() + 1;
        }
        return descend();
    }

    bool end_object() override { return ascend(); }
    bool end_array() override { return ascend(); }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const json::exception& error) override
    {
        // Without the library's code before the cause, and the raw bytes after it.
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);
        refuse(EINVAL, "not JSON in UTF-8: " +
                           printable(cause.substr(0, cause.find("; last read")).substr(0, 200)));
    }

private:
    [[nodiscard]] bool in_array_of_entries() const
    {
        return array_depth_ != 0 && keys_.size() == array_depth_;
    }

    [[noreturn]] void refuse(int error, const std::string& cause) const
    {
        std::string place;
        if (!table_.entries.empty()) {
            place = (array_depth_ != 0 && keys_.size() > array_depth_ ? "entry " : "after entry ") +
                    std::to_string(table_.entries.size()) + ": ";
        }
        fail_in_file(error, file_, place + cause);
    }

    bool count_value()
    {
        if (++values_ > most_values) {
            refuse(EFBIG, "a file may have at most " + std::to_string(most_values) + " values");
        }
        return true;
    }

    bool add(std::string text, bool is_scalar = true)
    {
        count_value();
        if (in_array_of_entries()) {
            table_.entries.emplace_back();
            table_.first_stray =
                table_.first_stray == 0 ? table_.entries.size() : table_.first_stray;
        } else if (array_depth_ == 0 && keys_.size() == 1) {
            table_.header.push_back({keys_[0], std::move(text), is_scalar});
        } else if (array_depth_ != 0 && keys_.size() == array_depth_ + 1) {
            table_.entries.back().push_back({keys_.back(), std::move(text), is_scalar});
        } else if (array_depth_ != 0 && keys_.size() == array_depth_ + 2) {
            table_.entries.back().push_back(
                {keys_[array_depth_] + '.' + keys_.back(), std::move(text), is_scalar});
        }
        return true;
    }

    bool descend()
    {
        if (keys_.size() == deepest_nesting) {
            refuse(EFBIG,
                   "a table may be nested at most " + std::to_string(deepest_nesting) + " deep");
        }
        keys_.emplace_back();
        return true;
    }

    bool ascend()
    {
        array_depth_ = in_array_of_entries() ? 0 : array_depth_;
        keys_.pop_back();
        return true;
    }

    const std::filesystem::path& file_;
    json_table& table_;
    // The latest key at each level that is open.
    std::vector<std::string> keys_;
    // The level of the array of entries, while that is open.
    std::size_t array_depth_ = 0;
    std::size_t values_ = 0;
};

} // namespace

json_table parse_table(const std::string& text, const std::filesystem::path& file)
{
    json_table table;
    collector collector(file, table);
    json::sax_parse(text, &collector, json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return table;
}

std::string json_string(std::string_view text)
{
    return json(text).dump(-1, ' ', /*ensure_ascii=*/true, json::error_handler_t::replace);
}

} // namespace chainpmu::detail
