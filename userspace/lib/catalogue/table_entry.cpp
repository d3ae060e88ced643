// SPDX-License-Identifier: MIT
#include "table_entry.hpp"

#include "support/error.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace chainpmu::detail {
namespace {

// The kernel's tables have 2 levels, and a saved one has 4.
constexpr std::size_t deepest_nesting = 32;
// Bounds the memory that a file of tiny values can take.
constexpr std::size_t most_values = 100'000;

// Builds a table's values in one pass. It throws at the first syntax error or passed limit, and
// names the entry. The library's callback parser could do that too, but takes quadratic time over
// an array of objects.
class table_builder : public nlohmann::json_sax<table_json> {
public:
    table_builder(table_json& table, const std::filesystem::path& file) : table_(table), file_(file)
    {
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(value); }
    bool number_unsigned(std::uint64_t value) override { return add(value); }
    bool number_float(double value, const std::string& /*text*/) override { return add(value); }
    bool string(std::string& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return add(nullptr); }
    bool start_object(std::size_t /*size*/) override { return add(table_json::value_t::object); }
    bool start_array(std::size_t /*size*/) override { return add(table_json::value_t::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& key) override
    {
        key_ = fold(trim(key));
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const table_json::exception& error) override
    {
        // Without the library's code before the cause, and the raw bytes after it.
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);
        cause = cause.substr(0, cause.find("; last read")).substr(0, 200);
        refuse(EINVAL, "not JSON in UTF-8: " + printable(cause) +
                           "; correct it there, or save the file as UTF-8");
    }

private:
    [[noreturn]] void refuse(int error, const std::string& cause) const
    {
        const std::string place = list_depth_ != 0 && open_.size() > list_depth_ ? "" : "after ";
        fail_in_file(error, file_,
                     entries_ == 0 ? cause
                                   : place + "entry " + std::to_string(entries_) + ": " + cause);
    }

    bool add(table_json value)
    {
        if (++values_ > most_values) {
            refuse(EFBIG, "a file may have at most " + std::to_string(most_values) +
                              " values; split it, or remove what is no event");
        }
        entries_ += list_depth_ != 0 && open_.size() == list_depth_ ? 1 : 0;

        table_json* added = &table_;
        if (open_.empty()) {
            table_ = std::move(value);
        } else if (auto* const array = open_.back()->get_ptr<table_json::array_t*>()) {
            added = &array->emplace_back(std::move(value));
        } else {
            auto& object = open_.back()->get_ref<table_json::object_t&>();
            added = &object.emplace(key_, std::move(value))->second;
        }
        if (added->is_structured()) {
            open(*added);
        }
        return true;
    }

    void open(table_json& container)
    {
        const bool holds_entries =
            open_.empty() || (open_.size() == 1 && table_.is_object() && key_ == "events");
        open_.push_back(&container);
        if (open_.size() > deepest_nesting) {
            refuse(EFBIG, "a table may be nested at most " + std::to_string(deepest_nesting) +
                              " deep; remove what is no event");
        }
        list_depth_ = holds_entries && container.is_array() ? open_.size() : list_depth_;
    }

    bool close()
    {
        list_depth_ = open_.size() == list_depth_ ? 0 : list_depth_;
        open_.pop_back();
        return true;
    }

    table_json& table_;
    const std::filesystem::path& file_;
    // The arrays and objects that have not been closed yet, outermost first.
    std::vector<table_json*> open_;
    std::string key_;
    // The depth of the array of entries while that is open, and otherwise 0.
    std::size_t list_depth_ = 0;
    std::size_t entries_ = 0;
    std::size_t values_ = 0;
};

table_json parse_table(const std::string& text, const std::filesystem::path& file)
{
    table_json table;
    table_builder builder(table, file);
    table_json::sax_parse(text, &builder, table_json::input_format_t::json, /*strict=*/true,
                          /*ignore_comments=*/true);
    return table;
}

// The values that an object has for a key, but for nulls.
std::vector<const table_json*> members_of(const table_json& value, std::string_view key)
{
    std::vector<const table_json*> found;
    if (const auto* const object = value.get_ptr<const table_json::object_t*>()) {
        for (auto [member, end] = object->equal_range(fold(key)); member != end; ++member) {
            if (!member->second.is_null()) {
                found.push_back(&member->second);
            }
        }
    }
    return found;
}

std::string text_of(const table_json& value)
{
    if (value.is_structured()) {
        return value.is_array() ? "[...]" : "{...}";
    }
    if (const auto* const real = value.get_ptr<const double*>();
        real != nullptr && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
        return std::to_string(static_cast<std::int64_t>(*real));
    }
    return value.is_string() ? trim(value.get_ref<const std::string&>()) : value.dump();
}

void check_saved_format(const table_entry& header, bool has_events)
{
    if (fold(header.text("Format")) != fold(saved_format)) {
        header.refuse("expected an array of events, or a table saved by 'chainpmu events probe'; "
                      "put the events between '[' and ']'");
    }
    if (header.number("Version").value_or(0) == 0 || !has_events) {
        header.refuse("a saved table needs a Version, and an array of Events; save it again");
    }
    header.check_format({saved_format, saved_version});
}

std::vector<const table_json*> lists_in(const table_json& table)
{
    std::vector lists = table.is_array() ? std::vector{&table} : members_of(table, "Events");
    std::erase_if(lists, [](const table_json* list) { return !list->is_array(); });
    return lists;
}

void visit_lists(const std::vector<const table_json*>& lists, const std::filesystem::path& file,
                 const std::function<void(const table_entry&)>& visit)
{
    std::size_t number = 0;
    for (const table_json* list : lists) {
        for (const table_json& value : *list) {
            const table_entry entry(value, file, ++number);
            if (!value.is_object()) {
                entry.refuse(
                    R"(expected an object such as {"EventName": "X", "EventCode": "0x1b"})");
            }
            visit(entry);
        }
    }
}

} // namespace

