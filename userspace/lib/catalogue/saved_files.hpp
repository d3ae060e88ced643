// SPDX-License-Identifier: MIT
// The files that chainpmu saves: tables, counts and baselines. Each is a JSON object with a Format,
// a Version and an array of Events, which for_each_saved_entry() reads back.
#pragma once

#include "table_entry.hpp"

#include <chainpmu/catalogue.hpp>

namespace chainpmu::detail {

// The text of a file with the members of `content`. Throws if it is too large to be read again.
std::string saved_file_text(const file_format& format, const nlohmann::ordered_json& content,
                            bool indents_with_tabs = false);

// The two halves of save_event_table(), for a caller that must check the file before a long probe.

// For a folder, the file in it.
std::filesystem::path saved_table_file(const std::filesystem::path& destination);

// Throws what reading it again would throw. `file` is for messages.
std::string
saved_table_text(const std::map<std::string, std::vector<catalogue_entry>>& events_by_cpu,
                 const std::filesystem::path& file);

} // namespace chainpmu::detail
