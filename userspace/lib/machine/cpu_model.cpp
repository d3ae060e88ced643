// SPDX-License-Identifier: MIT
#include "cpu_model.hpp"

#include "arm_cores.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <map>

namespace chainpmu::detail {
namespace {

constexpr std::string_view amd = "AuthenticAMD";
constexpr std::size_t midr_digits = 8;
constexpr std::size_t part_digits = 3;

std::optional<cpu_model> parse_arm(const std::string& text)
{
    const std::string digits = text.substr(text.starts_with("0x") ? 2 : 0);
    const std::optional<std::uint64_t> number = parse_digits(digits, 16);
    // Only its length tells a MIDR, since an emulator's implementer can be 0.
    const bool is_midr = digits.size() >= midr_digits;
    const bool is_core_type = digits != text && digits.size() <= CHAINPMU_CORE_TYPE_WIDTH / 4;
    if (!number || *number > UINT32_MAX || (!is_midr && !is_core_type)) {
        return std::nullopt;
    }

    // Three digits are a part number. Fewer are the core type of an emulator.
    if (digits.size() == part_digits) {
        const arm_core* core = arm_core_of_part(*number);
        return core != nullptr ? parse_arm(hex(core->core_type)) : std::nullopt;
    }

    const std::uint64_t implementer = *number >> (is_midr ? 24 : 12);
    const std::uint64_t part = *number >> (is_midr ? 4 : 0) & 0xfff;
    cpu_model model;
    model.id = hex(implementer << 24 | 0xf'0000 | part << 4);
    model.id.insert(2, midr_digits + 2 - model.id.size(), '0');
    model.core_type = static_cast<std::uint32_t>(CHAINPMU_MAKE_CORE_TYPE(implementer, part));
    model.revision =
        is_midr ? static_cast<std::uint32_t>((*number >> 16 & 0xf0) | (*number & 0xf)) : 0;
    return model;
}

// A fourth word is the stepping, on which no AMD table depends.
std::optional<cpu_model> parse_x86(const std::vector<std::string>& words)
{
    if (words.size() != 3 && words.size() != 4) {
        return std::nullopt;
    }
    const std::optional<std::uint64_t> family = parse_digits(words[1], 10);
    const std::optional<std::uint64_t> number = parse_digits(words[2], 16);
    if (words[0].empty() || !family || !number) {
        return std::nullopt;
    }

    cpu_model model;
    model.vendor = fold(words[0]) == fold(amd) ? amd : words[0];
    model.family = *family;
    model.id = model.vendor + '-' + std::to_string(*family) + '-' + upper(hex(*number).substr(2));
    return model;
}

// The first CPU speaks for all: AMD does not mix families.
std::optional<cpu_model> read_x86_model(const std::filesystem::path& root)
{
    std::map<std::string, std::string> fields;
    std::ifstream cpuinfo(root / "proc/cpuinfo");
    for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
        if (const std::size_t colon = line.find(':'); colon != std::string::npos) {
            fields[trim(line.substr(0, colon))] = trim(line.substr(colon + 1));
        }
    }
    const std::optional<std::uint64_t> number = parse_digits(fields["model"], 10);
    return parse_x86(
        {fields["vendor_id"], fields["cpu family"], number ? hex(*number).substr(2) : ""});
}

} // namespace

std::optional<cpu_model> cpu_model::parse(std::string_view text)
{
    const std::string id = trim(text);
    if (const arm_core* core = id.starts_with("0x") ? nullptr : arm_core_named(id)) {
        return parse_arm(hex(core->core_type));
    }
    return id.find('-') == std::string::npos ? parse_arm(fold(id)) : parse_x86(split(id, '-'));
}

cpu_model model_named(std::string_view cpu)
{
    const std::optional<cpu_model> model = cpu_model::parse(cpu);
    if (!model) {
        std::vector<std::string> names;
        for (const arm_core& each : arm_cores()) {
            names.push_back(lower(each.name));
        }
        const std::vector<std::string> near = nearest(lower(cpu), names);
        fail(EINVAL, in_quotes(cpu) + " names no known CPU: give a name such as " +
                         (near.empty() ? "cortex-a76" : near.front()) +
                         ", a MIDR such as 0x410fd034, or a model such as AuthenticAMD-23-31");
    }
    return *model;
}

bool cpu_model::is_amd() const
{
    return vendor == amd;
}

std::string cpu_model::full_id() const
{
    std::string midr = id;
    if (is_arm()) {
        midr[4] = hex(revision >> 4).back();
        midr.back() = hex(revision).back();
    }
    return midr;
}

std::string cpu_model::name() const
{
    const arm_core* core = arm_core_of_type(core_type);
    return core != nullptr ? std::string(core->name) : "";
}

std::string cpu_model::design() const
{
    const arm_core* core = arm_core_of_type(core_type);
    return core != nullptr && !core->design.empty() ? std::string(core->design) : name();
}

bool cpu_model::is_a(const cpu_model& other) const
{
    return id == other.id || (!design().empty() && design() == other.name());
}

std::optional<cpu_model> arm_model_of(int cpu, const std::filesystem::path& root)
{
    return cpu_model::parse(first_line(cpu_folder(cpu, root) / "regs/identification/midr_el1"));
}

std::vector<online_model> online_models(const std::filesystem::path& root)
{
    const std::set<int> online = cpus_that_are("online", root);
    std::vector<online_model> models;

    for (const int cpu : online) {
        const std::optional<cpu_model> model = arm_model_of(cpu, root);
        if (!model) {
            continue;
        }
        const auto known = std::find_if(models.begin(), models.end(), [&](const auto& other) {
            return other.model.id == model->id;
        });
        online_model& same =
            known == models.end() ? models.emplace_back(online_model{*model, {}}) : *known;
        same.model.revision = std::min(same.model.revision, model->revision);
        same.cpus.push_back(cpu);
    }

    if (const auto x86 = models.empty() ? read_x86_model(root) : std::nullopt) {
        models.push_back({*x86, {online.begin(), online.end()}});
    }
    return models;
}

online_model fastest_of(const std::vector<online_model>& models, const std::filesystem::path& root)
{
    const auto capacity_of = [&](const online_model& type) {
        return parse_number(first_line(cpu_folder(type.cpus.front(), root) / "cpu_capacity"))
            .value_or(0);
    };
    return *std::max_element(
        models.rbegin(), models.rend(),
        [&](const auto& one, const auto& other) { return capacity_of(one) < capacity_of(other); });
}

std::uint64_t config_field::bits(const cpu_model& model) const
{
    return model.is_arm() ? arm_bits : amd_bits;
}

std::uint64_t config_field::largest(const cpu_model& model) const
{
    return (std::uint64_t{1} << std::popcount(bits(model))) - 1;
}

std::uint64_t config_field::encode(const cpu_model& model, std::uint64_t value) const
{
    std::uint64_t config = 0;
    for (std::uint64_t left = bits(model); left != 0; left &= left - 1, value >>= 1) {
        config |= (value & 1) << std::countr_zero(left);
    }
    return config;
}

std::uint64_t config_field::decode(const cpu_model& model, std::uint64_t config) const
{
    std::uint64_t value = 0;
    int place = 0;
    for (std::uint64_t left = bits(model); left != 0; left &= left - 1) {
        value |= (config >> std::countr_zero(left) & 1) << place++;
    }
    return value;
}

const std::vector<config_field>& config_fields()
{
    static const std::vector<config_field> fields{
        {"EventCode", "event", CHAINPMU_MAX(CHAINPMU_EVENT), 0xf'0000'00ff},
        {"UMask", "umask", 0, 0xff00},
        {"EdgeDetect", "edge", 0, 0x4'0000},
        {"Invert", "inv", 0, 0x80'0000},
        {"CounterMask", "cmask", 0, 0xff00'0000}};
    return fields;
}

std::string perf_terms(const cpu_model& model, std::uint64_t config)
{
    std::vector<std::string> terms;
    for (const config_field& field : config_fields()) {
        if (const std::uint64_t value = field.decode(model, config); value != 0 || terms.empty()) {
            terms.push_back(std::string(field.term) + '=' + hex(value));
        }
    }
    return join(terms, ",");
}

} // namespace chainpmu::detail
