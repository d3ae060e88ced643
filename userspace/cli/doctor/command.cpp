// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "diagnosis.hpp"
#include "frame/output.hpp"
#include "report.hpp"

#include <algorithm>

namespace chainpmu::cli::doctor {
namespace {

int run(const arguments& given)
{
    const survey machine = take_survey();
    const experiments tried = run_experiments(machine);
    const std::vector<finding> findings = diagnose(machine, tried);
    const bool healthy = std::none_of(findings.begin(), findings.end(), [](const finding& each) {
        return each.verdict == verdict::problem;
    });

    if (given.has("--json")) {
        print(as_json(machine, findings, healthy));
    } else if (given.has("--csv")) {
        print(as_csv(findings));
    } else if (given.has("--report")) {
        print(as_bug_report(machine, tried, findings));
    } else {
        print(as_text(machine, findings));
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
            .options = {{.names = "--report",
                         .help = "Print a summary to paste into a bug report",
                         .excludes = {"--json", "--csv"}},
                        json_option(),
                        csv_option()},
            .examples = {{"chainpmu doctor", "see what works for you"},
                         {"sudo chainpmu doctor --report", "collect what a bug report needs"}},
            .run = doctor::run};
}

} // namespace chainpmu::cli
