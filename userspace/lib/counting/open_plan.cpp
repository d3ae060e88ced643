// SPDX-License-Identifier: MIT
#include "open_plan.hpp"

#include "catalogue/architected.hpp"
#include "machine/cpu_model.hpp"
#include "machine/system.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"

#include <chainpmu/event_set.hpp>
#include <linux/chainpmu.h>

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstddef>

namespace chainpmu::detail {
namespace {

static_assert(sizeof(options) == 64, "a new option must take its room from `reserved`");

void check_request(std::size_t events, const options& options)
{
    if (options.reserved != decltype(options.reserved){}) {
        fail(EINVAL, "an option is set that this release does not know: upgrade libchainpmu");
    }
    // This thread's own exec would close the events, but a child's does not.
    const bool sees_exec = options.target.what == target::kind::process ||
                           options.target.what == target::kind::thread ||
                           (options.target.what == target::kind::this_thread && options.children);
    if (options.start_on_exec && !sees_exec) {
        fail(EINVAL, "options.start_on_exec needs another process or thread, or options.children");
    }
    if (events == 0 || events > event_set::max_events) {
        fail(EINVAL, "a set takes 1 to " + std::to_string(event_set::max_events) + " events, not " +
                         std::to_string(events));
    }
}

// By its place among the flags, since headers before Linux 5.13 have no name for it.
void set_inherit_thread(perf_event_attr& attr)
{
    constexpr unsigned int bit = 35;
    auto* flags = reinterpret_cast<unsigned char*>(&attr) + offsetof(perf_event_attr, read_format) +
                  sizeof(attr.read_format);
    flags[bit / 8] |= std::endian::native == std::endian::little ? 1 << bit % 8 : 0x80 >> bit % 8;
}

// Naming some of a family leaves out its other members.
void apply_modifiers(const event_spec& spec, perf_event_attr& attr)
{
    if (spec.has_modifier("ukh")) {
        attr.exclude_user = spec.has_modifier("u") ? 0 : 1;
        attr.exclude_kernel = spec.has_modifier("k") ? 0 : 1;
        attr.exclude_hv = spec.has_modifier("h") ? 0 : 1;
    }
    if (spec.has_modifier("GH")) {
        attr.exclude_guest = spec.has_modifier("G") ? 0 : 1;
        attr.exclude_host = spec.has_modifier("H") ? 0 : 1;
    }
    attr.exclude_idle = spec.has_modifier("I") ? 1 : 0;
}

void apply_options(const options& options, const event_spec& spec, const pmu* core,
                   perf_event_attr& attr)
{
    // These happen in the kernel alone, and would otherwise read 0.
    const bool only_in_kernel =
        attr.type == PERF_TYPE_SOFTWARE &&
        (attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
         attr.config == PERF_COUNT_SW_CPU_MIGRATIONS || attr.config == cgroup_switches);
    attr.exclude_kernel = attr.exclude_hv = options.kernel || only_in_kernel ? 0 : 1;

    const bool on_task = options.target.what != target::kind::cpu;
    const bool whole_process = options.target.what == target::kind::process;
    attr.inherit = (on_task && options.children) || whole_process ? 1 : 0;
    if (whole_process && !options.children) {
        set_inherit_thread(attr);
    }
    attr.enable_on_exec = options.start_on_exec ? 1 : 0;

    // Apple's driver insists, and a guest is no part of the task that runs it.
    // A PMU that is no core's, such as "msr", refuses every filter.
    const bool off_core =
        attr.type >= PERF_TYPE_MAX && (core == nullptr || attr.type != core->type);
    attr.exclude_guest = (on_task || spec.leaves_out_guests) && !off_core ? 1 : 0;
}

// Naming the CPU is the one way to send a generic event to a cluster that every kernel has.
std::vector<int> cpus_for(const pmu* cluster, const target& target)
{
    if (target.what != target::kind::cpu) {
        return cluster == nullptr ? std::vector{any}
                                  : std::vector(cluster->cpus.begin(), cluster->cpus.end());
    }
    const bool covers = target.id >= 0 && target.id < sysconf(_SC_NPROCESSORS_CONF) &&
                        (cluster == nullptr || cluster->cpus.contains(target.id));
    return covers ? std::vector{target.id} : std::vector<int>{};
}

std::vector<int> confine(std::vector<int> cpus, const std::set<int>& allowed)
{
    if (cpus == std::vector{any}) {
        return {allowed.begin(), allowed.end()};
    }
    std::erase_if(cpus, [&](int cpu) { return !allowed.contains(cpu); });
    return cpus;
}

std::vector<pid_t> tasks_of(const target& target)
{
    switch (target.what) {
    case target::kind::process:
        return threads_of(target.id);
    case target::kind::cpu:
        return {any};
    case target::kind::thread:
        // Listing its process's threads for each of them would take quadratic time.
        return access(("/proc/" + std::to_string(target.id)).c_str(), F_OK) == 0
                   ? std::vector{target.id}
                   : std::vector<pid_t>{};
    default:
        return {0};
    }
}

// The module ties a core's own event by itself, unless it has seen a type that is offline now.
void tie_to_only_online_type(const std::filesystem::path& root, perf_event_attr& attr)
{
    if (CHAINPMU_GET(&attr, CHAINPMU_CORE_TYPE) != 0 ||
        can_be_advertised(CHAINPMU_GET(&attr, CHAINPMU_EVENT)) ||
        cpus_that_are("offline", root).empty() || kernel_supports(attr)) {
        return;
    }
    if (const std::vector<online_model> models = online_models(root); models.size() == 1) {
        CHAINPMU_SET(&attr, CHAINPMU_CORE_TYPE, models.front().model.core_type);
    }
}

} // namespace

open_plan::open_plan(const resolver& resolver, std::vector<event_spec> specs,
                     const chainpmu::options& options, const std::set<int>& only_cpus,
                     std::optional<int> cgroup)
    : options_(options), specs_(std::move(specs)), cgroup_(cgroup),
      paranoid_(resolver.machine().paranoid)
{
    check_request(specs_.size(), options);
    cores_ = resolver.pmus_for(specs_);
    for (const pmu& core : cores_) {
        method_.pmus.push_back(core.label());
    }
    method_.direct = cores_.size() == 1 && cores_.front().is_module() && options.direct &&
                     resolver.machine().user_access == 1 && !options.children &&
                     options.target.what == target::kind::this_thread &&
                     std::none_of(specs_.begin(), specs_.end(), is_software);

    for (std::size_t index = 0; index < std::max<std::size_t>(cores_.size(), 1); ++index) {
        const pmu* core = cores_.empty() ? nullptr : &cores_[index];
        pmu_plan plan{core, cpus_for(cores_.size() > 1 ? core : nullptr, options.target), {}};
        if (!only_cpus.empty()) {
            plan.cpus = confine(plan.cpus, only_cpus);
        }
        if (plan.cpus.empty()) {
            continue;
        }
        for (const event_spec& spec : specs_) {
            perf_event_attr& attr = plan.attrs.emplace_back(resolver.encode(spec, core));
            apply_options(options, spec, core, attr);
            apply_modifiers(spec, attr);
            if (core != nullptr && core->is_module() && attr.type == core->type) {
                tie_to_only_online_type(resolver.machine().root, attr);
                choose_module_fields(*core, attr);
            }
        }
        plans_.push_back(std::move(plan));
    }

    if (plans_.empty()) {
        throw refusal(ENODEV,
                      "there is no " +
                          (only_cpus.empty() ? "CPU " + std::to_string(options.target.id)
                                             : name_cpus(only_cpus)) +
                          " with a PMU",
                      "choose another");
    }
    method_.may_lose_wraps = std::any_of(cores_.begin(), cores_.end(), loses_wraps_here);
}

open_plan plan_for(const std::vector<event>& events, const options& options)
{
    resolver here;
    std::vector<event_spec> specs = here.read(events);
    here.avoid_crowding(specs, options);
    return {here, std::move(specs), options};
}

std::vector<event> open_plan::events() const
{
    std::vector<event> named;
    named.reserve(specs_.size());
    for (const event_spec& spec : specs_) {
        named.emplace_back(spec.text);
    }
    return named;
}

// The options add to what the event's own terms ask for.
void open_plan::choose_module_fields(const pmu& module, perf_event_attr& attr)
{
    const bool can_chain = module.capability("chaining") == 1;
    const bool is_long = CHAINPMU_GET(&attr, CHAINPMU_LONG) != 0 || (options_.chained && can_chain);
    // No task could read a whole CPU's counter, and the module refuses to be asked.
    const bool rdpmc = options_.target.what != target::kind::cpu &&
                       (CHAINPMU_GET(&attr, CHAINPMU_RDPMC) != 0 || method_.direct);

    CHAINPMU_SET(&attr, CHAINPMU_LONG, is_long ? 1 : 0);
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC, rdpmc ? 1 : 0);
    // The only reader is this library's, which knows pairs.
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC_PAIRS, rdpmc ? 1 : 0);

    if (is_long && can_chain) {
        method_.chained = true;
    } else if (module.capability("counter_width") == 32) {
        method_.timer = true;
    }
}

void open_plan::open_each_task(const std::function<void()>& close_all,
                               const std::function<void(pid_t)>& open) const
{
    for (int round = 1;; ++round) {
        const std::vector<pid_t> before = tasks_of(options_.target);
        close_all();
        std::for_each(before.begin(), before.end(), open);

        const std::vector<pid_t> after = tasks_of(options_.target);
        if (std::includes(before.begin(), before.end(), after.begin(), after.end())) {
            return;
        }
        if (round == 100) {
            fail(EAGAIN, "process " + std::to_string(options_.target.id) +
                             " starts threads faster than they can be opened: stop it meanwhile");
        }
    }
}

attempt open_plan::attempt_of(const pmu_plan& plan, std::size_t index) const
{
    return {specs_[index].text, plan.attrs[index], options_.target, plan.core, paranoid_};
}

} // namespace chainpmu::detail
