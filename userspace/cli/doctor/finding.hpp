// SPDX-License-Identifier: MIT
#pragma once

#include <string>
#include <vector>

namespace chainpmu::cli::doctor {

// Only a problem makes the command fail: counts or samples would be missing or wrong.
enum class verdict { ok, note, unknown, warning, problem };

struct finding {
    // "subject.result". Scripts rely on these, and chainpmu-doctor(1) lists them.
    std::string id;
    doctor::verdict verdict;
    std::string text;
    // The command that fixes it, works around it, or finds out. Empty if all is well.
    std::string fix{};
    // The lines of a file that the command needs.
    std::vector<std::string> file{};
};

} // namespace chainpmu::cli::doctor
