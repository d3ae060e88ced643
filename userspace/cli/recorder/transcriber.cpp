// SPDX-License-Identifier: MIT
#include "transcriber.hpp"

#include "machine/system.hpp"
#include "procfs.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace chainpmu::cli::recorder {
namespace {

std::size_t deepest_kernel_chain()
{
    return parse_number(first_line("/proc/sys/kernel/perf_event_max_stack"))
        .value_or(PERF_MAX_STACK_DEPTH);
}

bool has_code_without_frame_pointers(const stacks::process& process)
{
    const std::vector<stacks::mapping>& code = process.code.mappings();
    return std::any_of(code.begin(), code.end(),
                       [](const stacks::mapping& each) { return each.file->is_sampled; }) &&
           std::any_of(code.begin(), code.end(), [](const stacks::mapping& each) {
               return each.file->frames().omits_frame_pointers();
           });
}

} // namespace

void copy_policy::add_sample(bool needs_copy)
{
    // Each wrong guess cuts some stacks short, so the next is made later.
    if (needs_copy && !wants_copies()) {
        patience_ *= 8;
    }
    unneeded_ = needs_copy ? 0 : unneeded_ + 1;
}

transcriber::transcriber(int file, const perf_event_attr& written,
                         stacks::register_numbers registers)
    : output_(file, written), unwinder_(registers, deepest_kernel_chain())
{
}

void transcriber::add_change(const auto& change)
{
    tasks_.add(change);
    output_.add(change, time_);
}

void transcriber::adopt(pid_t process)
{
    const std::string folder = proc_folder(process);
    const std::string name = first_line(folder + "/comm");
    // As at an exec, whatever was known of it no longer holds.
    add_change(perf_data::name_record{{process, process}, name.empty() ? "[unknown]" : name, true});
    for (const pid_t thread : detail::threads_of(process)) {
        if (thread != process) {
            add_change(perf_data::name_record{
                {process, thread},
                first_line(folder + "/task/" + std::to_string(thread) + "/comm")});
        }
    }
    for (perf_data::mapping_record& each : mappings_of(process)) {
        add_mapping(std::move(each), std::nullopt);
    }
}

void transcriber::add_kernel()
{
    for (const perf_data::mapping_record& each : kernel_mappings()) {
        output_.add(each, time_);
    }
}

// After changes were lost, any mapping may be one that has been replaced.
void transcriber::start_afresh()
{
    std::vector<pid_t> known;
    for (const auto& [id, process] : tasks_.processes()) {
        if (!process.code.mappings().empty()) {
            known.push_back(id);
        }
    }
    std::for_each(known.begin(), known.end(), [this](pid_t each) { adopt(each); });
}

void transcriber::add_mapping(perf_data::mapping_record mapped,
                              std::optional<std::chrono::nanoseconds> age)
{
    std::shared_ptr<stacks::code_file> file = files_.open(mapped, age);
    mapped.file = file->id();
    output_.add(mapped, time_);
    if (!mapped.file.is_anonymous() && !file->is_sampled) {
        policy_.add_code();
    }
    tasks_.add(mapped, std::move(file));
    files_.tidy();
}

void transcriber::add_sample(perf_data::sample_record taken)
{
    if (taken.task.process > 0 && !tasks_.knows(taken.task.process)) {
        adopt(taken.task.process);
    }
    const auto [end, needs_copy] =
        unwinder_.unwind(taken, tasks_.process_of(taken.task.process).code, chain_);
    endings_.add(end, taken.period);
    policy_.add_sample(needs_copy);

    taken.chain = chain_;
    taken.time = time_;
    output_.add(taken);
}

void transcriber::add(const perf_data::record& next, const perf_event_attr& attr)
{
    time_ = std::max(time_, next.time(attr));
    switch (next.header.type) {
    case PERF_RECORD_SAMPLE:
        add_sample(next.as_sample(attr));
        break;
    case PERF_RECORD_MMAP2:
        add_mapping(next.as_mapping(), std::chrono::steady_clock::now().time_since_epoch() -
                                           std::chrono::nanoseconds(time_));
        break;
    case PERF_RECORD_COMM:
        add_change(next.as_name());
        break;
    case PERF_RECORD_FORK:
        files_.add_child(next.as_task().parent.process, next.as_task().task.process);
        [[fallthrough]];
    case PERF_RECORD_EXIT:
        add_change(next.as_task());
        break;
    case PERF_RECORD_LOST:
        output_.add_loss(next.as_loss(), time_);
        if (attr.mmap != 0) {
            start_afresh();
        } else {
            lost_samples_ += next.as_loss();
        }
        break;
    case PERF_RECORD_THROTTLE:
        output_.add_throttling(time_);
        break;
    default:
        break;
    }
    output_.flush_if_full();
}

void transcriber::add_last_losses(std::uint64_t total)
{
    if (total > lost_samples_) {
        output_.add_loss(total - lost_samples_, time_);
    }
}

bool transcriber::wants_copies()
{
    // A library without frame pointers may get its first samples late.
    const std::map<pid_t, stacks::process>& processes = tasks_.processes();
    if (was_copying_ && !policy_.wants_copies() &&
        std::any_of(processes.begin(), processes.end(), [](const auto& each) {
            return has_code_without_frame_pointers(each.second);
        })) {
        policy_.add_code();
    }
    was_copying_ = policy_.wants_copies();
    return was_copying_;
}

} // namespace chainpmu::cli::recorder
