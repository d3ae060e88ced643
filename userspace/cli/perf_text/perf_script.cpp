// SPDX-License-Identifier: MIT
#include "perf_script.hpp"

#include "frame/command.hpp"
#include "frame/output.hpp"
#include "support/error.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace chainpmu::cli::perf_text {
namespace {

open_file adopt(int descriptor, const char* mode)
{
    open_file file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
    if (!file) {
        fail_in_call(errno, "cannot start perf");
    }
    return file;
}

// While it lives, standard error is that file, for a child to inherit.
class diverted_errors {
public:
    explicit diverted_errors(std::FILE* file) : original_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3))
    {
        dup2(fileno(file), STDERR_FILENO);
    }
    diverted_errors(const diverted_errors&) = delete;
    diverted_errors& operator=(const diverted_errors&) = delete;
    ~diverted_errors()
    {
        dup2(original_, STDERR_FILENO);
        close(original_);
    }

private:
    int original_;
};

} // namespace

bool perf_script::ending::mentions(std::string_view phrase) const
{
    return std::any_of(messages.begin(), messages.end(), [&](const std::string& message) {
        return message.find(phrase) != std::string::npos;
    });
}

perf_script::perf_script(const std::string& path, const std::vector<std::string>& options)
    : errors_(adopt(memfd_create("perf errors", MFD_CLOEXEC), "r"))
{
    // perf looks for some of its options anywhere on the line, so no path may look like one.
    std::vector<std::string> words{"perf", "script", "-i",
                                   path.starts_with('/') ? path : "./" + path};
    words.insert(words.end(), options.begin(), options.end());

    std::array<int, 2> ends{-1, -1};
    output_ = adopt(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "r");
    {
        // perf's messages quote the recording, so they do not go to the terminal as they are.
        const diverted_errors diverted(errors_.get());
        process_.emplace(words, fileno(adopt(ends[1], "w").get()));
    }

    try {
        process_->release();
    } catch (const exit_error& error) {
        throw std::runtime_error(
            error.status() != exit_not_found
                ? error.what()
                : "perf is not on PATH, and " + in_quotes(path) +
                      " needs it: install it (linux-perf on Debian), or give the text of "
                      "'perf script' from another machine");
    }
}

perf_script::ending perf_script::finish()
{
    ending result{process_->wait().status, {}};

    std::string text(2048, '\0');
    if (std::fseek(errors_.get(), 0, SEEK_SET) != 0) {
        fail_in_call(errno, "cannot read perf's messages");
    }
    text.resize(std::fread(text.data(), 1, text.size(), errors_.get()));
    result.messages = split(text, '\n');
    // No symbol is looked up, so the warning about kallsyms does not matter.
    std::erase_if(result.messages, [](const std::string& message) {
        return message.empty() || message.starts_with("No kallsyms or vmlinux");
    });
    return result;
}

} // namespace chainpmu::cli::perf_text
