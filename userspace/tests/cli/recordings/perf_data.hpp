// SPDX-License-Identifier: MIT
// The least that perf accepts as a recording.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <string>
#include <vector>

inline std::string bytes_of(const std::vector<std::uint64_t>& words)
{
    return {reinterpret_cast<const char*>(words.data()), words.size() * 8};
}

inline std::string record_of(std::uint64_t type, const std::vector<std::uint64_t>& body)
{
    return bytes_of({type | (body.size() + 1) * 8 << 48}) + bytes_of(body);
}

inline std::string file_of(perf_event_attr attr, const std::string& records, bool has_trace = false)
{
    attr.size = PERF_ATTR_SIZE_VER5;
    attr.sample_period = 1;
    attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_TID;

    // The header, the event's id, the event, the records, and an empty index of the traces.
    constexpr std::uint64_t id_at = 104;
    constexpr std::uint64_t event_at = id_at + 8;
    const std::uint64_t event_size = attr.size + 16;
    const std::uint64_t records_at = event_at + event_size;
    return "PERFILE2" +
           bytes_of({id_at, event_size, event_at, event_size, records_at, records.size(), 0, 0,
                     has_trace ? 1U << 18 : 0, 0, 0, 0, 1}) +
           std::string(reinterpret_cast<const char*>(&attr), attr.size) + bytes_of({id_at, 8}) +
           records + bytes_of({records_at + records.size() + 16, 8, 0});
}

// Each sample gets an ip and a thread, and then the words given for the fields in `sample_type`.
inline std::string perf_data(std::uint64_t sample_type,
                             const std::vector<std::vector<std::uint64_t>>& samples)
{
    std::string records;
    for (std::vector<std::uint64_t> fields : samples) {
        fields.insert(fields.begin(), {0x401000, 7ULL << 32 | 7});
        records += record_of(PERF_RECORD_SAMPLE, fields);
    }
    perf_event_attr attr{};
    attr.sample_type = sample_type;
    return file_of(attr, records);
}

// An Arm SPE trace of loads, each with the bits of its events packet and its latency.
inline std::string spe_data(const std::vector<std::pair<std::uint16_t, std::uint16_t>>& loads)
{
    constexpr std::uint64_t trace_info = 70;
    constexpr std::uint64_t trace_data = 71;
    constexpr std::uint64_t arm_spe = 4;
    const auto packet = [](char header, std::uint64_t payload, std::size_t size) {
        return header + bytes_of({payload}).substr(0, size);
    };

    std::string trace;
    for (const auto& [events, latency] : loads) {
        trace += packet('\xb0', 0x401000, 8) + packet('\x49', 0, 1) + packet('\x52', events, 2) +
                 packet('\x98', latency, 2) + packet('\x01', 0, 0);
    }
    trace.resize((trace.size() + 7) / 8 * 8);

    perf_event_attr attr{};
    attr.type = 8;
    attr.sample_id_all = 1;
    return file_of(attr,
                   record_of(trace_info, {arm_spe, attr.type, 0}) +
                       record_of(trace_data, {trace.size(), 0, 0, 7ULL << 32, 0xffffffff}) + trace,
                   true);
}
