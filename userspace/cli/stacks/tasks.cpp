// SPDX-License-Identifier: MIT
#include "tasks.hpp"

#include <algorithm>

namespace chainpmu::cli::stacks {

void address_space::map(mapping added)
{
    if (added.end <= added.start) {
        return;
    }
    const auto first =
        std::partition_point(sorted_.begin(), sorted_.end(),
                             [&](const mapping& each) { return each.end <= added.start; });
    const auto last = std::partition_point(
        first, sorted_.end(), [&](const mapping& each) { return each.start < added.end; });

    // An older one may stick out at either end.
    std::vector pieces{added};
    if (first != last && first->start < added.start) {
        pieces.insert(pieces.begin(), {first->start, added.start, first->offset, first->file});
    }
    if (first != last && std::prev(last)->end > added.end) {
        const mapping& old = *std::prev(last);
        pieces.push_back({added.end, old.end, old.offset_of(added.end), old.file});
    }
    sorted_.insert(sorted_.erase(first, last), pieces.begin(), pieces.end());
}

const mapping* address_space::at(std::uint64_t address) const
{
    const auto found = std::partition_point(
        sorted_.begin(), sorted_.end(), [&](const mapping& each) { return each.end <= address; });
    return found != sorted_.end() && found->start <= address ? &*found : nullptr;
}

process& tasks::enter(perf_data::task_id task)
{
    process& found = processes_.try_emplace(task.process, process{"[unknown]"}).first->second;
    found.threads.try_emplace(task.thread, found.name);
    return found;
}

void tasks::add(const perf_data::name_record& named)
{
    process& changed = enter(named.task);
    changed.threads[named.task.thread] = named.name;
    if (named.task.thread == named.task.process) {
        changed.name = named.name;
    }
    if (named.is_exec) {
        changed.code = {};
        // If another thread called exec, it has taken the ID of the first, which has exited.
        std::erase_if(exited_,
                      [&](perf_data::task_id each) { return each.thread == named.task.thread; });
    }
}

void tasks::add(const perf_data::task_record& changed)
{
    const perf_data::task_id task = changed.task;
    if (!changed.is_exit) {
        std::erase_if(exited_, [&](perf_data::task_id each) { return each.thread == task.thread; });
        const process& parent = process_of(changed.parent.process);
        const auto caller = parent.threads.find(changed.parent.thread);
        const std::string name = caller != parent.threads.end() ? caller->second : parent.name;
        if (task.process != changed.parent.process) {
            processes_.insert_or_assign(task.process, process{name, parent.code});
        }
        enter(task).threads[task.thread] = name;
        return;
    }

    constexpr std::size_t most_exited = 128;
    exited_.push_back(task);
    if (exited_.size() > most_exited) {
        const perf_data::task_id oldest = exited_.front();
        exited_.pop_front();
        std::map<pid_t, std::string>& threads = enter(oldest).threads;
        threads.erase(oldest.thread);
        if (threads.empty()) {
            processes_.erase(oldest.process);
        }
    }
}

void tasks::add(const perf_data::mapping_record& mapped, std::shared_ptr<code_file> file)
{
    const std::uint64_t offset = mapped.file.is_anonymous() ? mapped.start : mapped.offset;
    enter(mapped.task)
        .code.map({mapped.start, mapped.start + mapped.length, offset, std::move(file)});
}

const process& tasks::process_of(pid_t id) const
{
    static const process idle{"swapper"};
    static const process unknown{"[unknown]"};
    const auto found = processes_.find(id);
    return id == 0 ? idle : found != processes_.end() ? found->second : unknown;
}

} // namespace chainpmu::cli::stacks
