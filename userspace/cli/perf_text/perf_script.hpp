// SPDX-License-Identifier: MIT
#pragma once

#include "frame/child_process.hpp"

#include <cstdio>
#include <memory>

namespace chainpmu::cli::perf_text {

struct file_closer {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, file_closer>;

// A running "perf script", which turns a perf.data into text.
class perf_script {
public:
    struct ending {
        int status = 0;
        // The first lines of its standard error.
        std::vector<std::string> messages;

        [[nodiscard]] bool mentions(std::string_view phrase) const;
    };

    perf_script(const std::string& path, const std::vector<std::string>& options);

    [[nodiscard]] std::FILE* output() const noexcept { return output_.get(); }

    // Call it once the output has ended.
    ending finish();

private:
    open_file output_;
    open_file errors_;
    std::optional<child_process> process_;
};

} // namespace chainpmu::cli::perf_text
