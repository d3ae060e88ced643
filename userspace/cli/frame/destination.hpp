// SPDX-License-Identifier: MIT
#pragma once

#include "command.hpp"
#include "support/output_file.hpp"

#include <cstdio>

namespace chainpmu::cli {

// Where reports go: standard error, standard output for "-", or an output_file.
class destination {
public:
    // Standard error.
    destination() = default;
    explicit destination(std::FILE* stream) : stream_(stream) {}
    // Throws usage_error if the file is among the `inputs`.
    destination(const std::string& path, const std::vector<std::string>& inputs,
                old_file fate = old_file::replaced);

    // Null for a file.
    [[nodiscard]] std::FILE* stream() const noexcept { return stream_; }
    [[nodiscard]] bool has_set_aside() const noexcept { return file_ && file_->has_set_aside(); }

    void write(std::string_view report);
    // Null for a standard stream.
    [[nodiscard]] output_file* file() noexcept { return file_ ? &*file_ : nullptr; }

private:
    std::FILE* stream_ = stderr;
    std::optional<output_file> file_;
};

// Whether what is written to one would spoil the other. Each may be "-".
bool are_one_output(const std::string& one, const std::string& other);

// The files that a subcommand may read: standard input, those of its options, and whatever its
// program is given. `more_words` are the arguments of other programs that it runs.
std::vector<std::string> inputs_of(const arguments& given,
                                   const std::vector<std::string>& more_words = {});

} // namespace chainpmu::cli
