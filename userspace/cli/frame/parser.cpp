// SPDX-License-Identifier: MIT
// The only file that includes CLI11, which is slow to compile.
#include "parser.hpp"

#include "output.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace chainpmu::cli {
namespace {

class help_formatter : public CLI::Formatter {
public:
    explicit help_formatter(bool takes_program) : takes_program_(takes_program) {}

    std::string make_usage(const CLI::App* app, std::string name) const override
    {
        std::string usage = Formatter::make_usage(app, std::move(name));
        return usage.insert(usage.rfind('\n'), takes_program_ ? " [[--] COMMAND...]" : "");
    }

    std::string make_option_opts(const CLI::Option* option) const override
    {
        return option->get_type_name().empty() ? "" : ' ' + option->get_type_name();
    }

private:
    bool takes_program_;
};

std::string footer_of(const command& command, const std::string& path)
{
    std::string footer = command.examples.empty() ? "" : "Examples:\n";
    for (const auto& [line, purpose] : command.examples) {
        footer.append("  ").append(line).append("\n      ").append(purpose).append("\n");
    }

    // "chainpmu events list" is in the page chainpmu-events.
    const std::vector<std::string> names = split(path, ' ');
    const std::string page = names.size() > 1 ? names[0] + '-' + names[1] : names[0];
    return footer + (footer.empty() ? "" : "\n") + "See 'man " + page + "' for more.";
}

void declare(CLI::App& app, const command& command)
{
    for (const option& each : command.options) {
        if (!each.is_positional() && each.value.empty()) {
            app.add_flag(each.names, each.help)->disable_flag_override();
            continue;
        }
        CLI::Option* added = app.add_option(each.names, CLI::callback_t{}, each.help);
        added->type_name(each.value)->required(each.required)->take_all();
        if (each.is_positional() && each.repeats) {
            added->expected(1, -1)->allow_extra_args();
        }
    }
    for (const option& each : command.options) {
        for (const std::string& other : each.excludes) {
            app.get_option(each.key())->excludes(app.get_option(other));
        }
    }
    for (const cli::command& each : command.subcommands) {
        app.add_subcommand(each.name, each.summary);
    }
    app.prefix_command(command.takes_program);
}

arguments parse(CLI::App& app, const command& command, const std::vector<std::string>& words)
{
    // CLI11 never sees what follows "--": it would offer that to positional arguments.
    const auto end =
        command.takes_program ? std::find(words.begin(), words.end(), "--") : words.end();
    app.parse(std::vector(std::make_reverse_iterator(end), words.rend()));

    arguments given{.values = {}, .program = app.remaining()};
    if (!command.takes_program) {
        given.program.clear();
    } else if (!given.program.empty() && given.program.front().starts_with('-')) {
        throw CLI::ExtrasError({given.program.front()});
    }
    if (end != words.end()) {
        given.program.insert(given.program.end(), end + (given.program.empty() ? 1 : 0),
                             words.end());
    }

    for (const option& each : command.options) {
        std::vector<std::string>& values = given.values[each.key()];
        values = app.get_option(each.key())->results();
        if (!each.repeats && values.size() > 1) {
            values.erase(values.begin(), values.end() - 1);
        }
    }
    return given;
}

} // namespace

int parse_and_run(const command& root, std::vector<std::string> words)
{
    if (!words.empty() && words.front() == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }

    const command* chosen = &root;
    std::string path = root.name;
    while (!words.empty() && chosen->subcommand(words.front()) != nullptr) {
        chosen = chosen->subcommand(words.front());
        path += ' ' + chosen->name;
        words.erase(words.begin());
    }

    const std::string hint = "; see '" + path + " --help'";
    if (!chosen->run && !words.empty() && !words.front().starts_with('-')) {
        throw usage_error("unknown command " + in_quotes(words.front()) + hint);
    }

    CLI::App app(chosen->summary, path);
    app.formatter(std::make_shared<help_formatter>(chosen->takes_program));
    app.footer(footer_of(*chosen, path));
    app.set_help_flag("-h,--help", "Print this help");
    if (chosen == &root) {
        app.set_version_flag("-V,--version", "chainpmu " CHAINPMU_VERSION, "Print the version");
    }
    declare(app, *chosen);

    arguments given;
    try {
        given = parse(app, *chosen, words);
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return exit_success;
    } catch (const CLI::CallForVersion& version) {
        print(std::string(version.what()) + '\n');
        return exit_success;
    } catch (const CLI::ParseError& error) {
        throw usage_error(error.what() + hint);
    }

    if (!chosen->run) {
        print(app.help(), stderr);
        return exit_usage;
    }
    return chosen->run(given);
}

} // namespace chainpmu::cli
