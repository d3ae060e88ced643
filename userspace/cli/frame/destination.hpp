// SPDX-License-Identifier: MIT
#pragma once

#include "output.hpp"
#include "support/error.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <optional>
#include <utility>

namespace chainpmu::cli {

// Where reports go: standard error, standard output for "-", or a file.
// A file is opened at once, so that a bad path fails early, but is emptied only by the first
// report. One that it made, and that gets none, is removed again.
class destination {
public:
    destination(const std::optional<std::string>& path, bool append)
        : stream_(path ? stdout : stderr)
    {
        if (!path || *path == "-") {
            return;
        }
        // Such as /dev/stdout. What has been written there must stay.
        for (std::FILE* standard : {stdout, stderr}) {
            if (is_same_file(*path, standard)) {
                stream_ = standard;
                return;
            }
        }
        if (struct ::stat existing{}; lstat(path->c_str(), &existing) != 0) {
            unused_file_ = *path;
        }
        file_.reset(std::fopen(path->c_str(), "ae"));
        if (!file_) {
            fail_in_call(errno, "cannot write to " + in_quotes(*path));
        }
        stream_ = file_.get();
        must_empty_ = !append;
    }

    destination(const destination&) = delete;
    destination& operator=(const destination&) = delete;
    ~destination()
    {
        if (struct ::stat now{};
            !unused_file_.empty() && fstat(fileno(stream_), &now) == 0 && now.st_size == 0) {
            unlink(unused_file_.c_str());
        }
    }

    [[nodiscard]] std::FILE* stream() const noexcept { return stream_; }

    void write(std::string_view report)
    {
        unused_file_.clear();
        // EINVAL is for a pipe or a device, which has nothing to empty.
        if (std::exchange(must_empty_, false) && ftruncate(fileno(stream_), 0) != 0 &&
            errno != EINVAL) {
            fail_in_call(errno, "cannot empty the output");
        }
        print(report, stream_);
        flush(stream_);
    }

private:
    static bool is_same_file(const std::string& path, std::FILE* stream)
    {
        struct ::stat named {};
        struct ::stat opened {};
        return ::stat(path.c_str(), &named) == 0 && fstat(fileno(stream), &opened) == 0 &&
               named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    std::FILE* stream_;
    bool must_empty_ = false;
    std::string unused_file_;
};

} // namespace chainpmu::cli
