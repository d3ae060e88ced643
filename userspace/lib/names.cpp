// SPDX-License-Identifier: MIT
#include "names.hpp"

#include "catalogue/architected.hpp"
#include "catalogue/choice.hpp"
#include "catalogue/generic.hpp"
#include "catalogue/spelling.hpp"
#include "errors.hpp"
#include "kernel_group.hpp"
#include "modifiers.hpp"
#include "text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>
#include <set>

namespace chainpmu::detail {
namespace {

std::string normalize(std::string_view given)
{
    static const std::map<std::string, std::string> synonyms{
        {"cpu_cycles", "cycles"},
        {"branch_instructions", "branches"},
        {"idle_cycles_frontend", "stalled_cycles_frontend"},
        {"idle_cycles_backend", "stalled_cycles_backend"},
        {"cs", "context_switches"},
        {"faults", "page_faults"},
        {"migrations", "cpu_migrations"}};
    constexpr std::string_view prefix = CHAINPMU_EVENT_NAME_PREFIX;

    std::string name = fold(given);
    name.erase(0, name.starts_with(prefix) ? prefix.size() : 0);
    return synonyms.contains(name) ? synonyms.at(name) : name;
}

std::optional<std::uint64_t> parse_number(std::string_view name)
{
    if (!name.starts_with('r') && !name.starts_with("0x")) {
        return std::nullopt;
    }
    return parse_digits(name.substr(name.starts_with('r') ? 1 : 2), 16);
}

// perf's "PMU/TERM,TERM/".
struct pmu_spelling {
    std::string pmu;
    std::vector<std::string> terms;
};

std::optional<pmu_spelling> parse_pmu_spelling(const event& event)
{
    const std::vector<std::string> parts = split(event.name(), '/');
    if (parts.size() != 2 || parts[1].empty() || !event.name().ends_with('/')) {
        return std::nullopt;
    }
    return pmu_spelling{parts[0], split(parts[1], ',')};
}

// Empty if the PMU has none for this name.
std::string event_file(const std::string& name, const pmu& core)
{
    for (const std::string& file : core.event_files()) {
        if (normalize(file) == name) {
            return file;
        }
    }
    return "";
}

// Empty for what is no business of the catalogue's, so that it reads no table for those.
std::optional<choice> choose(const event& event, const pmu& core)
{
    const std::string name = normalize(event.name());
    if (generic_names().contains(name) || parse_number(name) || parse_pmu_spelling(event)) {
        return std::nullopt;
    }
    const choice chosen(name, core, /*ask_siblings=*/event_file(name, core).empty());
    return chosen.found() ? std::optional(chosen) : std::nullopt;
}

[[noreturn]] void fail_as_unknown(const event& event, std::vector<std::string> names)
{
    std::transform(names.begin(), names.end(), names.begin(), printable);
    fail(ENOENT, "unknown event " + in_quotes(event.name()) +
                     (names.empty() ? ": 'chainpmu events list' and chainpmu::event_names() have "
                                      "this machine's"
                                    : ": the nearest names are " + join(names, ", ")));
}

// Unless it looks like a slip, the name may be one that only a PMU would know.
[[noreturn]] void fail_for_want_of_pmu(const event& event)
{
    const std::string name = normalize(event.name());
    const std::vector<std::string> near = nearest(name, known_names({}));
    const auto architected = architected_events();

    if (!near.empty() && !generic_names().contains(name) && !parse_number(name) &&
        std::none_of(architected.begin(), architected.end(),
                     [&](const architected_event& known) { return fold(known.name) == name; })) {
        fail_as_unknown(event, near);
    }
    fail_without_pmu(event);
}

perf_event_attr resolve_name(const event& event, const pmu* core)
{
    const std::string name = normalize(event.name());
    const auto generic = generic_names().find(name);
    const bool is_generic = generic != generic_names().end();
    perf_event_attr attr{};

    // A generic type would go to the in-tree driver, so the module's are found in its events/.
    if (is_generic && (is_software(event) || (core != nullptr && !core->is_module()))) {
        attr.type = generic->second.type;
        attr.config = generic->second.config;
        return attr;
    }
    if (core == nullptr) {
        fail_for_want_of_pmu(event);
    }

    if (const std::optional<choice> chosen = choose(event, *core)) {
        chosen->encode(attr);
        return attr;
    }
    if (const std::string file = event_file(name, *core); !file.empty()) {
        core->encode(file, attr);
        return attr;
    }
    if (is_generic) {
        fail_as_unsupported(event, *core);
    }

    const std::optional<std::uint64_t> number = parse_number(name);
    if (!number) {
        fail_as_unknown(event, nearest(name, known_names({*core})));
    }
    if (core->is_module() && *number > CHAINPMU_MAX(CHAINPMU_EVENT)) {
        fail(EINVAL, "event " + in_quotes(event.name()) + " is past the last PMUv3 event, 0xffff");
    }
    attr.type = core->type;
    attr.config = *number;
    return attr;
}

bool has_pmu(const std::vector<pmu>& pmus, const std::string& name)
{
    return std::any_of(pmus.begin(), pmus.end(), [&](const pmu& pmu) { return pmu.name == name; });
}

// The attr so far, for an event's name among the terms.
using name_resolver = std::function<perf_event_attr(const std::string&)>;

perf_event_attr encode_terms(const event& event, std::vector<std::string> terms, const pmu& pmu,
                             const name_resolver& resolve_among_terms)
{
    perf_event_attr attr{};
    attr.type = pmu.type;

    // The name goes first, wherever it stands, so that the fields can amend it.
    const auto name = std::find_if(terms.begin(), terms.end(), [&](const std::string& term) {
        return term.find('=') == std::string::npos && !pmu.has_field(term);
    });
    if (name != terms.end()) {
        attr = resolve_among_terms(*name);
        terms.erase(name);
    }
    for (const std::string& term : terms) {
        pmu.encode_term(term, event.name(), attr);
    }
    return attr;
}

// Such as "software" or "msr".
perf_event_attr resolve_off_core(const event& event, const pmu_spelling& spelling,
                                 const std::filesystem::path& root)
{
    const std::optional<pmu> other = pmu::named(spelling.pmu, root);
    if (!other) {
        fail(ENOENT, "cannot count " + in_quotes(event.name()) + ": this machine has no PMU " +
                         in_quotes(spelling.pmu));
    }
    // Opened on each CPU, it would be counted many times over.
    if (exists(other->directory / "cpumask")) {
        fail(ENOTSUP, "cannot count " + in_quotes(event.name()) + ": use perf for an uncore PMU");
    }
    return encode_terms(event, spelling.terms, *other, [&](const std::string& name) {
        const std::string file = event_file(normalize(name), *other);
        if (file.empty()) {
            fail_as_unknown(event, nearest(name, other->event_files()));
        }
        perf_event_attr attr{};
        other->encode(file, attr);
        return attr;
    });
}

perf_event_attr resolve_terms(const event& event, const pmu_spelling& spelling, const pmu* core)
{
    if (core != nullptr && spelling.pmu == core->name) {
        return encode_terms(event, spelling.terms, *core,
                            [&](const std::string& name) { return resolve_name(name, core); });
    }
    if (core == nullptr && spelling.pmu == CHAINPMU_NAME) {
        fail_without_pmu(event);
    }
    if (core == nullptr || !has_pmu(machine::discover(core->root).pmus, spelling.pmu)) {
        return resolve_off_core(event, spelling, core == nullptr ? "/" : core->root);
    }
    if (core->is_module() || spelling.pmu == CHAINPMU_NAME) {
        fail(EINVAL, in_quotes(event.name()) + " cannot be counted together with events of " +
                         core->name + ": choose one driver");
    }

    // It is another cluster's.
    perf_event_attr attr{};
    encode_nothing(attr);
    return attr;
}

std::vector<pmu> split_by_model(const pmu& core)
{
    std::vector<pmu> parts;
    for (const catalogue& model : core.catalogues()) {
        pmu part = core;
        part.only_model = model.cpu();
        part.cpus = model.cpus();
        std::erase_if(part.cpus, [&](int cpu) { return !core.covers_any({cpu}); });
        if (!part.cpus.empty()) {
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

} // namespace

bool is_software(const event& event)
{
    const auto generic = generic_names().find(normalize(event.name()));
    return generic != generic_names().end() ? generic->second.type == PERF_TYPE_SOFTWARE
                                            : event.name().starts_with("software/");
}

bool kernel_supports(const perf_event_attr& attr)
{
    perf_event_attr trial = attr;
    trial.exclude_kernel = trial.exclude_hv = 1;
    // Any other error will come again, with its explanation.
    const int error = kernel_group(0, -1).add(trial);
    return error != EOPNOTSUPP && error != EINVAL;
}

std::vector<pmu> pmus_for(const std::vector<event>& with_modifiers, const machine& machine,
                          const open_check& opens)
{
    std::vector<event> events = with_modifiers;
    std::transform(events.begin(), events.end(), events.begin(), without_modifiers);
    if (std::all_of(events.begin(), events.end(), is_software)) {
        return {};
    }

    std::vector<pmu> whole = machine.pmus;
    std::erase_if(whole, std::mem_fn(&pmu::is_module));
    if (std::none_of(events.begin(), events.end(), [&](const event& event) {
            const std::optional<pmu_spelling> spelling = parse_pmu_spelling(event);
            return spelling && has_pmu(whole, spelling->pmu);
        })) {
        whole = machine.best_pmus();
    }

    std::vector<pmu> cores;
    for (const pmu& core : whole) {
        const bool split = std::any_of(events.begin(), events.end(), [&](const event& event) {
            const std::optional<choice> chosen = choose(event, core);
            return chosen && chosen->needs_split(opens);
        });
        const std::vector<pmu> parts = split ? split_by_model(core) : std::vector{core};
        cores.insert(cores.end(), parts.begin(), parts.end());
    }
    return cores;
}

perf_event_attr resolve(const event& event, const pmu* core)
{
    const std::optional<pmu_spelling> spelling = parse_pmu_spelling(event);
    return spelling ? resolve_terms(event, *spelling, core) : resolve_name(event, core);
}

std::vector<std::string> known_names(const std::vector<pmu>& cores)
{
    const bool takes_generic = cores.empty() || !cores.front().is_module();
    std::set<std::string> names;

    for (const auto& [name, generic] : generic_names()) {
        if (takes_generic || generic.type == PERF_TYPE_SOFTWARE) {
            names.insert(name);
        }
    }
    for (const pmu& core : cores) {
        for (const std::string& file : core.event_files()) {
            names.insert(normalize(file));
        }
    }
    for (const catalogue& model :
         cores.empty() ? std::vector<catalogue>{} : cores.front().catalogues()) {
        for (const catalogue_entry& entry : model.events()) {
            const std::string name = normalize(entry.name);
            if (objection(entry).empty() && !generic_names().contains(name)) {
                names.insert(name);
            }
        }
    }
    return {names.begin(), names.end()};
}

std::vector<catalogue_entry> generic_entries(const machine& machine)
{
    const std::vector<pmu> cores = machine.best_pmus();
    const pmu* module = !cores.empty() && cores.front().is_module() ? cores.data() : nullptr;
    std::vector<catalogue_entry> entries;

    for (const auto& [name, generic] : generic_names()) {
        const bool software = generic.type == PERF_TYPE_SOFTWARE;
        const bool by_module = !software && module != nullptr;
        if ((!software && cores.empty()) || (by_module && event_file(name, *module).empty())) {
            continue;
        }
        catalogue_entry& entry = entries.emplace_back();
        entry.name = generic.name;
        entry.description = generic.description;
        entry.origin = software ? event_origin::software : event_origin::generic;
        entry.config = by_module ? resolve(name, module).config : generic.config;
        entry.perf = by_module ? CHAINPMU_NAME "/event=" + hex(entry.config) + '/' : generic.name;
    }
    std::stable_partition(entries.begin(), entries.end(), [](const catalogue_entry& entry) {
        return entry.origin == event_origin::generic;
    });
    return entries;
}

std::string caveat_of(const event& event, const machine& machine)
{
    const std::vector<pmu> cores = machine.best_pmus();
    const std::optional<choice> chosen =
        cores.empty() ? std::nullopt : choose(without_modifiers(event), cores.front());
    return chosen ? chosen->caveat() : "";
}

} // namespace chainpmu::detail
