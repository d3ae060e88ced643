// SPDX-License-Identifier: MIT
// One event, opened for sampling on every task and CPU of its targets, with a buffer for each CPU.
// The sampler decodes its records, and the command's recorder reads them where they lie.
#pragma once

#include "machine/pmu.hpp"
#include "sample_buffer.hpp"

#include <map>

namespace chainpmu::detail {

class open_plan;

// What only the command asks for.
struct sampling_extras {
    // In place of options.target. Several tasks need options.children.
    std::vector<target> targets{};
    // perf's sample_regs_user and sample_stack_user.
    std::uint64_t user_registers = 0;
    std::uint32_t stack_size = 0;
    // Mappings come as PERF_RECORD_MMAP2.
    bool identifies_files = false;
    // How much must be in a buffer for poll() to return. 0 is half of it.
    std::uint32_t wakeup_bytes = 0;
};

inline constexpr const char* timer_caveat =
    "its samples follow time: this PMU has no working interrupt, so a timer takes them, and code "
    "that alternates faster than the timer gets its share of the time, not of the event; "
    "'chainpmu doctor' says how to get the interrupt";

// Whether timer_caveat applies to an event on `core`. Either PMU is null if there is none.
bool follows_time(const pmu* module, const pmu* core, const perf_event_attr& attr);

class sampled_event {
public:
    // Opens it, stopped. Throws as the sampler's constructor does.
    sampled_event(const event& wanted, const chainpmu::sampling& how, options chosen,
                  sampling_extras extras = {});

    // With the event's own period or frequency.
    [[nodiscard]] const chainpmu::sampling& sampling() const noexcept { return sampling_; }
    [[nodiscard]] const chainpmu::method& method() const noexcept { return method_; }
    [[nodiscard]] const std::string& caveat() const noexcept { return caveat_; }
    // On the first PMU. The records of all have the same fields.
    [[nodiscard]] const perf_event_attr& attr() const noexcept { return attr_; }

    // By CPU. Never empty.
    std::map<int, sample_buffer>& buffers();
    void set_running(bool running);
    [[nodiscard]] sample_buffer::totals read();

private:
    void ask_for_samples(perf_event_attr& attr) const;
    void open_target(const open_plan& plan);
    void open_task(const open_plan& plan, pid_t task);

    chainpmu::sampling sampling_;
    sampling_extras extras_;
    bool samples_by_cpu_ = false;
    chainpmu::method method_;
    std::string caveat_;
    perf_event_attr attr_{};
    thread_memory opener_;
    std::map<int, sample_buffer> buffers_;
};

} // namespace chainpmu::detail
