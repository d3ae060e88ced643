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
        // What surrounds the line itself differs between versions of CLI11.
        const std::string usage = Formatter::make_usage(app, name);
        return "Usage: " + trim(usage.substr(usage.find(name))) +
               (takes_program_ ? " [[--] COMMAND...]\n" : "\n");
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

using declared_options = std::map<const option*, CLI::Option*>;

declared_options declare(CLI::App& app, const command& command)
{
    declared_options declared;
    for (const option* each : command.options()) {
        if (!each->is_positional() && each->value_name.empty()) {
            declared[each] = app.add_flag(each->names, each->help)->disable_flag_override();
            continue;
        }
        CLI::Option* added = declared[each] =
            app.add_option(each->names, CLI::callback_t{}, each->help);
        added->type_name(each->value_name)->required(each->rules.required)->take_all();
        if (each->is_positional() && each->rules.repeats) {
            added->expected(1, -1)->allow_extra_args();
        }
    }
    for (const auto& [each, added] : declared) {
        for (const option* other : each->rules.excludes) {
            added->excludes(declared.at(other));
        }
    }
    for (const cli::command& each : command.subcommands) {
        app.add_subcommand(each.name, each.summary);
    }
    app.prefix_command(command.takes_program);
    return declared;
}

// Fills in the command's arguments.
void parse(CLI::App& app, const command& command, const declared_options& declared,
           const std::vector<std::string>& words)
{
    // CLI11 never sees what follows "--": it would offer that to positional arguments.
    const auto end =
        command.takes_program ? std::find(words.begin(), words.end(), "--") : words.end();
    app.parse(std::vector(std::make_reverse_iterator(end), words.rend()));

    arguments& given = *command.run.given;
    given.program = app.remaining();
    if (!command.takes_program) {
        given.program.clear();
    } else if (!given.program.empty() && given.program.front().starts_with('-')) {
        throw CLI::ExtrasError({given.program.front()});
    }
    if (end != words.end()) {
        given.program.insert(given.program.end(), end + (given.program.empty() ? 1 : 0),
                             words.end());
    }

    for (option* each : given.options) {
        const std::vector<std::string>& all = declared.at(each)->results();
        each->values.assign(each->rules.repeats || all.empty() ? all.begin() : all.end() - 1,
                            all.end());
    }
    for (const option* each : given.options) {
        if (const option* needed = each->rules.needs;
            needed != nullptr && each->is_given() && !needed->is_given()) {
            throw usage_error(each->name() + " needs " + needed->name());
        }
    }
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
    if (!chosen->run.call && !words.empty() && !words.front().starts_with('-')) {
        throw usage_error("unknown command " + in_quotes(words.front()) + hint);
    }

    CLI::App app(chosen->summary, path);
    app.formatter(std::make_shared<help_formatter>(chosen->takes_program));
    app.set_help_flag("-h,--help", "Print this help");
    if (chosen == &root) {
        app.set_version_flag("-V,--version", "chainpmu " CHAINPMU_VERSION, "Print the version");
    }
    const declared_options declared = declare(app, *chosen);

    // From version 2.5, CLI11 would reflow a footer, and so break the lines of its examples.
    const std::string help = trim(app.help()) + "\n\n" + footer_of(*chosen, path) + '\n';

    try {
        parse(app, *chosen, declared, words);
    } catch (const CLI::CallForHelp&) {
        print(help);
        return exit_success;
    } catch (const CLI::CallForVersion& version) {
        print(std::string(version.what()) + '\n');
        return exit_success;
    } catch (const CLI::ParseError& error) {
        throw usage_error(error.what() + hint);
    }

    if (!chosen->run.call) {
        print(help, stderr);
        return exit_usage;
    }
    return chosen->run.call();
}

} // namespace chainpmu::cli
