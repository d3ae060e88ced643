// SPDX-License-Identifier: MIT
#include "destination.hpp"

#include "output.hpp"

#include <sys/stat.h>

namespace chainpmu::cli {
namespace {

// The standard stream that a path stands for, as /dev/stdout or the target of a redirection does.
// Null for any other path.
std::FILE* standard_stream_named(const std::string& path)
{
    // Any number of outputs can share /dev/null.
    if (is_one_file(path, "/dev/null")) {
        return nullptr;
    }
    for (std::FILE* standard : {stdout, stderr}) {
        struct ::stat named{};
        struct ::stat opened{};
        if (path == "-" ||
            (::stat(path.c_str(), &named) == 0 && fstat(fileno(standard), &opened) == 0 &&
             named.st_dev == opened.st_dev && named.st_ino == opened.st_ino)) {
            return standard;
        }
    }
    return nullptr;
}

void refuse_inputs(const std::string& path, const std::vector<std::string>& inputs)
{
    std::error_code missing;
    for (const std::string& input : inputs) {
        if (std::filesystem::is_regular_file(input, missing) && is_one_file(path, input)) {
            throw usage_error("cannot write to " + in_quotes(path) +
                              ": it is also an input; name another file");
        }
    }
}

} // namespace

destination::destination(const std::string& path, const std::vector<std::string>& inputs,
                         old_file fate)
    : stream_(fate == old_file::set_aside ? nullptr : standard_stream_named(path))
{
    if (stream_ != nullptr) {
        return;
    }
    file_.emplace(path, fate);
    // A file that is appended to or set aside loses nothing, so it may be an input.
    if (fate == old_file::replaced || fate == old_file::overwritten) {
        refuse_inputs(path, inputs);
    }
}

void destination::write(std::string_view report)
{
    if (file_) {
        file_->write(report);
    } else {
        print(report, stream_);
        flush(stream_);
    }
}

bool are_one_output(const std::string& one, const std::string& other)
{
    if (is_one_file(one, "/dev/null")) {
        return false;
    }
    std::FILE* const stream = standard_stream_named(one);
    return stream != nullptr ? stream == standard_stream_named(other) : is_one_file(one, other);
}

std::vector<std::string> inputs_of(const arguments& given,
                                   const std::vector<std::string>& more_words)
{
    std::vector<std::string> inputs{"/dev/stdin"};
    for (const option* each : given.options) {
        if (each->rules.is_input) {
            inputs.insert(inputs.end(), each->values.begin(), each->values.end());
        }
    }
    std::vector<std::string> words = more_words;
    words.insert(words.end(), given.program.begin() + (given.program.empty() ? 0 : 1),
                 given.program.end());
    for (const std::string& word : words) {
        inputs.push_back(word);
        // As in --input=FILE.
        inputs.push_back(word.substr(word.find('=') + 1));
    }
    return inputs;
}

} // namespace chainpmu::cli
