// SPDX-License-Identifier: MIT
// Which CPUs and which events the user means.
#pragma once

#include "frame/command.hpp"

#include <chainpmu/catalogue.hpp>

namespace chainpmu::cli::events {

// An event of one model of core.
struct model_event {
    // Null for perf's own names.
    const catalogue* model;
    catalogue_entry entry;
    // Why the kernel refused to open the event in a probe.
    std::string refusal{};
};

struct selection {
    std::vector<catalogue> models;
    // perf's own names, if they are wanted.
    std::vector<catalogue_entry> generic{};
};

option cpu_option(arguments* owner);

// Why a model has no list, and what to do about it.
std::string missing_table(const catalogue& model);

// `patterns` are parts of names, or shell patterns for whole names, between commas. One that
// matches nothing else is tried on the siblings' lists. Throws if it matches nothing there either.
std::vector<model_event> matching(const selection& from, const std::string& patterns,
                                  bool with_siblings);

// The event of each model that has the name or the number. Throws if none has.
std::vector<model_event> named(const selection& from, const std::string& name);

// "0xc2,0x100-0x1ff", for each model.
std::vector<model_event> numbered(const selection& from, const std::string& ranges);

} // namespace chainpmu::cli::events
