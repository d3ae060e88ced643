// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "diagnosis.hpp"
#include "frame/output.hpp"
#include "report.hpp"

#include <algorithm>

namespace chainpmu::cli::doctor {
namespace {

struct doctor_arguments : arguments {
    option report = add_flag("--report", "Print a summary to paste into a bug report",
                             {.excludes = {&json, &csv}});
    option json = json_flag(this);
    option csv = csv_flag(this, json);
};

int run(const doctor_arguments& given)
{
    const survey machine = take_survey();
    const experiments tried = run_experiments(machine);
    const std::vector<finding> findings = diagnose(machine, tried);
    const bool healthy = std::none_of(findings.begin(), findings.end(), [](const finding& each) {
        return each.verdict == verdict::problem;
    });

    if (given.json.is_given()) {
        print(as_json(machine, findings, healthy));
    } else if (given.csv.is_given()) {
        print(as_csv(findings));
    } else if (given.report.is_given()) {
        print(as_bug_report(machine, tried, findings));
    } else {
        print(as_text(machine, findings));
    }
    return healthy ? exit_success : exit_failure;
}

} // namespace

command subcommand()
{
    return {.name = "doctor",
            .summary = "Check this machine's counters, and say how to fix what is wrong",
            .examples = {{"chainpmu doctor", "see what works for you"},
                         {"sudo chainpmu doctor --report", "collect what a bug report needs"}},
            .run = run};
}

} // namespace chainpmu::cli::doctor
