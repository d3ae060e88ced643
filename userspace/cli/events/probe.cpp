// SPDX-License-Identifier: MIT
#include "probe.hpp"

#include "counting/capacity.hpp"
#include "frame/progress_bar.hpp"
#include "frame/supervisor.hpp"
#include "support/affinity.hpp"
#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace chainpmu::cli::events {
namespace {

constexpr const char* program_workload = "command";

volatile std::sig_atomic_t interrupted = 0;

// A second Ctrl-C ends the program at once.
void catch_interrupt()
{
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
        action.sa_handler = [](int /*signal*/) { interrupted = 1; };
        action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
        sigaction(SIGINT, &action, nullptr);
    }
}

void move_to(const catalogue& model, const affinity& allowed)
{
    // Within what the user chose with taskset, if that leaves any.
    const std::set<int> own(model.cpus().begin(), model.cpus().end());
    std::set<int> both = own;
    std::erase_if(both, [&](int cpu) { return !allowed.had(cpu); });
    if (!affinity::move_to(both.empty() ? own : both)) {
        fail_in_call(errno, "cannot run on a CPU of the type " + model.cpu());
    }
}

// Whether the fault lies with the event, and not with the machine or the user's rights.
bool is_refusal(const std::system_error& error)
{
    const int code = error.code().value();
    return code == EINVAL || code == ENOTSUP || code == ENOENT;
}

class prober {
public:
    prober(const probe_plan& plan, std::size_t total)
        : plan_(plan), options_{.kernel = plan.kernel, .multiplex = false, .direct = false},
          progress_(total, "events")
    {
        // With no PMU at all, every event would pass for refused.
        static_cast<void>(refusal_of("cycles"));
        for (const workload& each : plan.workloads) {
            code_.emplace_back(each.name, each.prepare());
        }
    }

    // The events must all be of one model.
    void run(std::span<model_event> events)
    {
        std::vector<model_event*> waiting;
        // Batches shrink from here, since some events fit only on some of the counters.
        std::size_t batch_size = std::max<std::size_t>(detail::largest_group(), 1);

        while ((!events.empty() || !waiting.empty()) && interrupted == 0) {
            for (; !events.empty() && waiting.size() < batch_size; events = events.subspan(1)) {
                if (admit(events.front())) {
                    waiting.push_back(&events.front());
                }
            }

            const std::span batch(waiting.data(), std::min(batch_size, waiting.size()));
            if (batch.empty() || count(batch)) {
                waiting.erase(waiting.begin(), waiting.begin() + std::ssize(batch));
            } else if (batch.size() > 1) {
                batch_size = batch.size() - 1;
            } else if (interrupted == 0) {
                throw exit_error(exit_failure, in_quotes(batch[0]->entry.name) +
                                                   " never got a counter: others hold them all; "
                                                   "see 'chainpmu doctor'");
            }
        }
    }

private:
    // Why the kernel refuses the event, or empty if it opens.
    [[nodiscard]] std::string refusal_of(const event& event) const
    {
        try {
            const event_set alone({event}, options_);
            return "";
        } catch (const std::system_error& error) {
            if (!is_refusal(error)) {
                throw;
            }
            return error.code().message();
        }
    }

    bool admit(model_event& event)
    {
        event.refusal = refusal_of(event.entry.perf);
        if (!event.refusal.empty()) {
            event.entry.probed = probe_result::refused;
            progress_.advance(1);
        }
        return event.refusal.empty();
    }

    // False if these events cannot all be on counters at once.
    bool count(std::span<model_event* const> batch)
    {
        std::vector<event> events;
        events.reserve(batch.size());
        for (const model_event* each : batch) {
            events.emplace_back(each->entry.perf);
        }

        std::map<std::string, std::vector<chainpmu::count>> counts;
        try {
            counts = plan_.program.empty() ? count_workloads(events) : count_program(events);
        } catch (const std::system_error& error) {
            if (error.code().value() != E2BIG) {
                throw;
            }
            return false;
        }

        // A zero says little about an event that was often off its counter.
        const auto was_watched = [&](const auto& of_workload) {
            const chainpmu::count& leader = of_workload.second.front();
            return leader.value && (leader.coverage() > 0.9 || batch.size() == 1);
        };
        if (interrupted != 0 || !std::all_of(counts.begin(), counts.end(), was_watched)) {
            return false;
        }

        for (std::size_t index = 0; index < batch.size(); ++index) {
            catalogue_entry& entry = batch[index]->entry;
            entry.probed = probe_result::silent;
            for (const auto& [name, of_events] : counts) {
                entry.probe_counts[name] = of_events[index].value.value_or(0);
                entry.probed = entry.probe_counts[name] > 0 ? probe_result::counting : entry.probed;
            }
        }
        progress_.advance(batch.size());
        return true;
    }

    std::map<std::string, std::vector<chainpmu::count>>
    count_workloads(const std::vector<event>& events)
    {
        std::map<std::string, std::vector<chainpmu::count>> counts;
        event_set set(events, options_);
        for (auto& [name, code] : code_) {
            counts[name].resize(events.size());
            set.measure(code, counts[name]);
        }
        return counts;
    }

    std::map<std::string, std::vector<chainpmu::count>>
    count_program(const std::vector<event>& events)
    {
        supervisor program;
        // Standard output is for the report.
        const pid_t child = program.prepare(plan_.program, STDERR_FILENO);
        options options = options_;
        options.target = target::process(child);
        options.children = options.start_on_exec = true;
        const event_set set(events, options);

        progress_.erase();
        program.release();
        program.wait();
        const std::optional<child_process::ending> ended = program.finish();
        // Between runs, signals act as they do with the built-in workloads.
        let_signal_through(program.signal());
        if (!ended || ended->signal == SIGINT) {
            interrupted = 1;
        } else if (ended->status != 0 && !std::exchange(has_warned_, true)) {
            complain(fmt::format("{} ended with status {}; its events are counted all the same",
                                 in_quotes(plan_.program.front()), ended->status));
        }

        std::vector<chainpmu::count> counts(events.size());
        set.read(counts);
        return {{program_workload, counts}};
    }

    const probe_plan& plan_;
    options options_;
    progress_bar progress_;
    std::vector<std::pair<std::string, std::function<void()>>> code_;
    bool has_warned_ = false;
};

} // namespace

std::vector<std::string> probe_plan::workload_names() const
{
    std::vector<std::string> names;
    names.reserve(workloads.size());
    for (const workload& each : workloads) {
        names.push_back(each.name);
    }
    if (!program.empty()) {
        names.emplace_back(program_workload);
    }
    return names;
}

bool probe(std::vector<model_event>& events, const probe_plan& plan)
{
    // An entry from a saved table has the results of an earlier probe.
    for (model_event& event : events) {
        event.entry.probed = probe_result::not_probed;
        event.entry.probe_counts.clear();
    }
    const affinity allowed;
    catch_interrupt();

    prober prober(plan, events.size());
    for (auto first = events.begin(); first != events.end() && interrupted == 0;) {
        const auto end = std::find_if(first, events.end(), [&](const model_event& event) {
            return event.model != first->model;
        });
        move_to(*first->model, allowed);
        prober.run({first, end});
        first = end;
    }

    return std::erase_if(events, [](const model_event& event) {
               return event.entry.probed == probe_result::not_probed;
           }) == 0;
}

} // namespace chainpmu::cli::events
