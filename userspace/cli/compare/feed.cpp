// SPDX-License-Identifier: MIT
#include "feed.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <array>

namespace chainpmu::cli::compare {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_stdin = "/proc/self/fd/0";

descriptor open_to_read(const std::string& file)
{
    descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!opened.is_open()) {
        fail_in_call(errno, "cannot read the input " + in_quotes(file));
    }
    return opened;
}

descriptor copy_in_memory(int source, const std::string& file)
{
    constexpr ssize_t most_mib = 256;
    descriptor copy(memfd_create("input", MFD_CLOEXEC));
    std::array<char, 1 << 16> buffer;
    for (ssize_t total = 0; total <= most_mib << 20;) {
        const ssize_t length = read(source, buffer.data(), buffer.size());
        if (length < 0) {
            fail_in_call(errno, "cannot read the input " + in_quotes(file));
        }
        if (write(copy.number(), buffer.data(), static_cast<std::size_t>(length)) != length) {
            fail(ENOMEM, "there is no room to keep the input " + in_quotes(file) +
                             ": put it in a file, and give --input that");
        }
        if (length == 0) {
            return copy;
        }
        total += length;
    }
    fail(EFBIG,
         "the input " + in_quotes(file) + " has more than " + std::to_string(most_mib) +
             " MiB, which is too much to keep in memory: put it in a file, and give --input that");
}

} // namespace

feed::feed(const std::optional<std::string>& file, bool is_stdin_free)
{
    std::error_code unknown;
    const bool is_stdin_file =
        fs::is_regular_file(own_stdin, unknown) && !fs::is_empty(own_stdin, unknown);

    if (file.value_or("-") == "-" && is_stdin_free && is_stdin_file) {
        name_ = fs::read_symlink(own_stdin, unknown);
        shared_ = descriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
        start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
    } else if (!file) {
        ignores_stdin_ = is_stdin_free;
    } else if (*file == "-") {
        name_ = "INPUT";
        shared_ = copy_in_memory(STDIN_FILENO, *file);
    } else if (fs::exists(*file, unknown) && !fs::is_regular_file(*file, unknown)) {
        name_ = "INPUT";
        shared_ = copy_in_memory(open_to_read(*file).number(), *file);
    } else {
        name_ = *file;
    }
}

feed::~feed()
{
    if (shared_.is_open()) {
        lseek(shared_.number(), start_, SEEK_SET);
    }
}

descriptor feed::open() const
{
    if (!shared_.is_open()) {
        return open_to_read(name_.empty() ? "/dev/null" : name_);
    }
    descriptor rewound(fcntl(shared_.number(), F_DUPFD_CLOEXEC, 0));
    if (lseek(rewound.number(), start_, SEEK_SET) < 0) {
        fail_in_call(errno, "cannot go back to the start of the input");
    }
    return rewound;
}

bool feed::withholds_stdin() const
{
    int waiting = 0;
    return ignores_stdin_ && isatty(STDIN_FILENO) == 0 &&
           ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

} // namespace chainpmu::cli::compare
