// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "diagnosis.hpp"
#include "frame/json.hpp"
#include "frame/table.hpp"
#include "support/sysfs.hpp"

#include <nlohmann/json.hpp>

namespace chainpmu::cli::doctor {
namespace {

constexpr std::size_t text_width = 68;

table::cell name_of(verdict verdict)
{
    const std::array<table::cell, 5> names{{{"ok", style::good},
                                            {"note", style::dim},
                                            {"unknown", style::dim},
                                            {"warning", style::warning},
                                            {"problem", style::bad}}};
    return names.at(static_cast<std::size_t>(verdict));
}

std::vector<std::string> wrap(const std::string& text)
{
    std::vector<std::string> lines;
    for (const std::string& word : split(text, ' ')) {
        if (lines.empty() || lines.back().size() + word.size() >= text_width) {
            lines.push_back(word);
        } else {
            lines.back() += ' ' + word;
        }
    }
    return lines;
}

std::string describe_machine(const survey& machine)
{
    table facts({{""}, {""}});
    facts.add({"chainpmu", CHAINPMU_VERSION});
    facts.add({"kernel", machine.kernel + ' ' + machine.architecture});
    if (!machine.board.empty()) {
        facts.add({"board", machine.board});
    }
    for (const auto& [core, cpus] : machine.cores) {
        facts.add({name_cpus(cpus), core});
    }
    facts.add({"user", std::to_string(machine.user)});

    std::string module = machine.module_loaded ? "loaded" : "not loaded";
    module += machine.module_version.empty() ? "" : ", version " + machine.module_version;
    facts.add({"module", module + (machine.module_installed ? ", installed" : "")});

    std::vector<std::string> capabilities;
    capabilities.reserve(machine.capabilities.size());
    for (const auto& [name, value] : machine.capabilities) {
        capabilities.push_back(std::string(name).append("=").append(value));
    }
    for (const std::string& line : wrap(join(capabilities, " "))) {
        facts.add({"caps", line});
    }
    for (const std::string& line :
         machine.log.value_or(std::vector<std::string>{"unreadable: run as root to include it"})) {
        facts.add({"log", line});
    }
    return facts.text();
}

std::string describe_findings(const std::vector<finding>& findings)
{
    table rows({{""}, {""}});
    for (const finding& each : findings) {
        table::cell first = name_of(each.verdict);
        for (const std::string& line : wrap(each.text)) {
            rows.add({std::exchange(first, ""), line});
        }
        if (!each.fix.empty()) {
            rows.add({"", {"$ " + each.fix, style::bold}});
        }
    }
    return rows.text();
}

std::string as_csv(const std::vector<finding>& findings)
{
    table rows({{"id"}, {"verdict"}, {"text"}, {"fix"}});
    for (const auto& [id, verdict, text, fix] : findings) {
        rows.add({id, name_of(verdict), text, fix});
    }
    return rows.csv();
}

std::string as_json(const survey& machine, const std::vector<finding>& findings, bool healthy)
{
    const auto unless_empty = [](const std::string& text) {
        return text.empty() ? json() : json(text);
    };

    json listed = json::array();
    for (const auto& [id, verdict, text, fix] : findings) {
        listed.push_back({{"id", id},
                          {"verdict", name_of(verdict).text},
                          {"text", text},
                          {"fix", unless_empty(fix)}});
    }
    return json_text({{"version", CHAINPMU_VERSION},
                      {"kernel", machine.kernel},
                      {"architecture", machine.architecture},
                      {"board", unless_empty(machine.board)},
                      {"cores", machine.cores},
                      {"user", machine.user},
                      {"in_tree", machine.in_tree},
                      {"module",
                       {{"loaded", machine.module_loaded},
                        {"installed", machine.module_installed},
                        {"version", unless_empty(machine.module_version)},
                        {"caps", machine.capabilities}}},
                      {"log", machine.log ? json(*machine.log) : json()},
                      {"findings", listed},
                      {"healthy", healthy}});
}

int run(const arguments& given)
{
    const survey machine = take_survey();
    const std::vector<finding> findings = diagnose(machine, run_experiments(machine));
    const bool healthy = std::none_of(findings.begin(), findings.end(), [](const finding& each) {
        return each.verdict == verdict::problem;
    });

    if (given.has("--json")) {
        print(as_json(machine, findings, healthy));
    } else if (given.has("--csv")) {
        print(as_csv(findings));
    } else {
        print(describe_machine(machine) + '\n' + describe_findings(findings));
    }
    return healthy ? exit_success : exit_failure;
}

} // namespace
} // namespace chainpmu::cli::doctor

namespace chainpmu::cli {

command doctor_command()
{
    return {.name = "doctor",
            .summary = "Check this machine's counters, and say how to fix what is wrong",
            .options = {json_option(), csv_option()},
            .examples = {{"chainpmu doctor", "see what works for you"},
                         {"sudo chainpmu doctor >report.txt", "collect what a bug report needs"}},
            .run = doctor::run};
}

} // namespace chainpmu::cli
