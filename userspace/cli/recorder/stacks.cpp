// SPDX-License-Identifier: MIT
#include "stacks.hpp"

#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/perf_event.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

namespace chainpmu::cli::recorder {
namespace {

bool is_in_kernel(std::uint64_t address)
{
    return address >> 63 != 0;
}

template <typename Number>
Number number_at(const other_record& change, std::size_t place)
{
    Number number{};
    if (place + sizeof(number) <= change.body.size()) {
        std::memcpy(&number, &change.body[place], sizeof(number));
    }
    return number;
}

std::string text_at(const other_record& change, std::size_t place)
{
    const std::string_view body(reinterpret_cast<const char*>(change.body.data()),
                                change.body.size());
    const std::string_view rest = body.substr(std::min(place, body.size()));
    return std::string(rest.substr(0, rest.find('\0')));
}

} // namespace

void stack_collector::adopt(pid_t process)
{
    const std::string folder = "/proc/" + std::to_string(process);
    processes_[process].name = first_line(folder + "/comm");

    std::ifstream maps(folder + "/maps");
    for (std::string line; std::getline(maps, line);) {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::uint64_t offset = 0;
        char dash = 0;
        std::string rights;
        std::string unused;
        std::string file;
        std::istringstream fields(line);
        fields >> std::hex >> start >> dash >> end >> rights >> offset >> unused >> unused;
        std::getline(fields >> std::ws, file);
        if (rights.find('x') != std::string::npos) {
            map(process, start, end, offset, file);
        }
    }
}

void stack_collector::add(const chainpmu::record& next)
{
    if (const auto* taken = std::get_if<sample>(&next)) {
        add_sample(*taken);
    } else if (const auto* change = std::get_if<other_record>(&next)) {
        add_change(*change);
    } else if (std::holds_alternative<throttling>(next)) {
        was_throttled_ = true;
    }
}

void stack_collector::add_sample(const sample& taken)
{
    const process_state& process = processes_[taken.process];
    raw_stack stack{process.name, {}};

    bool was_in_kernel = false;
    for (const std::uint64_t address :
         taken.call_chain.empty() ? std::vector{taken.ip} : taken.call_chain) {
        // Where the kernel's or the user's frames begin, the address is exact. The others are
        // return addresses, which may lie past the end of the function that called.
        const bool is_exact = stack.frames.empty() || (was_in_kernel && !is_in_kernel(address));
        const location found = locate(process, address - (is_exact ? 0 : 1));
        // Without frame pointers the rest is garbage, which may even look like the kernel's.
        if (!is_exact && (found.file == 0 || (!was_in_kernel && is_in_kernel(address)))) {
            break;
        }
        was_in_kernel = is_in_kernel(address);
        stack.frames.push_back(found);
    }
    stacks_[std::move(stack)] += taken.period;
    ++samples_;
}

void stack_collector::add_change(const other_record& change)
{
    const auto process = number_at<pid_t>(change, 0);
    const auto second = number_at<pid_t>(change, 4);

    if (change.type == PERF_RECORD_MMAP) {
        const auto start = number_at<std::uint64_t>(change, 8);
        map(process, start, start + number_at<std::uint64_t>(change, 16),
            number_at<std::uint64_t>(change, 24), text_at(change, 32));
    } else if (change.type == PERF_RECORD_COMM && process == second) {
        processes_[process].name = text_at(change, 8);
        if ((change.misc & PERF_RECORD_MISC_COMM_EXEC) != 0) {
            processes_[process].mappings.clear();
        }
    } else if (change.type == PERF_RECORD_FORK && process != second) {
        processes_[process] = processes_[second];
    }
}

void stack_collector::map(pid_t process, std::uint64_t start, std::uint64_t end,
                          std::uint64_t offset, const std::string& file)
{
    const bool is_anonymous = file.empty() || file == "//anon";
    const std::string name = is_anonymous ? "[anonymous]" : file;
    const auto index =
        static_cast<std::size_t>(std::find(files_.begin(), files_.end(), name) - files_.begin());
    if (index == files_.size()) {
        files_.push_back(name);
    }

    // A new mapping replaces what it overlaps. An older one may stick out at either end.
    std::map<std::uint64_t, mapping>& mappings = processes_[process].mappings;
    if (const auto after = mappings.lower_bound(end); after != mappings.begin()) {
        const auto [first, last] = *std::prev(after);
        if (last.end > end) {
            mappings[end] = {last.end, {last.start.file, last.start.offset + end - first}};
        }
    }
    mappings.erase(mappings.lower_bound(start), mappings.lower_bound(end));
    if (const auto after = mappings.lower_bound(start); after != mappings.begin()) {
        std::prev(after)->second.end = std::min(std::prev(after)->second.end, start);
    }
    mappings[start] = {end, {index, is_anonymous ? start : offset}};
}

location stack_collector::locate(const process_state& process, std::uint64_t address)
{
    if (is_in_kernel(address)) {
        return {1, address};
    }
    const auto after = process.mappings.upper_bound(address);
    if (after == process.mappings.begin() || address >= std::prev(after)->second.end) {
        return {};
    }
    const auto& [first, found] = *std::prev(after);
    return {found.start.file, found.start.offset + address - first};
}

} // namespace chainpmu::cli::recorder
