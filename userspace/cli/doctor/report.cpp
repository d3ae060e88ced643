// SPDX-License-Identifier: MIT
#include "report.hpp"

#include "frame/json.hpp"
#include "frame/output.hpp"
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

table describe_machine(const survey& machine)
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
    for (const std::string& line : wrap(join(capabilities, " "), text_width)) {
        facts.add({"caps", line});
    }
    for (const std::string& line :
         machine.log.value_or(std::vector<std::string>{"unreadable: run as root to include it"})) {
        facts.add({"log", line});
    }
    return facts;
}

std::string describe_findings(const std::vector<finding>& findings)
{
    table rows({{""}, {""}});
    for (const finding& each : findings) {
        table::cell first = name_of(each.verdict);
        for (const std::string& line : wrap(each.text, text_width)) {
            rows.add({std::exchange(first, ""), line});
        }
        for (const std::string& line : each.file) {
            rows.add({"", "  " + line});
        }
        if (!each.fix.empty()) {
            rows.add({"", {"$ " + each.fix, style::bold}});
        }
    }
    return rows.text();
}

std::string describe_experiments(const survey& machine, const experiments& tried)
{
    constexpr std::array plain_results{"sampled", "no sample", "no driver", "unknown"};
    const auto number = [](std::optional<std::int64_t> count) {
        return count ? std::to_string(*count) : "none";
    };

    table rows({{"cpu"},
                {"in-tree interrupt"},
                {"plain cycles"},
                {"loop instructions"},
                {"loop cycles"},
                {"read"}});
    for (const int cpu : machine.online) {
        std::vector<table::cell> row{std::to_string(cpu), "-", "-", "-", "-", "-"};
        if (tried.interrupts.contains(cpu)) {
            row[1] = tried.interrupts.at(cpu) ? "arrives" : "dead";
        }
        if (tried.plain.contains(cpu)) {
            row[2] = plain_results.at(static_cast<std::size_t>(tried.plain.at(cpu)));
        }
        if (tried.loops.contains(cpu)) {
            const loop_result& loop = tried.loops.at(cpu);
            row[3] = number(loop.instructions);
            row[4] = number(loop.cycles);
            row[5] = loop.direct ? "direct" : "read()";
        }
        rows.add(row);
    }
    return rows.text(nullptr);
}

} // namespace

std::string as_text(const survey& machine, const std::vector<finding>& findings)
{
    return describe_machine(machine).text() + '\n' + describe_findings(findings);
}

std::string as_csv(const std::vector<finding>& findings)
{
    table rows({{"id"}, {"verdict"}, {"text"}, {"fix"}});
    for (const auto& [id, verdict, text, fix, file] : findings) {
        rows.add({id, name_of(verdict), text, fix});
    }
    return rows.csv();
}

std::string as_json(const survey& machine, const std::vector<finding>& findings, bool healthy)
{
    json listed = json::array();
    for (const auto& [id, verdict, text, fix, file] : findings) {
        listed.push_back({{"id", id},
                          {"verdict", name_of(verdict).text},
                          {"text", text},
                          {"fix", or_null(fix)},
                          {"file", file.empty() ? json() : json(join(file, "\n") + '\n')}});
    }
    return json_text({{"version", CHAINPMU_VERSION},
                      {"kernel", machine.kernel},
                      {"architecture", machine.architecture},
                      {"board", or_null(machine.board)},
                      {"cores", machine.cores},
                      {"user", machine.user},
                      {"in_tree", machine.in_tree},
                      {"module",
                       {{"loaded", machine.module_loaded},
                        {"installed", machine.module_installed},
                        {"version", or_null(machine.module_version)},
                        {"caps", machine.capabilities}}},
                      {"log", or_null(machine.log)},
                      {"findings", listed},
                      {"healthy", healthy}});
}

std::string as_bug_report(const survey& machine, const experiments& tried,
                          const std::vector<finding>& findings)
{
    constexpr std::array nodes{"no device tree", "missing", "without interrupt", "with interrupt"};
    const auto setting = [](std::optional<int> value) {
        return value ? std::to_string(*value) : "none";
    };

    table facts = describe_machine(machine);
    for (const auto& [name, cpus] : machine.in_tree) {
        facts.add({"in-tree", name + " on " + name_cpus(cpus)});
    }
    facts.add({"pmu node", nodes.at(static_cast<std::size_t>(machine.tree.pmu_node))});
    facts.add({"virtual", machine.is_guest ? "yes" : "not that it shows"});
    facts.add({"sysctls", "perf_event_paranoid=" + setting(machine.paranoid) +
                              " perf_user_access=" + setting(machine.user_access)});

    table verdicts({{""}, {""}});
    for (const finding& each : findings) {
        verdicts.add({name_of(each.verdict).text, each.id});
    }
    return "```\n" + facts.text(nullptr) + '\n' + describe_experiments(machine, tried) + '\n' +
           verdicts.text(nullptr) + "```\n";
}

} // namespace chainpmu::cli::doctor
