// SPDX-License-Identifier: MIT
#include "architected.hpp"
#include "files.hpp"
#include "lookup.hpp"
#include "mapfile.hpp"
#include "pmu_view.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "table.hpp"

#include <algorithm>

namespace chainpmu {
namespace fs = std::filesystem;
using detail::event_list;

class catalogue::state {
public:
    state(detail::online_model online, detail::pmu_view view, const fs::path& tables)
        : model(std::move(online.model)), cpus(std::move(online.cpus)), view_(std::move(view))
    {
        // Intel's tables have fields that this catalogue does not encode.
        event_list listed =
            !tables.empty() && (model.is_arm() || model.is_amd()) ? read(tables) : event_list{};

        if (view_.has_architected_events()) {
            for (const detail::architected_event& event : detail::architected_events()) {
                listed.try_emplace(fold(event.name), event.to_entry());
            }
        }
        events.reserve(listed.size());
        for (auto& [key, event] : listed) {
            events.push_back(std::move(event));
        }
        sort(events);
        for (const catalogue_entry& event : events) {
            if (event.origin == event_origin::table) {
                own_names_.try_emplace(event.config, event.name);
            }
        }
        for (catalogue_entry& event : events) {
            annotate(event);
        }
    }

    static catalogue make(detail::online_model online, detail::pmu_view view,
                          const fs::path& tables)
    {
        return catalogue(std::make_shared<const state>(std::move(online), std::move(view), tables));
    }

    // By code, so that AMD's unit masks stay together.
    void sort(std::vector<catalogue_entry>& entries) const
    {
        const auto place = [&](const catalogue_entry& event) {
            return std::tuple(event.config & detail::config_fields().front().bits(model),
                              event.config, event.origin);
        };
        std::stable_sort(entries.begin(), entries.end(), [&](const auto& one, const auto& other) {
            return place(one) < place(other);
        });
    }

    void annotate(catalogue_entry& event) const
    {
        event.perf = view_.perf_spelling(event.config);
        event.advertised = view_.advertises(event.config);
        if (event.origin != event_origin::table && own_names_.contains(event.config)) {
            event.listed_as = own_names_.at(event.config);
        }
    }

    [[nodiscard]] std::optional<catalogue_entry> find_in_siblings(const std::string& key) const
    {
        detail::table_reader reader(model, architecture_);
        for (const std::string& folder : siblings_) {
            const event_list listed =
                reader.may_have(folder, key) ? reader.read_folder(folder) : event_list{};
            if (listed.contains(key)) {
                return borrow(listed.at(key));
            }
        }
        return std::nullopt;
    }

    // Of a name that several have, the nearest one's entry.
    [[nodiscard]] event_list read_siblings() const
    {
        detail::table_reader reader(model, architecture_);
        event_list all;
        for (const std::string& folder : siblings_) {
            all.merge(reader.read_folder(folder));
        }
        return all;
    }

    [[nodiscard]] catalogue_entry borrow(catalogue_entry event) const
    {
        event.origin = event_origin::sibling;
        annotate(event);
        return event;
    }

    detail::cpu_model model;
    std::vector<int> cpus;
    std::string table;
    std::vector<catalogue_entry> events;

private:
    event_list read(const fs::path& tables)
    {
        detail::check_tables(tables);
        const bool is_folder = fs::is_directory(tables);
        const fs::path file = is_folder ? tables / detail::probed_file : tables;
        if (is_folder) {
            architecture_ = fs::absolute(tables) / (model.is_arm() ? "arm64" : "x86");
        }

        detail::table_reader reader(model, architecture_);
        event_list listed = fs::exists(file) ? reader.read_file(file) : event_list{};
        table = listed.empty() ? "" : file.filename();

        if (is_folder) {
            detail::model_folders folders = read_mapfile(architecture_ / "mapfile.csv", model);
            siblings_ = std::move(folders.siblings);
            if (!folders.own.empty()) {
                table = folders.own;
                // What was probed comes first.
                listed.merge(reader.read_folder(table));
            }
        }
        return listed;
    }

