// SPDX-License-Identifier: MIT
// The options that several subcommands share, and what their values mean. Bad values throw
// usage_error.
#pragma once

#include "frame/command.hpp"

#include <chainpmu/catalogue.hpp>

#include <chrono>
#include <set>

namespace chainpmu::cli::measure {

option tables_option(arguments* owner);
// Makes the whole process use those tables, if any are given.
void choose_tables(const option& tables);
// From a MIDR or an x86 model.
catalogue catalogue_of(const std::string& cpu);

option metrics_file_option(arguments* owner);
std::vector<std::filesystem::path> metric_files(const option& files);
option rerun_flag(arguments* owner, option_rules rules = {});

option timeout_option(arguments* owner);
// Zero if the option is not given.
std::chrono::milliseconds milliseconds_of(const option& time, std::uint64_t least = 1);

// Empty if the option is not given. Every CPU must be online.
std::set<int> listed_cpus(const option& cpus);
// `kind` is "process" or "thread", for messages.
std::vector<pid_t> listed_tasks(const option& ids, const char* kind = "process");

} // namespace chainpmu::cli::measure
