// SPDX-License-Identifier: MIT
#pragma once

#include "experiments.hpp"

namespace chainpmu::cli::doctor {

// Only a problem makes the command fail: counts would be missing or wrong.
enum class verdict { ok, note, unknown, warning, problem };

struct finding {
    // "subject.result". Scripts rely on these, and chainpmu-doctor(1) lists them.
    std::string id;
    doctor::verdict verdict;
    std::string text;
    // The command that fixes it, works around it, or finds out. Empty if all is well.
    std::string fix{};
};

std::vector<finding> diagnose(const survey& machine, const experiments& tried);

} // namespace chainpmu::cli::doctor
