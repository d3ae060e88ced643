// SPDX-License-Identifier: MIT
// What a name from the catalogue counts on each of the machine's types of core.
#pragma once

#include "machine/pmu.hpp"

#include <chainpmu/catalogue.hpp>

#include <functional>

namespace chainpmu::detail {

// Whether the kernel supports an event.
using open_check = std::function<bool(const perf_event_attr&)>;

// Makes an event that counts nothing, and whose running time goes on.
void encode_nothing(perf_event_attr& attr);

// Why the library will not count this entry by its name, or empty if it will.
std::string objection(const catalogue_entry& entry);

class choice {
public:
    // Throws if the catalogue has the name, but for no core that can count it.
    choice(const std::string& folded, const pmu& core, const std::vector<catalogue>& models,
           bool ask_siblings);

    [[nodiscard]] bool found() const;

    // Whether `core` must be opened once for each type. `opens` asks the kernel.
    [[nodiscard]] bool needs_split(const open_check& opens) const;

    void encode(perf_event_attr& attr) const;

    // Those whose type of core lacks the event.
    [[nodiscard]] std::set<int> uncounted_cpus() const;
    [[nodiscard]] std::string caveat() const;

private:
    struct on_model {
        const catalogue* model;
        // Empty if the event is not counted there.
        std::optional<catalogue_entry> entry;
    };

    // Those of the models that `core_` counts on.
    [[nodiscard]] std::vector<const on_model*> covered() const;
    // Whether one perf event can stand for all of those.
    [[nodiscard]] bool has_one_encoding() const;

    std::string name_;
    const pmu& core_;
    std::vector<on_model> models_;
};

} // namespace chainpmu::detail
