// SPDX-License-Identifier: MIT
// What the entries of a table mean, be it the kernel's or one that probing saved.
#pragma once

#include "machine/cpu_model.hpp"

#include <chainpmu/catalogue.hpp>

namespace chainpmu::detail {

class table_entry;

// Core events by their folded names.
using event_list = std::map<std::string, catalogue_entry>;

class table_reader {
public:
    // ArchStdEvent refers to the files in `architecture`, if that is not empty, and then to the
    // built-in events.
    table_reader(cpu_model model, std::filesystem::path architecture)
        : model_(std::move(model)), architecture_(std::move(architecture))
    {
    }

    // One model's folder, under `architecture`.
    event_list read_folder(const std::string& folder);
    // Far quicker than reading it. If false, the folder has no event of this folded name.
    [[nodiscard]] bool may_have(const std::string& folder, const std::string& name) const;

    // An array of events, or this model's part of a saved table.
    event_list read_file(const std::filesystem::path& file);
    event_list read_text(const std::string& text, const std::filesystem::path& file);

private:
    void add_entries(const std::string& text, const std::filesystem::path& file,
                     const std::string& table, event_list& events);
    // These two return nothing for a metric or an uncore event.
    std::optional<catalogue_entry> standard_event(const table_entry& referrer,
                                                  const std::string& name);
    [[nodiscard]] std::optional<catalogue_entry> complete(catalogue_entry event,
                                                          const table_entry& entry) const;

    cpu_model model_;
    std::filesystem::path architecture_;
    // Read when first needed.
    std::optional<std::map<std::string, std::optional<catalogue_entry>>> standard_;
};

} // namespace chainpmu::detail
