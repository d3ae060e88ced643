// SPDX-License-Identifier: MIT
#include "input.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <cstdio>
#include <memory>

namespace chainpmu::cli {

std::string read_input(const std::string& path)
{
    constexpr std::size_t largest = std::size_t{2} << 20;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
        path == "-" ? nullptr : std::fopen(path.c_str(), "re"), std::fclose);
    std::FILE* stream = path == "-" ? stdin : opened.get();
    if (stream == nullptr) {
        fail_in_call(errno, "cannot read " + in_quotes(path));
    }

    std::string content(largest + 1, '\0');
    content.resize(std::fread(content.data(), 1, content.size(), stream));
    if (std::ferror(stream) != 0) {
        fail_in_call(errno, "cannot read " + in_quotes(path));
    }
    if (content.size() > largest) {
        fail(EFBIG, in_quotes(path) + " has more than " + std::to_string(largest >> 20) +
                        " MiB, which no file of counts has: name another");
    }
    return content;
}

} // namespace chainpmu::cli
