// SPDX-License-Identifier: MIT
// The picture: an SVG that refers to nothing outside it. Its script zooms and searches, and nothing
// else depends on that.
#pragma once

#include "difference.hpp"

namespace chainpmu::cli::profiles {

std::string flame_graph(const profile& shown, const std::string& title);
// A box is as wide as its stacks are where they are heavier, and is coloured by their change.
std::string flame_graph(const difference& shown, const std::string& title);

} // namespace chainpmu::cli::profiles
