// SPDX-License-Identifier: MIT
// The names, numbers and meanings of a core's events. See Documentation/events.md.
#pragma once

#include <chainpmu/event.hpp>

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

namespace chainpmu {

// Who says that an event exists.
enum class event_origin {
    table,       // this model's list
    architected, // Arm's architecture; a core need not have it
    sibling,     // only the list of another model of the same vendor
    number,      // nobody: it was probed by its number
    generic,     // perf, which picks a hardware event for it
    software,    // the kernel, which counts it without the PMU
};

// What came of counting an event. A silent one may exist, and not have been provoked.
enum class probe_result { not_probed, counting, silent, refused };

// Each returns the enumerator's name, or "unknown".
CHAINPMU_EXPORT std::string_view to_string(event_origin origin) noexcept;
CHAINPMU_EXPORT std::string_view to_string(probe_result result) noexcept;

// The text in it is a table's own, and may hold control characters.
struct catalogue_entry {
    std::string name;
    std::string description;
    // The table's longer description and errata, if any.
    std::string details;

    // For perf_event_attr.config. On AMD it holds the event's code and its unit mask.
    std::uint64_t config = 0;
    // What to give "perf stat -e".
    std::string perf;

    event_origin origin = event_origin::table;
    // The list that has it, such as "arm/cortex-a53".
    std::string table;
    // For an event from elsewhere: the name that this model's list gives the same config.
    std::string listed_as;
    // Whether the core's PMCEID registers claim it, where that can be known.
    std::optional<bool> advertised;

    probe_result probed = probe_result::not_probed;
    // By workload.
    std::map<std::string, std::uint64_t> probe_counts;

    // Room for later members, so that the size stays the same. Leave it zero.
    std::array<std::uint64_t, 8> reserved{};
};

// Where tables come from: the latest use_event_tables(), or else $CHAINPMU_TABLES, or else the
// installed folder. Empty if there is none.
CHAINPMU_EXPORT std::filesystem::path event_tables();

// Takes tables from an "arch" folder or one JSON file, in the whole process, from now on. An empty
// path goes back to the default. Throws ENOENT if the path is missing, or is a folder without
// tables.
CHAINPMU_EXPORT void use_event_tables(const std::filesystem::path& tables);

// The events of one model of core. Copies are cheap, and any thread may use one.
//
// What reads a table throws EINVAL if that is broken, EFBIG if it is past a limit, ENOTSUP if it is
// of a newer version, and the system's error if it cannot be read.
class CHAINPMU_EXPORT catalogue {
public:
    // Reads the table of `cpu`: a name such as "cortex-a53", a part number such as "0xd03", a MIDR
    // such as "0x410fd034", a core type such as "0x41d03", or an x86 model such as
    // "AuthenticAMD-23-31". A model that no table covers is no error.
    // Throws EINVAL if `cpu` has none of those forms.
    explicit catalogue(std::string_view cpu, const std::filesystem::path& tables = event_tables());

    // Reads one catalogue for each model that is online, in the order of their CPUs.
    static std::vector<catalogue>
    of_this_machine(const std::filesystem::path& tables = event_tables());

    // The model, written the same for all of its revisions: "0x410fd030".
    [[nodiscard]] const std::string& cpu() const noexcept;
    // The online CPUs of this model. Empty unless it came from of_this_machine().
    [[nodiscard]] const std::vector<int>& cpus() const noexcept;
    // The name of the model's list, or empty if it has none.
    [[nodiscard]] const std::string& table() const noexcept;

    // The model's list, and the architected events that it omits, in the order of their numbers.
    [[nodiscard]] const std::vector<catalogue_entry>& events() const noexcept;
    // The further names in the lists of the vendor's other models. Reads all of those.
    [[nodiscard]] std::vector<catalogue_entry> sibling_events() const;

    // Returns the event of that name from events(), or else from the nearest sibling's table that
    // has it, which it reads; or nothing. Case does not matter, nor '-' against '_'.
    [[nodiscard]] std::optional<catalogue_entry> find(std::string_view name) const;

    // Returns the first of events() with this config, or else an entry named after the number.
    // Throws EINVAL if `config` has bits that the model has no use for.
    [[nodiscard]] catalogue_entry by_config(std::uint64_t config) const;

    // For a name that find() does not know: up to three of events(), nearest first.
    [[nodiscard]] std::vector<std::string> nearest_names(std::string_view name) const;

    class CHAINPMU_HIDDEN state;

private:
    explicit catalogue(std::shared_ptr<const state> state) : state_(std::move(state)) {}

    std::shared_ptr<const state> state_;
};

// perf's own names that this machine can count, such as "branch-misses" and "task-clock".
CHAINPMU_EXPORT std::vector<catalogue_entry> generic_events();

// What a reader of this event's count should be told, or empty: that this core's list lacks the
// event, that it counts on some of this machine's cores only, or that method::may_lose_wraps.
CHAINPMU_EXPORT std::string event_caveat(const event& event);

// Writes the events of each CPU model as a table that use_event_tables() takes, and returns the
// file. A folder gets "probed.json". An existing file is replaced in one step, or not at all.
// A pipe or a device is written directly. Throws what reading the table again would throw, EEXIST
// if the file is an executable, and the system's error if it cannot be written.
CHAINPMU_EXPORT std::filesystem::path
save_event_table(const std::filesystem::path& destination,
                 const std::map<std::string, std::vector<catalogue_entry>>& events_by_cpu);

} // namespace chainpmu
