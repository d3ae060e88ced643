// SPDX-License-Identifier: MIT
#include "sampled_event.hpp"

#include "counting/open_plan.hpp"
#include "machine/system.hpp"
#include "sampling_errors.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <linux/chainpmu.h>

#include <unistd.h>

#include <list>
#include <numeric>

namespace chainpmu::detail {
namespace {

// An event's own period= or freq= comes first, as in perf.
sampling checked_sampling(sampling sampling, const event_spec& spec)
{
    if (spec.period || spec.frequency) {
        sampling.period = spec.period.value_or(0);
        sampling.frequency = spec.frequency.value_or(0);
    }
    if (sampling.reserved != decltype(sampling.reserved){}) {
        fail(EINVAL, "an option is set that this release does not know: upgrade libchainpmu");
    }
    if (sampling.period >> 63 != 0 || (sampling.period == 0 && sampling.frequency == 0)) {
        fail(EINVAL, "give the period a value from 1 to 2^63 - 1, or set a frequency");
    }
    if (sampling.precision > 3) {
        fail(EINVAL, "sampling.precision goes from 0 to 3");
    }
    if (sampling.buffer_size > std::size_t{1} << 30) {
        fail(EINVAL, "sampling.buffer_size is at most 1 GiB");
    }
    return sampling;
}

// The module has only counters, so what needs more goes to the kernel's own PMUs, if there are any.
machine machine_for(const event_spec& spec, const sampling& sampling)
{
    machine found = machine::discover();
    const bool needs_more = sampling.branches || sampling.memory || sampling.precision > 0;
    if (needs_more && spec.pmu != CHAINPMU_NAME && found.cores.size() > 1) {
        found.cores = found.in_tree();
    }
    return found;
}

// The module passes an event on to the kernel's own driver, which has the interrupt. On big.LITTLE
// it can do so only with an event for one CPU.
bool has_in_tree_pieces(const machine& found)
{
    const pmu* module = found.module();
    return module != nullptr && !found.in_tree().empty() &&
           (found.in_tree().size() > 1 ||
            first_line(module->directory / "caps/ownership") != "shared" ||
            first_line(module->directory / "caps/core_types").find(' ') != std::string::npos);
}

// The kernel maps no buffer for an inherited event unless that is tied to a CPU.
std::vector<int> buffer_cpus(const pmu_plan& plan, bool always_by_cpu)
{
    if (plan.cpus.front() != any || (plan.attrs.front().inherit == 0 && !always_by_cpu)) {
        return plan.cpus;
    }
    std::vector<int> cpus(static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF)));
    std::iota(cpus.begin(), cpus.end(), 0);
    return cpus;
}

bool is_cycles(const perf_event_attr& attr)
{
    constexpr std::uint64_t cpu_cycles = 0x11;
    if (attr.type == PERF_TYPE_HARDWARE) {
        // The upper half may name a PMU.
        return static_cast<std::uint32_t>(attr.config) == PERF_COUNT_HW_CPU_CYCLES;
    }
    return attr.type != PERF_TYPE_HW_CACHE && CHAINPMU_GET(&attr, CHAINPMU_EVENT) == cpu_cycles;
}

} // namespace

bool follows_time(const pmu* module, const pmu* core, const perf_event_attr& attr)
{
    if (module == nullptr || core == nullptr || attr.type == PERF_TYPE_SOFTWARE) {
        return false;
    }
    const bool module_samples = core->is_module() || module->capability("take_over") == 1;
    return module_samples && module->capability("interrupt") == 0 && !is_cycles(attr);
}

