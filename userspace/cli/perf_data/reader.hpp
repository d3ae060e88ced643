// SPDX-License-Identifier: MIT
// Reads a perf.data, ours or perf's, in bounded memory. Nothing in the file is trusted.
#pragma once

#include "description.hpp"

#include <ctime>
#include <functional>

namespace chainpmu::cli::perf_data {

class reader {
public:
    // It gets the index of the record's event, and may throw `damage` to have the record left out.
    using visitor = std::function<void(const record&, std::size_t event)>;

    // `file` must stay open, and `name` is for messages. Throws if it is no recording, is of a kind
    // that cannot be read, or has not even its events whole.
    reader(int file, std::string name);

    [[nodiscard]] const description& about() const noexcept { return about_; }
    // When the file was last written.
    [[nodiscard]] std::time_t modified() const noexcept { return modified_; }

    // Visits the kernel's records in order of time, as far as they are whole.
    void read(const visitor& visit);

    // What has been found cut off or damaged, in words for the user.
    [[nodiscard]] const std::vector<std::string>& faults() const noexcept { return faults_; }

private:
    [[nodiscard]] std::string content_of(file_section section) const;
    void read_header();
    void read_events();
    void read_features();
    [[nodiscard]] std::size_t event_of(const record& next) const;

    int file_;
    std::string name_;
    std::uint64_t size_ = 0;
    std::time_t modified_ = 0;
    file_header header_{};
    description about_;
    std::map<std::uint64_t, std::size_t> event_by_id_;
    std::vector<std::string> faults_;
};

} // namespace chainpmu::cli::perf_data
