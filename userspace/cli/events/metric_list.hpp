// SPDX-License-Identifier: MIT
// "chainpmu events metrics", and the options that choose files of metrics.
#pragma once

#include "frame/command.hpp"

#include <filesystem>

namespace chainpmu::cli {

option metrics_file_option();
std::vector<std::filesystem::path> metric_files(const arguments& given);

int list_metrics(const arguments& given);

} // namespace chainpmu::cli