    detail::pmu_view view_;
    fs::path architecture_;
    std::vector<std::string> siblings_;
    std::map<std::uint64_t, std::string> own_names_;
};

std::string_view to_string(event_origin origin) noexcept
{
    constexpr std::array names{"table", "architected", "sibling", "number", "generic", "software"};
    const auto index = static_cast<std::size_t>(origin);
    return index < names.size() ? names[index] : "unknown";
}

std::string_view to_string(probe_result result) noexcept
{
    constexpr std::array names{"not_probed", "counting", "silent", "refused"};
    const auto index = static_cast<std::size_t>(result);
    return index < names.size() ? names[index] : "unknown";
}

catalogue::catalogue(std::string_view cpu, const fs::path& tables)
{
    const detail::cpu_model model = detail::model_named(cpu);
    *this = state::make({model, {}}, detail::pmu_view(model), tables);
}

std::vector<catalogue> detail::online_catalogues(const machine& machine, const fs::path& tables)
{
    const std::vector<online_model> models = online_models(machine.root);
    std::vector<catalogue> catalogues;

    catalogues.reserve(models.size());
    for (const online_model& online : models) {
        catalogues.push_back(
            catalogue::state::make(online, pmu_view(online, machine, models.size() > 1), tables));
    }
    return catalogues;
}

std::vector<catalogue> catalogue::of_this_machine(const fs::path& tables)
{
    return detail::online_catalogues(detail::machine::discover(), tables);
}

const std::string& catalogue::cpu() const noexcept
{
    return state_->model.id;
}

const std::vector<int>& catalogue::cpus() const noexcept
{
    return state_->cpus;
}

const std::string& catalogue::table() const noexcept
{
    return state_->table;
}

const std::vector<catalogue_entry>& catalogue::events() const noexcept
{
    return state_->events;
}

std::vector<catalogue_entry> catalogue::sibling_events() const
{
    event_list listed = state_->read_siblings();
    for (const catalogue_entry& event : events()) {
        listed.erase(fold(event.name));
    }

    std::vector<catalogue_entry> borrowed;
    borrowed.reserve(listed.size());
    for (auto& [key, event] : listed) {
        borrowed.push_back(state_->borrow(std::move(event)));
    }
    state_->sort(borrowed);
    return borrowed;
}

std::optional<catalogue_entry> catalogue::find(std::string_view name) const
{
    const std::string key = fold(name);
    const catalogue_entry* own = detail::find_own(*this, key);
    return own != nullptr ? *own : state_->find_in_siblings(key);
}

detail::zero_risk detail::zero_risk_of(const catalogue_entry& entry)
{
    // A PMU can advertise only the common events, which lists often leave out.
    constexpr std::uint64_t last_common = 0x3f;
    const bool is_unlisted = entry.origin == event_origin::architected;

    if (entry.probed == probe_result::counting || entry.advertised == true) {
        return zero_risk::none;
    }
    if (entry.advertised == false) {
        return is_unlisted ? zero_risk::certain : zero_risk::unadvertised;
    }
    return is_unlisted && entry.config > last_common && entry.listed_as.empty()
               ? zero_risk::unlisted
               : zero_risk::none;
}

const catalogue_entry* detail::find_own(const catalogue& catalogue, const std::string& folded)
{
    for (const catalogue_entry& event : catalogue.events()) {
        if (event.name.size() == folded.size() && fold(event.name) == folded) {
            return &event;
        }
    }
    return nullptr;
}

catalogue_entry catalogue::by_config(std::uint64_t config) const
{
    for (const catalogue_entry& event : events()) {
        if (event.config == config) {
            return event;
        }
    }

    std::uint64_t stray = config;
    for (const detail::config_field& field : detail::config_fields()) {
        stray &= ~field.bits(state_->model);
    }
    if (stray != 0) {
        fail(EINVAL, hex(config) + " is no event number of " + cpu() +
                         ", which has no use for the bits " + hex(stray));
    }

    catalogue_entry event;
    event.name = 'r' + hex(config).substr(2);
    event.config = config;
    event.origin = event_origin::number;
    state_->annotate(event);
    return event;
}

std::vector<std::string> catalogue::nearest_names(std::string_view name) const
{
    std::vector<std::string> keys;
    keys.reserve(events().size());
    for (const catalogue_entry& event : events()) {
        keys.push_back(fold(event.name));
    }
    std::vector<std::string> names = nearest(fold(name), keys);
    for (std::string& near : names) {
        near = detail::find_own(*this, near)->name;
    }
    return names;
}

} // namespace chainpmu