sampled_event::sampled_event(const event& wanted, const chainpmu::sampling& how, options chosen,
                             sampling_extras extras)
    : extras_(std::move(extras))
{
    const event_spec parsed = parse_event(wanted.name());
    sampling_ = checked_sampling(how, parsed);
    chosen.direct = false;

    resolver here(machine_for(parsed, sampling_));
    const std::vector specs{here.settle(parsed)};
    samples_by_cpu_ = has_in_tree_pieces(here.machine());

    std::optional<attempt> first;
    bool is_by_timer = false;
    // An attempt points into its plan.
    std::list<open_plan> plans;
    for (const target& each :
         extras_.targets.empty() ? std::vector{chosen.target} : extras_.targets) {
        chosen.target = each;
        const open_plan& plan = plans.emplace_back(here, specs, chosen);
        open_target(plan);
        if (!first) {
            first = plan.attempt_of(plan.pmus().front(), 0);
            method_ = plan.method();
            is_by_timer = follows_time(here.machine().module(), first->core, first->attr);
        }
    }

    std::erase_if(buffers_, [](const auto& each) { return each.second.descriptors().empty(); });
    if (buffers_.empty()) {
        const bool is_task = chosen.target.what == target::kind::process ||
                             chosen.target.what == target::kind::thread;
        fail_to_open(is_task ? ESRCH : ENODEV, *first);
    }
    attr_ = first->attr;
    ask_for_samples(attr_);

    std::vector<std::string> caveats{here.caveat(specs.front()), is_by_timer ? timer_caveat : ""};
    std::erase(caveats, "");
    caveat_ = join(caveats, "; ");
}

std::map<int, sample_buffer>& sampled_event::buffers()
{
    if (opener_.is_in_forked_child()) {
        fail(EPERM, "this sampler belongs to the parent process: open a new one after fork");
    }
    return buffers_;
}

void sampled_event::set_running(bool running)
{
    for (const auto& [cpu, buffer] : buffers()) {
        buffer.set_running(running);
    }
}

sample_buffer::totals sampled_event::read()
{
    sample_buffer::totals sum;
    for (const auto& [cpu, buffer] : buffers()) {
        const sample_buffer::totals one = buffer.read();
        sum = {sum.events + one.events, sum.lost + one.lost};
    }
    return sum;
}

void sampled_event::ask_for_samples(perf_event_attr& attr) const
{
    attr.freq = sampling_.period == 0 ? 1 : 0;
    attr.sample_period = sampling_.period == 0 ? sampling_.frequency : sampling_.period;
    attr.precise_ip = sampling_.precision & 3U;
    ask_for_fields(sampling_, attr);

    attr.sample_regs_user = extras_.user_registers;
    attr.sample_stack_user = extras_.stack_size;
    if (extras_.user_registers != 0) {
        attr.sample_type |= PERF_SAMPLE_REGS_USER;
    }
    if (extras_.stack_size != 0) {
        attr.sample_type |= PERF_SAMPLE_STACK_USER;
    }
    attr.mmap2 = extras_.identifies_files ? 1 : 0;
    attr.watermark = extras_.wakeup_bytes != 0 ? 1 : 0;
    attr.wakeup_watermark = extras_.wakeup_bytes;
}

void sampled_event::open_target(const open_plan& plan)
{
    std::map<int, std::size_t> of_earlier_targets;
    for (const auto& [cpu, buffer] : buffers_) {
        of_earlier_targets[cpu] = buffer.descriptors().size();
    }
    const auto close_all = [&] {
        std::erase_if(buffers_,
                      [&](const auto& each) { return of_earlier_targets[each.first] == 0; });
        for (auto& [cpu, buffer] : buffers_) {
            buffer.keep_first(of_earlier_targets[cpu]);
        }
    };
    plan.open_each_task(close_all, [&](pid_t task) { open_task(plan, task); });
}

void sampled_event::open_task(const open_plan& plan, pid_t task)
{
    for (const pmu_plan& on : plan.pmus()) {
        attempt tried = plan.attempt_of(on, 0);
        tried.is_sampled = true;
        ask_for_samples(tried.attr);
        if (sampling_.memory && on.core != nullptr && on.core->is_module()) {
            fail_to_sample(ENOTSUP, tried);
        }

        for (const int cpu : buffer_cpus(on, samples_by_cpu_)) {
            sample_buffer& buffer =
                buffers_.try_emplace(cpu, cpu, sampling_.buffer_size, opener_).first->second;
            // The task may have exited meanwhile, and one CPU of several may be offline.
            const int error = buffer.add(tried.attr, task);
            if (error != 0 && error != ESRCH && (error != ENODEV || cpu == any)) {
                fail_to_sample(error, tried);
            }
        }
    }
}

} // namespace chainpmu::detail
