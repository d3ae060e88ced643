// SPDX-License-Identifier: MIT
#include "run_command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace fs = std::filesystem;

namespace {

outcome run(std::vector<std::string> words, const std::string& input)
{
    const scratch_folder streams;
    streams.write("in", input);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto redirect = [&](int descriptor, const char* name, int flags) {
        posix_spawn_file_actions_addopen(&actions, descriptor, streams.path(name).c_str(), flags,
                                         0600);
    };
    redirect(STDIN_FILENO, "in", O_RDONLY);
    redirect(STDOUT_FILENO, "out", O_WRONLY | O_CREAT);
    redirect(STDERR_FILENO, "err", O_WRONLY | O_CREAT);

    std::vector<char*> argv(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        argv[index] = words[index].data();
    }

    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), words[0]);
    }

    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"),
            streams.read("err")};
}

} // namespace

std::ostream& operator<<(std::ostream& stream, const outcome& outcome)
{
    return stream << "status " << outcome.status << "\nstdout:\n"
                  << outcome.out << "stderr:\n"
                  << outcome.err;
}

outcome run_chainpmu(std::vector<std::string> arguments, const std::string& input)
{
    arguments.insert(arguments.begin(), CHAINPMU_COMMAND_PATH);
    return run(std::move(arguments), input);
}

outcome run_script(const std::string& script, const std::string& input)
{
    return run({"bash", "-c", "PATH=${0%/*}:$PATH\n" + script, CHAINPMU_COMMAND_PATH}, input);
}

scratch_folder::scratch_folder() : root_(fs::temp_directory_path() / "chainpmu-XXXXXX")
{
    if (mkdtemp(root_.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), root_);
    }
}

scratch_folder::~scratch_folder()
{
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

std::string scratch_folder::path(const std::string& name) const
{
    return name.empty() ? root_ : root_ + '/' + name;
}

void scratch_folder::write(const std::string& name, const std::string& content) const
{
    fs::create_directories(fs::path(path(name)).parent_path());
    std::ofstream(path(name)) << content;
}

std::string scratch_folder::read(const std::string& name) const
{
    std::ostringstream content;
    content << std::ifstream(path(name)).rdbuf();
    return content.str();
}
