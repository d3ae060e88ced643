// SPDX-License-Identifier: MIT
#pragma once

#include "assertions.hpp"

class in_scratch_folder : public testing::Test {
protected:
    // In the script, "build NAME FLAG..." compiles subject.c, and "faults OPTION..." records every
    // page fault of user mode, with its stacks in the file "stacks".
    [[nodiscard]] outcome run(const std::string& script) const
    {
        return run_script("cd " + folder.path() + "; inputs='" PROFILE_INPUTS R"('
            build() { gcc -O2 -pthread -o "$@" "$inputs/subject.c"; }
            faults() { chainpmu record -e faults:u -c 1 -n 99 --folded stacks "$@"; }
            )" + script);
    }

    // The words of the output, so that neither columns nor wrapped lines matter.
    [[nodiscard]] std::string words_from(const std::string& script) const
    {
        return run("{\n" + script + "\n} 2>&1 | tr -s ' \n' ' '").out;
    }

    [[nodiscard]] std::string stacks() const { return folder.read("stacks"); }

    const scratch_folder folder;
};
