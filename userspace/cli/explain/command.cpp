// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/json.hpp"
#include "frame/table.hpp"
#include "perf_text/filter_option.hpp"
#include "support/text.hpp"

#include <chainpmu/data_source.hpp>
#include <nlohmann/json.hpp>

namespace chainpmu::cli::explain {
namespace {

template <typename Flag>
std::vector<std::string> words_for(flags<Flag> set,
                                   std::initializer_list<std::pair<Flag, const char*>> meanings)
{
    std::vector<std::string> words;
    for (const auto& [flag, meaning] : meanings) {
        if (set.has(flag)) {
            words.emplace_back(meaning);
        }
    }
    return words;
}

std::vector<std::string> in_words(flags<branch_kind> kinds)
{
    using enum branch_kind;
    return words_for(kinds, {{any, "any branch"},
                             {any_call, "any call"},
                             {any_return, "any return"},
                             {indirect_call, "indirect calls"},
                             {abort, "transaction aborts"},
                             {conditional, "conditional branches"},
                             {call_stack, "the call stack"},
                             {indirect_jump, "indirect jumps"},
                             {direct_call, "direct calls"}});
}

std::vector<std::string> in_words(flags<branch_privilege> privileges)
{
    using enum branch_privilege;
    return words_for(privileges, {{user, "user"}, {kernel, "kernel"}, {hypervisor, "hypervisor"}});
}

std::vector<std::string> in_words(flags<branch_output> outputs)
{
    using enum branch_output;
    return words_for(outputs, {{no_flags, "without flags"},
                               {no_cycles, "without cycles"},
                               {type, "with the branch type"},
                               {hardware_index, "with the hardware index"},
                               {privilege, "with the privilege level"},
                               {counters, "with event counts"}});
}

struct hardware_name {
    branch_hardware hardware;
    const char* key;
    const char* title;
};

constexpr std::array hardware_names{
    hardware_name{branch_hardware::intel_lbr, "intel_lbr", "on Intel LBR"},
    hardware_name{branch_hardware::amd_lbr, "amd_lbr", "on AMD LBR (Zen 4)"},
    hardware_name{branch_hardware::amd_brs, "amd_brs", "on AMD BRS (Zen 3)"},
    hardware_name{branch_hardware::arm_brbe, "arm_brbe", "on Arm BRBE"}};

struct filter_arguments : arguments {
    option value =
        add("VALUE", "", "branch_sample_type as a number, or the words of 'perf record -j'",
            {.required = true, .suggest = perf_text::filter_words});
    option json = json_flag(this);
};

struct source_arguments : arguments {
    option value = add("VALUE", "", "perf_mem_data_src in hexadecimal, with or without 0x",
                       {.required = true});
    option json = json_flag(this);
};

// The meaning of a value, built as a table and as JSON at once.
class explanation {
public:
    explicit explanation(std::uint64_t value) { add("value", hex(value)); }

    // A field with no meaning is left out of both forms.
    void add(const std::string& field, const std::string& meaning)
    {
        add_row(field, meaning);
        if (!meaning.empty()) {
            document[key_for(field)] = meaning;
        }
    }

    void add(const std::string& field, const std::vector<std::string>& meanings)
    {
        add_row(field, join(meanings, ", "));
        if (!meanings.empty()) {
            document[key_for(field)] = meanings;
        }
    }

    void add_row(const std::string& field, const std::string& meaning)
    {
        if (!meaning.empty()) {
            rows_.add({{field, style::bold}, meaning});
        }
    }

    int show(const option& as_json, const std::vector<std::string>& warnings)
    {
        if (as_json.is_given()) {
            document["warnings"] = warnings;
            print(json_text(document));
            return exit_success;
        }
        print(rows_.text() + (warnings.empty() ? "" : "\n"));
        for (const std::string& warning : warnings) {
            print(paint("warning:", style::warning) + ' ' + warning + '\n');
        }
        return exit_success;
    }

    json document;

private:
    static std::string key_for(const std::string& field)
    {
        return join(split(lower(field), ' '), "_");
    }

    table rows_{{{""}, {""}}};
};

int explain_branch_filter(const filter_arguments& given)
{
    constexpr std::array states{"either state", "inside only", "outside only"};
    constexpr std::array outcomes{"records", "records_more", "records_nothing", "refused"};
    const std::uint64_t state_bits = branch_request::parse("in_tx,no_tx").value();

    const branch_request request = perf_text::read_filter(
        given.value.text().value_or(""), [](std::uint64_t value) { return branch_request(value); },
        branch_request::parse);
    const std::uint64_t unknown = request.unknown_bits();

    explanation said(request.value());
    said.add("spelling", branch_request(request.value() & ~unknown).spelling());
    said.add("kinds", in_words(request.kinds()));
    said.add("privileges", in_words(request.privileges()));
    if (request.privileges().empty() && !request.kinds().empty()) {
        said.add_row("privileges", "those that the event counts");
    }
    if ((request.value() & state_bits) != 0) {
        said.add("transaction", states.at(static_cast<std::size_t>(request.transaction())));
    }
    said.add("output", in_words(request.outputs()));
    said.add("unknown bits", unknown != 0 ? hex(unknown) : "");

    for (const hardware_name& name : hardware_names) {
        const branch_effect effect = request.effect_on(name.hardware);
        said.add_row(name.title, effect.description);
        said.document["effects"][name.key] = {
            {"outcome", outcomes.at(static_cast<std::size_t>(effect.what))},
            {"description", effect.description}};
    }
    return said.show(given.json, request.warnings());
}

int explain_data_source(const source_arguments& given)
{
    const std::string text = given.value.text().value_or("");
    const bool has_prefix = lower(text).starts_with("0x");
    const std::optional<std::uint64_t> value = parse_digits(text.substr(has_prefix ? 2 : 0), 16);
    if (!value) {
        throw usage_error(in_quotes(text) +
                          " is not a hexadecimal number of at most 64 bits; give the number that "
                          "'perf script -F data_src' prints first");
    }

    const data_source source(*value);
    explanation said(*value);
    for (const data_source::fact& fact : source.describe()) {
        said.add(fact.field, fact.meaning);
    }

    std::vector<std::string> warnings = source.warnings();
    if (!has_prefix && parse_number(text).value_or(*value) != *value) {
        warnings.emplace_back("The value was read as hexadecimal, as perf script prints it.");
    }
    return said.show(given.json, warnings);
}

} // namespace

command subcommand()
{
    const command filter{
        .name = "branch-filter",
        .summary = "Say what a branch filter selects, and what each kind of hardware does with it",
        .examples = {{"chainpmu explain branch-filter any_call,u", "from perf's words"},
                     {"chainpmu explain branch-filter 0x308", "from a number"}},
        .run = explain_branch_filter};

    const command source{
        .name = "data-src",
        .summary = "Say where a memory access was served",
        .examples = {{"chainpmu explain data-src 1026a100142", "a word from perf script"}},
        .run = explain_data_source};

    return {.name = "explain",
            .summary = "Say what a branch filter or a memory data source means",
            .examples = {filter.examples.front(), source.examples.front()},
            .subcommands = {filter, source}};
}

} // namespace chainpmu::cli::explain
