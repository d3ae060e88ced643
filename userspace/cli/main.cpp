// SPDX-License-Identifier: MIT
#include "branches/command.hpp"
#include "compare/command.hpp"
#include "doctor/command.hpp"
#include "events/command.hpp"
#include "explain/command.hpp"
#include "frame/completion.hpp"
#include "frame/limits.hpp"
#include "frame/output.hpp"
#include "frame/parser.hpp"
#include "memory/command.hpp"
#include "record/command.hpp"
#include "report/command.hpp"
#include "run/command.hpp"
#include "stat/command.hpp"
#include "support/error.hpp"
#include "why/command.hpp"

namespace chainpmu::cli {
namespace {

command all_commands()
{
    return {.name = "chainpmu",
            .summary = "Count hardware events, and find out why they do not count",
            .examples = {{"chainpmu doctor", "check this machine's counters"},
                         {"chainpmu stat ./program", "count a program's events"},
                         {"chainpmu why ./program", "see where its cycles go"},
                         {"chainpmu events list cache", "see what this CPU can count"}},
            .subcommands = {doctor::subcommand(), stat::subcommand(), why::subcommand(),
                            record::subcommand(), report::subcommand(), compare::subcommand(),
                            run::subcommand(), events::subcommand(), explain::subcommand(),
                            branches::subcommand(), memory::subcommand()}};
}

int dispatch(const std::vector<std::string>& words)
{
    if (!words.empty() && words.front() == "--complete") {
        print(complete(all_commands(), {words.begin() + 1, words.end()}));
        return exit_success;
    }
    return parse_and_run(all_commands(), words);
}

} // namespace
} // namespace chainpmu::cli

int main(int argc, char** argv)
{
    using namespace chainpmu::cli;

    try {
        raise_limits();
        const int status = dispatch({argv + 1, argv + argc});
        flush();
        return status;
    } catch (const exit_error& error) {
        complain(chainpmu::message_of(error));
        return error.status();
    } catch (const chainpmu::mistake& error) {
        complain(chainpmu::message_of(error));
        return exit_usage;
    } catch (const std::bad_alloc&) {
        complain("out of memory: free some, or raise 'ulimit -v'");
        return exit_failure;
    } catch (const std::exception& error) {
        complain(chainpmu::message_of(error));
        return exit_failure;
    }
}
