// SPDX-License-Identifier: MIT
#include "choice.hpp"

#include "catalogue/architected.hpp"
#include "catalogue/lookup.hpp"
#include "machine/cpu_model.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <algorithm>

namespace chainpmu::detail {
namespace {

// Why the entry may not count what its name says, or empty.
std::string doubt_about(const catalogue_entry& entry, const catalogue& model)
{
    if (entry.origin == event_origin::sibling) {
        return "only in the list of " + printable(entry.table) +
               (entry.listed_as.empty() ? ", so it may count nothing or something else here"
                                        : ", and this CPU's list says that its number counts " +
                                              in_quotes(entry.listed_as));
    }
    const std::string advice = ", so it may count nothing here; 'chainpmu events probe' can tell";
    switch (zero_risk_of(entry)) {
    case zero_risk::unlisted:
        return (model.table().empty() ? "in no list of this core's"
                                      : "not in the list of " + printable(model.table())) +
               advice;
    case zero_risk::unadvertised:
        return "not advertised by the PMU" + advice;
    default:
        return "";
    }
}

} // namespace

void encode_nothing(perf_event_attr& attr)
{
    attr.type = PERF_TYPE_SOFTWARE;
    attr.config = PERF_COUNT_SW_DUMMY;
}

std::string objection(const catalogue_entry& entry)
{
    if (zero_risk_of(entry) == zero_risk::certain) {
        return "its PMU does not advertise the event; to try all the same, give the number " +
               hex(entry.config);
    }
    return "";
}

choice::choice(const std::string& folded, const pmu& core, const std::vector<catalogue>& models,
               bool ask_siblings)
    : name_(folded), core_(core)
{
    for (const catalogue& model : models) {
        const catalogue_entry* own = find_own(model, folded);
        models_.push_back({&model, own == nullptr ? std::nullopt : std::optional(*own)});
    }
    // Never while one of these cores lists it: the other's number would mean something else.
    if (!found() && ask_siblings) {
        for (on_model& on : models_) {
            on.entry = on.model->find(folded);
        }
    }

    std::string reason;
    for (on_model& on : models_) {
        if (std::string why = on.entry ? objection(*on.entry) : ""; !why.empty()) {
            reason = std::move(why);
            on.entry.reset();
        }
    }
    if (!found() && !reason.empty()) {
        throw refusal(ENOTSUP, "this CPU cannot count " + in_quotes(folded), reason);
    }
}

bool choice::found() const
{
    return std::any_of(models_.begin(), models_.end(),
                       [](const on_model& on) { return on.entry.has_value(); });
}

std::vector<const choice::on_model*> choice::covered() const
{
    std::vector<const on_model*> models;
    for (const on_model& on : models_) {
        if (core_.covers_any(on.model->cpus())) {
            models.push_back(&on);
        }
    }
    return models;
}

bool choice::has_one_encoding() const
{
    std::vector<const on_model*> having = covered();
    const std::size_t lacking =
        std::erase_if(having, [](const on_model* on) { return !on->entry; });

    // The module can tie an event to the one type that has it.
    return having.empty() || (core_.is_module() && having.size() == 1) ||
           (lacking == 0 && std::all_of(having.begin(), having.end(), [&](const on_model* on) {
                return on->entry->config == having.front()->entry->config;
            }));
}

bool choice::needs_split(const open_check& opens) const
{
    if (!has_one_encoding()) {
        return true;
    }
    if (!core_.is_module() || models_.size() < 2 ||
        std::any_of(models_.begin(), models_.end(), [](const on_model& on) { return !on.entry; })) {
        return false;
    }

    // Untied, the module takes only what every core advertises, which sysfs does not always show.
    perf_event_attr attr{};
    encode(attr);
    return !can_be_advertised(attr.config) || !opens(attr);
}

void choice::encode(perf_event_attr& attr) const
{
    if (!has_one_encoding()) {
        throw refusal(ENOTSUP, in_quotes(name_) + " differs between this machine's types of core",
                      "give the spelling for one, from 'chainpmu events show'");
    }

    const std::vector<const on_model*> here = covered();
    const auto having = std::find_if(here.begin(), here.end(),
                                     [](const on_model* on) { return on->entry.has_value(); });
    if (having == here.end() && !core_.is_module()) {
        encode_nothing(attr);
        return;
    }

    // Tied to a type that is not here, it counts nothing and takes no counter.
    const on_model& chosen =
        having != here.end()
            ? **having
            : *std::find_if(models_.begin(), models_.end(),
                            [](const on_model& on) { return on.entry.has_value(); });
    attr.type = core_.type;
    attr.config = chosen.entry->config;

    const bool on_all =
        here.size() == models_.size() &&
        std::all_of(here.begin(), here.end(), [](auto* on) { return on->entry.has_value(); });
    if (core_.is_module() && models_.size() > 1 && !on_all) {
        CHAINPMU_SET(&attr, CHAINPMU_CORE_TYPE, model_named(chosen.model->cpu()).core_type);
    }
}

std::set<int> choice::uncounted_cpus() const
{
    std::set<int> uncounted;
    for (const auto& [model, entry] : models_) {
        if (!entry) {
            uncounted.insert(model->cpus().begin(), model->cpus().end());
        }
    }
    return uncounted;
}

std::string choice::caveat() const
{
    std::vector<std::string> notes;
    for (const auto& [model, entry] : models_) {
        if (std::string doubt = entry ? doubt_about(*entry, *model) : "";
            !doubt.empty() && notes.empty()) {
            notes.push_back(std::move(doubt));
        }
    }
    if (const std::set<int> uncounted = uncounted_cpus(); found() && !uncounted.empty()) {
        notes.push_back("not counted on " + name_cpus(uncounted) + ", whose type of core lacks it");
    }
    return join(notes, "; ");
}

} // namespace chainpmu::detail
