// SPDX-License-Identifier: MIT
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <string>
#include <vector>

// The least that perf accepts as a recording of one event. Each sample gets an ip and a thread,
// and then the words given, for the fields in `sample_type`.
inline std::string perf_data(std::uint64_t sample_type,
                             const std::vector<std::vector<std::uint64_t>>& samples)
{
    const auto bytes_of = [](const std::vector<std::uint64_t>& words) {
        return std::string(reinterpret_cast<const char*>(words.data()), words.size() * 8);
    };

    std::string data;
    for (const std::vector<std::uint64_t>& fields : samples) {
        const std::uint64_t size = (3 + fields.size()) * 8;
        data +=
            bytes_of({PERF_RECORD_SAMPLE | std::uint64_t{PERF_RECORD_MISC_USER} << 32 | size << 48,
                      0x401000, 7ULL << 32 | 7});
        data += bytes_of(fields);
    }

    perf_event_attr attr{};
    attr.size = PERF_ATTR_SIZE_VER5;
    attr.sample_period = 1;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | sample_type;
    const std::string event =
        std::string(reinterpret_cast<const char*>(&attr), attr.size) + bytes_of({0, 0});

    // Sizes, the places of the events and of the data, and no event types or features.
    constexpr std::uint64_t header = 104;
    return "PERFILE2" +
           bytes_of({header, event.size(), header, event.size(), header + event.size(), data.size(),
                     0, 0, 0, 0, 0, 0}) +
           event + data;
}
