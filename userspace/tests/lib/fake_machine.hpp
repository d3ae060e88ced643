// SPDX-License-Identifier: MIT
#pragma once

#include "machine/machine.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>

// A sysfs in a temporary folder.
class fake_machine {
public:
    fake_machine()
    {
        std::string name = std::filesystem::temp_directory_path() / "chainpmu-XXXXXX";
        root_ = mkdtemp(name.data());
    }
    fake_machine(const fake_machine&) = delete;
    fake_machine& operator=(const fake_machine&) = delete;
    ~fake_machine() { std::filesystem::remove_all(root_); }

    void write(const std::string& path, const std::string& line) const
    {
        std::filesystem::create_directories((root_ / path).parent_path());
        std::ofstream(root_ / path) << line << '\n';
    }

    void add_pmu(const std::string& name, const std::map<std::string, std::string>& files) const
    {
        for (const auto& [file, line] : files) {
            write(std::filesystem::path("sys/bus/event_source/devices") / name / file, line);
        }
    }

    // One MIDR for each CPU, all online.
    void add_arm_cpus(const std::vector<std::string>& midrs) const
    {
        write("sys/devices/system/cpu/online", "0-" + std::to_string(midrs.size() - 1));
        for (std::size_t cpu = 0; cpu < midrs.size(); ++cpu) {
            write("sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                      "/regs/identification/midr_el1",
                  midrs[cpu]);
        }
    }

    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

    [[nodiscard]] chainpmu::detail::machine discover() const
    {
        return chainpmu::detail::machine::discover(root_);
    }

private:
    std::filesystem::path root_;
};