std::string table_entry::place() const
{
    if (number_ == 0) {
        return printable(file_.string());
    }
    std::string name;
    for (const char* key : {"ArchStdEvent", "MetricName", "EventName"}) {
        if (const auto found = members_of(value_, key); !found.empty()) {
            name = " (" + in_quotes(text_of(*found.front())) + ')';
        }
    }
    return printable(file_.string()) + ": entry " + std::to_string(number_) + name;
}

void table_entry::refuse(const std::string& cause, int error) const
{
    fail(error, place() + ": " + cause);
}

void table_entry::check_format(const file_format& format) const
{
    const std::uint64_t version = number("Version").value_or(0);
    if (fold(text("Format")) != fold(format.name) || version == 0) {
        refuse("expected the Format " + in_quotes(format.name) + " with a Version, and found " +
               in_quotes(text("Format")) + "; name a file of that kind");
    }
    if (version > format.version) {
        refuse("its format has version " + std::to_string(version) +
                   ", and this release reads up to " + std::to_string(format.version) +
                   "; upgrade chainpmu",
               ENOTSUP);
    }
}

std::optional<double> table_entry::real(std::string_view key) const
{
    const std::string given = text(key);
    const std::optional<double> value = parse_real(given);
    if (!given.empty() && !value) {
        refuse(std::string(key) + ' ' + in_quotes(given) + " is not a number such as 1.5");
    }
    return value;
}

std::string table_entry::text(std::string_view key) const
{
    std::optional<std::string> found;
    for (const table_json* member : members_of(value_, key)) {
        std::string given = text_of(*member);
        if (member->is_structured()) {
            refuse(std::string(key) + " must be a string or a number, not " + given +
                   "; give it one value");
        }
        if (found && *found != given) {
            refuse(std::string(key) + " is given twice, differently; remove one");
        }
        found = std::move(given);
    }
    return std::move(found).value_or("");
}

std::optional<std::uint64_t> table_entry::number(std::string_view key) const
{
    const std::string given = text(key);
    return given.empty() ? std::nullopt : std::optional(to_number(key, given));
}

std::map<std::string, std::uint64_t> table_entry::numbers(std::string_view key) const
{
    std::map<std::string, std::uint64_t> found;
    for (const table_json* object : members_of(value_, key)) {
        for (auto member = object->begin(); member != object->end(); ++member) {
            if (object->is_object() && !member->is_null()) {
                found[member.key()] = to_number("the count", text_of(*member));
            }
        }
    }
    return found;
}

std::uint64_t table_entry::to_number(std::string_view key, const std::string& given) const
{
    const std::optional<std::uint64_t> value = parse_number(given);
    // "040" may be hexadecimal that has lost its "0x".
    if (!value || (given.starts_with('0') && parse_digits(given, 10) > 9U)) {
        refuse(std::string(key) + ' ' + in_quotes(given) +
               " is not a number; write hexadecimal as 0x1b, or decimal as 27");
    }
    return *value;
}

void for_each_entry(const std::string& text, const std::filesystem::path& file, other_json other,
                    const std::function<void(const table_entry&)>& visit)
{
    const table_json table = parse_table(text, file);
    const std::vector lists = lists_in(table);
    if (!table.is_array() && other == other_json::refuse) {
        check_saved_format({table, file, 0}, !lists.empty());
    }
    visit_lists(lists, file, visit);
}

void for_each_saved_entry(const std::string& text, const std::filesystem::path& file,
                          const file_format& format,
                          const std::function<void(const table_entry&)>& header,
                          const std::function<void(const table_entry&)>& visit)
{
    const table_json table = parse_table(text, file);
    const table_entry whole(table, file, 0);
    whole.check_format(format);
    header(whole);
    const std::vector lists = lists_in(table);
    if (std::all_of(lists.begin(), lists.end(),
                    [](const table_json* list) { return list->empty(); })) {
        whole.refuse("it has no Events; save it again");
    }
    visit_lists(lists, file, visit);
}

} // namespace chainpmu::detail
