// SPDX-License-Identifier: MIT
#include "compare/command.hpp"
#include "doctor/command.hpp"
#include "events/commands.hpp"
#include "frame/completion.hpp"
#include "frame/output.hpp"
#include "frame/parser.hpp"
#include "record/command.hpp"
#include "recordings/commands.hpp"
#include "run/command.hpp"
#include "stat/command.hpp"
#include "support/error.hpp"
#include "why/command.hpp"

namespace chainpmu::cli {
namespace {

command all_commands()
{
    command root{.name = "chainpmu",
                 .summary = "Count hardware events, and find out why they do not count",
                 .examples = {{"chainpmu doctor", "check this machine's counters"},
                              {"chainpmu stat ./program", "count a program's events"},
                              {"chainpmu why ./program", "see where its cycles go"},
                              {"chainpmu events list cache", "see what this CPU can count"}},
                 .subcommands = {doctor_command(), stat_command(), why_command(), record_command(),
                                 compare_command(), run_command()}};

    for (const std::vector<command>& some : {event_commands(), recording_commands()}) {
        root.subcommands.insert(root.subcommands.end(), some.begin(), some.end());
    }
    return root;
}

int run(const std::vector<std::string>& words)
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
        const int status = run({argv + 1, argv + argc});
        flush();
        return status;
    } catch (const exit_error& error) {
        complain(error.what());
        return error.status();
    } catch (const chainpmu::mistake& error) {
        complain(error.what());
        return exit_usage;
    } catch (const std::bad_alloc&) {
        complain("out of memory: free some, or raise 'ulimit -v'");
        return exit_failure;
    } catch (const std::exception& error) {
        complain(error.what());
        return exit_failure;
    }
}
