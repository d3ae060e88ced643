// SPDX-License-Identifier: MIT
// Runs the built command as a user would.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

struct outcome {
    int status = 0; // 128 + the signal, if one ended it
    std::string out;
    std::string err;

    friend std::ostream& operator<<(std::ostream& stream, const outcome& outcome);
};

outcome run_chainpmu(std::vector<std::string> arguments, const std::string& input = "");

// A bash script, with the command first on PATH: for pipes, redirections and the environment.
outcome run_script(const std::string& script, const std::string& input = "");

// A folder that lasts as long as the object.
class scratch_folder {
public:
    scratch_folder();
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder();

    [[nodiscard]] std::string path(const std::string& name = "") const;
    // Makes the folders on the way too.
    void write(const std::string& name, const std::string& content) const;
    [[nodiscard]] std::string read(const std::string& name) const;

private:
    std::string root_;
};
