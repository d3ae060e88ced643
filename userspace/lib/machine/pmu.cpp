// SPDX-License-Identifier: MIT
#include "pmu.hpp"

#include "chainpmu_fields.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <charconv>

namespace chainpmu::detail {
namespace {

constexpr int word_bits = 64;

format_field field_at(__u64 perf_event_attr::* word, int shift, int width)
{
    format_field field{word, {}};
    for (int bit = shift; bit < shift + width; ++bit) {
        field.bits.insert(bit);
    }
    return field;
}

pmu_format whole_words()
{
    return {{"config", field_at(&perf_event_attr::config, 0, word_bits)},
            {"config1", field_at(&perf_event_attr::config1, 0, word_bits)},
            {"config2", field_at(&perf_event_attr::config2, 0, word_bits)}};
}

} // namespace

bool format_field::store(std::uint64_t value, perf_event_attr& attr) const
{
    if (bits.size() < word_bits && value >> bits.size() != 0) {
        return false;
    }
    for (const int bit : bits) {
        attr.*word = (attr.*word & ~(__u64{1} << bit)) | (value & 1) << bit;
        value >>= 1;
    }
    return true;
}

pmu_format module_format()
{
    pmu_format format = whole_words();
#define ADD_FIELD(field)                                                                           \
    format[lower(#field).substr(sizeof(CHAINPMU_NAME))] =                                          \
        field_at(&perf_event_attr::field##_WORD, field##_SHIFT, field##_WIDTH);
    CHAINPMU_FOR_EACH_FIELD(ADD_FIELD)
#undef ADD_FIELD
    return format;
}

bool pmu::is_module() const
{
    return name == CHAINPMU_NAME;
}

bool pmu::is_uncore() const
{
    return exists(directory / "cpumask");
}

std::string pmu::label() const
{
    return only_model.empty() ? name : name + " on " + only_model;
}

bool pmu::covers_any(const std::vector<int>& some_cpus) const
{
    return cpus.empty() || std::any_of(some_cpus.begin(), some_cpus.end(),
                                       [&](int cpu) { return cpus.contains(cpu); });
}

std::optional<std::uint64_t> pmu::capability(const std::string& file) const
{
    return parse_number(first_line(directory / "caps" / file));
}

pmu_format pmu::format() const
{
    const pmu_format words = whole_words();
    pmu_format format = words;

    for (const std::string& field : list_folder(directory / "format")) {
        // "config:0-7,32-35". A field of a later word, such as config3, is left out.
        const std::vector<std::string> layout =
            split(first_line(directory / "format" / field), ':');
        const auto bits = layout.size() == 2 ? parse_ranges(layout[1]) : std::nullopt;
        if (bits && *bits->rbegin() < word_bits && words.contains(layout[0])) {
            format[field] = {words.at(layout[0]).word, *bits};
        }
    }
    return format;
}

std::vector<std::string> pmu::event_files() const
{
    std::vector<std::string> files = list_folder(directory / "events");
    // "NAME.unit" and the like describe an event, and are none.
    std::erase_if(files,
                  [](const std::string& file) { return file.find('.') != std::string::npos; });
    return files;
}

std::string pmu::terms_of(const std::string& event_file) const
{
    return first_line(directory / "events" / event_file);
}

std::optional<event_unit> pmu::unit_of(const std::string& event_file) const
{
    const std::string scale = first_line(directory / "events" / (event_file + ".scale"));
    event_unit unit{.name = first_line(directory / "events" / (event_file + ".unit"))};
    std::from_chars(scale.data(), scale.data() + scale.size(), unit.scale);
    return scale.empty() && unit.name.empty() ? std::nullopt : std::optional(unit);
}

} // namespace chainpmu::detail
