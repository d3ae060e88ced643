// SPDX-License-Identifier: MIT
// What a parsed event means on one machine: the PMUs that count it, and its numbers on each.
#pragma once

#include "choice.hpp"
#include "event_spec.hpp"
#include "generic.hpp"
#include "machine/machine.hpp"

#include <chainpmu/options.hpp>

namespace chainpmu::detail {

bool kernel_supports(const perf_event_attr& attr);

// For one thread at a time. It reads the tables at most once, and only for a name that needs them.
// It throws `mistake` for what no machine would count, and `refusal` for what this one cannot.
class resolver {
public:
    explicit resolver(detail::machine machine = machine::discover()) : machine_(std::move(machine))
    {
    }

    [[nodiscard]] const detail::machine& machine() const noexcept { return machine_; }

    // Tells a PMU from an event before the slash, and an event from a field after it.
    // Everything below takes settled events.
    [[nodiscard]] event_spec settle(event_spec spec) const;
    // Parsed and settled.
    [[nodiscard]] std::vector<event_spec> read(const std::vector<event>& events) const;

    // Call with all that will be counted at once, before pmus_for(). See crowding.hpp.
    void avoid_crowding(const std::vector<event_spec>& specs, const options& options);

    // The PMUs on each of which to open these events: none for software events, and otherwise the
    // best, or those that the events name. Where one perf event cannot count a name on all of a
    // PMU's types of core, that PMU comes once for each type, with the CPUs of that type.
    [[nodiscard]] std::vector<pmu> pmus_for(const std::vector<event_spec>& specs,
                                            const open_check& opens = kernel_supports) const;

    // Sets the type and the config words. `core` is one of pmus_for(), or null if there are none.
    [[nodiscard]] perf_event_attr encode(const event_spec& spec, const pmu* core) const;

    // The online CPUs on which the event counts nothing: it names another cluster's PMU, is tied to
    // another type of core, or is one that they lack.
    [[nodiscard]] std::set<int> uncounted_cpus(const event_spec& spec) const;
    // See event_caveat().
    [[nodiscard]] std::string caveat(const event_spec& spec) const;
    // Empty unless sysfs gives the event a scale or a unit.
    [[nodiscard]] std::optional<event_unit> unit_of(const event_spec& spec) const;

    // Sorted.
    [[nodiscard]] std::vector<std::string> known_names() const;

private:
    [[nodiscard]] const std::vector<catalogue>& models() const;
    // The core PMUs that a pattern matches, or else the others that it does.
    [[nodiscard]] std::vector<const pmu*> named_pmus(const std::string& pattern) const;
    // Whether a table, the architecture or a core PMU has the name.
    [[nodiscard]] bool is_listed(const std::string& name) const;
    // Empty for a name that the catalogue lacks, or that is no business of its.
    [[nodiscard]] std::optional<choice> choose(const event_spec& spec, const pmu& core) const;
    [[nodiscard]] perf_event_attr encode_name(const event_spec& spec, const pmu& core) const;
    [[noreturn]] void fail_for_want_of_pmu(const event_spec& spec) const;

    detail::machine machine_;
    bool prefers_in_tree_ = false;
    mutable std::optional<std::vector<catalogue>> models_;
};

} // namespace chainpmu::detail
