// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/output.hpp"
#include "profiles/presenter.hpp"

#include <fcntl.h>

#include <algorithm>

namespace chainpmu::cli::report {
namespace {

struct report_arguments : arguments {
    option files =
        add("FILE", "", "A recording (chainpmu.data), or for --diff the old and the new one",
            {.repeats = true});
    option symbols = add("--symbols", "DIR", "Look for programs and their debug files in DIR too");
    option event = add("-e,--event", "EVENT", "Which event, in a recording of several");
    profiles::view_options view{this};
    option diff = add_flag("--diff", "Show what gained and lost between two recordings",
                           {.excludes = {&view.folded}});
};

struct read_profile {
    profiles::profile found;
    bool is_whole;
};

std::vector<std::string> files_of(const report_arguments& given)
{
    const std::vector<std::string>& files = given.files.values;
    if (given.diff.is_given() && files.size() != 2) {
        throw usage_error("--diff takes two recordings: 'chainpmu report --diff OLD NEW'");
    }
    if (!given.diff.is_given() && files.size() > 1) {
        throw usage_error("report takes one recording: add --diff to compare two");
    }
    if (std::error_code missing;
        files.empty() && !std::filesystem::exists("chainpmu.data", missing)) {
        throw std::runtime_error(std::filesystem::exists("perf.data", missing)
                                     ? "there is no 'chainpmu.data' here: for perf's recording, "
                                       "run 'chainpmu report perf.data'"
                                     : "there is no 'chainpmu.data' here: run 'chainpmu record' "
                                       "first, or name a recording");
    }
    return files.empty() ? std::vector<std::string>{"chainpmu.data"} : files;
}

read_profile profile_in(const std::string& path, const profiles::request& wanted)
{
    const descriptor file(open(path == "-" ? "/dev/stdin" : path.c_str(),
                               O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    if (!file.is_open() && errno == EACCES) {
        fail(EACCES, "cannot read " + in_quotes(path) +
                         ": only whoever made a recording may read it; use sudo, or make it yours "
                         "with 'sudo chown'");
    }
    if (!file.is_open()) {
        fail_in_call(errno, "cannot read " + in_quotes(path));
    }

    perf_data::reader recording(file.number(), path);
    profiles::profile found = build_profile(recording, wanted);
    if (found.weight == 0) {
        // The first note is of damage, or else of the recording's other events.
        throw std::runtime_error(
            in_quotes(path) + " has no samples of " + in_quotes(found.event) + ": " +
            (found.notes.empty() ? "record for longer, or while the program is busy"
                                 : found.notes.front()));
    }
    if (found.subject.empty()) {
        found.subject = in_quotes(path);
    }
    return {std::move(found), recording.faults().empty()};
}

// One that both have is given once.
std::vector<std::string> notes_of(const profiles::profile& before, const profiles::profile& after)
{
    std::vector<std::string> notes;
    if (before.has_kernel != after.has_kernel) {
        notes.emplace_back("only one of the two sampled the kernel: record both as the same user, "
                           "with the same -e");
    }
    const auto has = [](const profiles::profile& side, const std::string& note) {
        return std::find(side.notes.begin(), side.notes.end(), note) != side.notes.end();
    };
    for (const std::string& note : before.notes) {
        notes.push_back((has(after, note) ? "" : "old: ") + note);
    }
    for (const std::string& note : after.notes) {
        if (!has(before, note)) {
            notes.push_back("new: " + note);
        }
    }
    return notes;
}

int run(const report_arguments& given)
{
    const std::vector<std::string> files = files_of(given);
    if (std::error_code missing; given.symbols.is_given() &&
                                 !std::filesystem::is_directory(*given.symbols.text(), missing)) {
        throw usage_error("--symbols takes a folder, and " + in_quotes(*given.symbols.text()) +
                          " is none: name the folder that the files are in");
    }
    profiles::presenter outputs(given.view, inputs_of(given, files));
    profiles::request wanted = outputs.wanted();
    wanted.event = given.event.text().value_or("");
    wanted.symbols = given.symbols.text().value_or("");

    read_profile first = profile_in(files.front(), wanted);
    if (!given.diff.is_given()) {
        outputs.show(first.found, first.found.subject, files.front());
        return first.is_whole ? exit_success : exit_failure;
    }

    read_profile second = profile_in(files.back(), wanted);
    // The two programs often have one name.
    first.found.subject = in_quotes(files.front());
    second.found.subject = in_quotes(files.back());
    outputs.show(profiles::difference(first.found, second.found),
                 notes_of(first.found, second.found));
    return first.is_whole && second.is_whole ? exit_success : exit_failure;
}

} // namespace

command subcommand()
{
    return {
        .name = "report",
        .summary = "Show a recording again, or what changed between two",
        .examples = {{"chainpmu report --by line", "see the hottest lines of the last recording"},
                     {"chainpmu report --symbols ./build board.data",
                      "name a board's stripped code on a PC"},
                     {"chainpmu report --diff old.data new.data",
                      "see which functions gained and lost"}},
        .run = run};
}

} // namespace chainpmu::cli::report
