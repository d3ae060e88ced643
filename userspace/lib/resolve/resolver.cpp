// SPDX-License-Identifier: MIT
#include "resolver.hpp"

#include "catalogue/architected.hpp"
#include "catalogue/lookup.hpp"
#include "crowding.hpp"
#include "machine/cpu_model.hpp"
#include "machine/system.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"
#include "terms.hpp"

#include <linux/chainpmu.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace chainpmu::detail {
namespace {

// Its meaning is in no table.
bool is_generic_or_raw(const std::string& name)
{
    return generic_names().contains(name) || raw_number(name);
}

[[noreturn]] void fail_as_unknown(const event_spec& spec, const std::vector<std::string>& known)
{
    std::vector<std::string> names = nearest(spec.name, known);
    std::transform(names.begin(), names.end(), names.begin(), printable);
    throw mistake(ENOENT, "unknown event " + in_quotes(spec.text) +
                              (names.empty() ? ": 'chainpmu events list' and "
                                               "chainpmu::event_names() have this machine's"
                                             : ": the nearest names are " + join(names, ", ")));
}

perf_event_attr attr_of(std::uint32_t type, std::uint64_t config)
{
    perf_event_attr attr{};
    attr.type = type;
    attr.config = config;
    return attr;
}

perf_event_attr encode_generic(const std::string& name)
{
    return attr_of(generic_names().at(name).type, generic_names().at(name).config);
}

void check_event_number(const event_spec& spec)
{
    if (raw_number(spec.name) > CHAINPMU_MAX(CHAINPMU_EVENT)) {
        throw mistake(EINVAL,
                      "event " + in_quotes(spec.text) + " is past the last PMUv3 event, 0xffff");
    }
}

// Such as "msr".
perf_event_attr encode_off_core(const event_spec& spec, const std::vector<const pmu*>& named)
{
    const pmu& other = *named.front();
    // Opened on each CPU, it would be counted many times over.
    if (other.is_uncore()) {
        throw refusal(ENOTSUP, "cannot count " + in_quotes(spec.text),
                      "use perf for an uncore PMU");
    }
    if (named.size() > 1) {
        throw mistake(EINVAL, in_quotes(spec.pmu) + " matches both " + other.name + " and " +
                                  named[1]->name + ": name one");
    }

    perf_event_attr attr = attr_of(other.type, raw_number(spec.name).value_or(0));
    if (const std::string file = event_file(other, spec.name); !file.empty()) {
        attr = encode_event_file(other, file);
    } else if (!spec.name.empty() && !raw_number(spec.name)) {
        fail_as_unknown(spec, other.event_files());
    }
    encode_terms(spec, other.format(), attr);
    return attr;
}

std::vector<pmu> split_by_model(const pmu& core, const std::vector<catalogue>& models)
{
    std::vector<pmu> parts;
    for (const catalogue& model : models) {
        pmu part = core;
        part.only_model = model.cpu();
        part.cpus = {model.cpus().begin(), model.cpus().end()};
        std::erase_if(part.cpus, [&](int cpu) { return !core.covers_any({cpu}); });
        if (!part.cpus.empty()) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

bool is_core(const pmu* pmu, const machine& machine)
{
    return std::any_of(machine.cores.begin(), machine.cores.end(),
                       [&](const detail::pmu& core) { return &core == pmu; });
}

} // namespace

bool kernel_supports(const perf_event_attr& attr)
{
    perf_event_attr trial = attr;
    trial.exclude_kernel = trial.exclude_hv = 1;
    const int result = open_event(trial, 0, any);
    if (result >= 0) {
        close(result);
    }
    // Any other error will come again, with its explanation.
    return result != -EOPNOTSUPP && result != -EINVAL;
}

const std::vector<catalogue>& resolver::models() const
{
    if (!models_) {
        models_ = online_catalogues(machine_, event_tables());
    }
    return *models_;
}

std::vector<const pmu*> resolver::named_pmus(const std::string& pattern) const
{
    std::vector<const pmu*> named;
    for (const std::vector<pmu>* pmus : {&machine_.cores, &machine_.others}) {
        for (const pmu& each : *pmus) {
            // The module counts on every CPU, so beside another core PMU it would count double.
            if (each.name == pattern || (each.is_module() && matches_pmu(pattern, each.name))) {
                return {&each};
            }
            if (matches_pmu(pattern, each.name)) {
                named.push_back(&each);
            }
        }
        if (!named.empty()) {
            break;
        }
    }
    return named;
}

bool resolver::is_listed(const std::string& name) const
{
    return std::any_of(machine_.cores.begin(), machine_.cores.end(),
                       [&](const pmu& core) { return !event_file(core, name).empty(); }) ||
           std::any_of(models().begin(), models().end(),
                       [&](const catalogue& model) { return model.find(name).has_value(); });
}

event_spec resolver::settle(event_spec spec) const
{
    const std::vector<const pmu*> named = named_pmus(spec.pmu);

    if (!named.empty() || spec.pmu == CHAINPMU_NAME) {
        // The name may stand anywhere among the terms, and the fields amend it.
        const pmu_format format = named.empty() ? module_format() : named.front()->format();
        const auto name = std::find_if(spec.terms.begin(), spec.terms.end(), [&](const auto& term) {
            return !term.value && !format.contains(term.key);
        });
        if (name != spec.terms.end()) {
            spec.name = name->key;
            spec.terms.erase(name);
        }
        if (spec.name.empty() && spec.terms.empty()) {
            throw mistake(ENOENT, in_quotes(spec.text) + " names a PMU and no event: put one "
                                                         "between the slashes");
        }
    } else if (!spec.pmu.empty()) {
        const std::string name = plain_name(spec.pmu);
        if (!is_generic_or_raw(name) && !cache_event_meant_by(name) && !is_listed(name)) {
            throw mistake(ENOENT, "cannot count " + in_quotes(spec.text) +
                                      ": this machine has no PMU or event " + in_quotes(spec.pmu) +
                                      "; its PMUs are in /sys/bus/event_source/devices");
        }
        spec.name = std::exchange(spec.pmu, {});
    }

    spec.name = plain_name(spec.name);
    const std::optional<std::string> cache_event = cache_event_meant_by(spec.name);
    if (cache_event && !generic_names().contains(spec.name) && !is_listed(spec.name)) {
        spec.name = *cache_event;
    }
    return spec;
}

std::vector<event_spec> resolver::read(const std::vector<event>& events) const
{
    std::vector<event_spec> specs;
    specs.reserve(events.size());
    for (const event& event : events) {
        specs.push_back(settle(parse_event(event.name())));
    }
    return specs;
}

void resolver::avoid_crowding(const std::vector<event_spec>& specs, const options& options)
{
    prefers_in_tree_ =
        !options.chained && would_crowd(machine_, specs, options.target.what == target::kind::cpu);
}

std::optional<choice> resolver::choose(const event_spec& spec, const pmu& core) const
{
    if (spec.name.empty() || is_generic_or_raw(spec.name) ||
        (!spec.pmu.empty() && !matches_pmu(spec.pmu, core.name))) {
        return std::nullopt;
    }
    const choice chosen(spec.name, core, models(),
                        /*ask_siblings=*/event_file(core, spec.name).empty());
    return chosen.found() ? std::optional(chosen) : std::nullopt;
}

std::vector<pmu> resolver::pmus_for(const std::vector<event_spec>& specs,
                                    const open_check& opens) const
{
    if (std::all_of(specs.begin(), specs.end(), is_software)) {
        return {};
    }
    const bool names_in_tree = std::any_of(specs.begin(), specs.end(), [&](const event_spec& spec) {
        const std::vector<const pmu*> named = named_pmus(spec.pmu);
        return !named.empty() && is_core(named.front(), machine_) && !named.front()->is_module();
    });
    const bool in_tree = names_in_tree || (prefers_in_tree_ &&
                                           std::none_of(specs.begin(), specs.end(), needs_module));

    std::vector<pmu> cores;
    for (const pmu& core : in_tree ? machine_.in_tree() : machine_.best_pmus()) {
        const bool split = std::any_of(specs.begin(), specs.end(), [&](const event_spec& spec) {
            const std::optional<choice> chosen = choose(spec, core);
            return chosen && chosen->needs_split(opens);
        });
        const std::vector<pmu> parts = split ? split_by_model(core, models()) : std::vector{core};
        cores.insert(cores.end(), parts.begin(), parts.end());
    }
    return cores;
}

// Unless the module would not take it either.
void resolver::fail_for_want_of_pmu(const event_spec& spec) const
{
    const auto architected = architected_events();
    if (!spec.name.empty() && !is_generic_or_raw(spec.name) &&
        std::none_of(architected.begin(), architected.end(),
                     [&](const architected_event& each) { return fold(each.name) == spec.name; }) &&
        !is_listed(spec.name)) {
        fail_as_unknown(spec, known_names());
    }
    perf_event_attr unused{};
    encode_terms(spec, module_format(), unused);

    const std::string cannot = "cannot count " + in_quotes(spec.text);
    if (!machine_.cores.empty()) {
        throw refusal(ENOENT, cannot,
                      "the chainpmu module is not loaded; on arm64 run 'sudo "
                      "insmod chainpmu.ko'");
    }
    throw refusal(ENODEV, cannot,
                  "the kernel has no hardware counters and the chainpmu module is "
                  "not loaded; on arm64 run 'sudo insmod chainpmu.ko', and in a "
                  "virtual machine enable its PMU");
}

perf_event_attr resolver::encode_name(const event_spec& spec, const pmu& core) const
{
    const bool is_generic = generic_names().contains(spec.name);

    // A generic type would go to the in-tree driver, so the module's are found in its events/.
    if (is_generic && !core.is_module()) {
        return encode_generic(spec.name);
    }
    if (const std::optional<choice> chosen = choose(spec, core)) {
        perf_event_attr attr{};
        chosen->encode(attr);
        return attr;
    }
    if (const std::string file = event_file(core, spec.name); !file.empty()) {
        return encode_event_file(core, file);
    }
    if (is_generic) {
        throw refusal(ENOTSUP, "this CPU cannot count " + in_quotes(spec.text),
                      "choose an event from 'chainpmu events list'");
    }
    if (!spec.name.empty() && !raw_number(spec.name)) {
        fail_as_unknown(spec, known_names());
    }
    if (core.is_module()) {
        check_event_number(spec);
    }
    return attr_of(core.type, raw_number(spec.name).value_or(0));
}

perf_event_attr resolver::encode(const event_spec& spec, const pmu* core) const
{
    const std::vector<const pmu*> named = named_pmus(spec.pmu);
    perf_event_attr attr{};

    if (generic_names().contains(spec.name) &&
        generic_names().at(spec.name).type == PERF_TYPE_SOFTWARE) {
        attr = encode_generic(spec.name);
        encode_terms(spec, named.empty() ? pmu_format{} : named.front()->format(), attr);
        return attr;
    }
    if (!named.empty() && !is_core(named.front(), machine_)) {
        return encode_off_core(spec, named);
    }
    if (core == nullptr || (named.empty() && !spec.pmu.empty())) {
        fail_for_want_of_pmu(spec);
    }
    if (!named.empty() && named.front()->is_module() != core->is_module()) {
        throw mistake(EINVAL, in_quotes(spec.text) + " cannot be counted together with events of " +
                                  core->name + ": choose one driver");
    }

    const auto is_this = [&](const pmu* each) { return each->name == core->name; };
    if (!named.empty() && std::none_of(named.begin(), named.end(), is_this)) {
        // It is another cluster's.
        encode_nothing(attr);
        return attr;
    }

    // A mistake among the terms comes before any refusal of the name.
    const pmu_format format = spec.terms.empty() ? pmu_format{} : core->format();
    encode_terms(spec, format, attr);
    attr = encode_name(spec, *core);
    encode_terms(spec, format, attr);
    return attr;
}

std::set<int> resolver::uncounted_cpus(const event_spec& spec) const
{
    const std::vector<const pmu*> named = named_pmus(spec.pmu);
    if (machine_.cores.empty() || is_software(spec) ||
        (!named.empty() && !is_core(named.front(), machine_))) {
        return {};
    }
    const pmu core = named.empty() ? machine_.best_pmus().front() : *named.front();
    const std::optional<choice> chosen = choose(spec, core);
    std::set<int> uncounted = chosen ? chosen->uncounted_cpus() : std::set<int>{};

    for (const int cpu : named.empty() ? std::set<int>{} : cpus_that_are("online", machine_.root)) {
        if (std::none_of(named.begin(), named.end(),
                         [&](const pmu* each) { return each->covers_any({cpu}); })) {
            uncounted.insert(cpu);
        }
    }

    if (core.is_module() && !spec.terms.empty()) {
        perf_event_attr attr{};
        encode_terms(spec, core.format(), attr);
        const std::uint64_t tied_to = CHAINPMU_GET(&attr, CHAINPMU_CORE_TYPE);
        for (const auto& [model, cpus] : online_models(machine_.root)) {
            if (tied_to != 0 && tied_to != model.core_type) {
                uncounted.insert(cpus.begin(), cpus.end());
            }
        }
    }
    return uncounted;
}

std::string resolver::caveat(const event_spec& spec) const
{
    const std::vector<const pmu*> named = named_pmus(spec.pmu);
    if (machine_.cores.empty() || (!named.empty() && !is_core(named.front(), machine_))) {
        return "";
    }
    const pmu core = named.empty() ? machine_.best_pmus().front() : *named.front();
    const std::optional<choice> chosen = choose(spec, core);
    return chosen ? chosen->caveat() : "";
}

std::optional<event_unit> resolver::unit_of(const event_spec& spec) const
{
    const std::vector<const pmu*> named = named_pmus(spec.pmu);
    if (named.empty() && machine_.cores.empty()) {
        return std::nullopt;
    }
    const pmu counting = named.empty() ? machine_.best_pmus().front() : *named.front();
    const std::string file = event_file(counting, spec.name);
    return file.empty() ? std::nullopt : counting.unit_of(file);
}

std::vector<std::string> resolver::known_names() const
{
    const std::vector<pmu> cores = machine_.best_pmus();
    std::set<std::string> names;

    for (const auto& [name, generic] : generic_names()) {
        if (machine_.module() == nullptr || generic.type == PERF_TYPE_SOFTWARE) {
            names.insert(name);
        }
    }
    for (const pmu& core : cores) {
        for (const std::string& file : core.event_files()) {
            names.insert(plain_name(file));
        }
    }
    for (const catalogue& model : cores.empty() ? std::vector<catalogue>{} : models()) {
        for (const catalogue_entry& entry : model.events()) {
            const std::string name = plain_name(entry.name);
            if (objection(entry).empty() && !generic_names().contains(name)) {
                names.insert(name);
            }
        }
    }
    return {names.begin(), names.end()};
}

} // namespace chainpmu::detail
