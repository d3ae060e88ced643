// SPDX-License-Identifier: MIT
#include "recorder.hpp"

#include "measure/counters.hpp"
#include "sample_streams.hpp"
#include "silence.hpp"
#include "support/error.hpp"
#include "symbols/kernel_symbols.hpp"
#include "transcriber.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::recorder {
namespace {

using std::chrono::milliseconds;

// Also how long it takes to notice a signal, or that stacks must be copied again.
constexpr milliseconds longest_sleep{50};

std::uint64_t as_record_time(clock::time_point time)
{
    return static_cast<std::uint64_t>(std::chrono::nanoseconds(time.time_since_epoch()).count());
}

double as_seconds(const timeval& time)
{
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

std::map<int, std::string> core_types_by_cpu()
{
    std::map<int, std::string> types;
    try {
        for (const measure::part& each : measure::scope{.by_core_type = true}.parts(0)) {
            for (const int cpu : each.only_cpus) {
                types[cpu] = each.name.title;
            }
        }
    } catch (const std::runtime_error&) {
        // A report by type of core says that the recording has none.
        return {};
    }
    return types;
}

perf_data::description describe_run(const measure::scope& whom)
{
    utsname system{};
    uname(&system);
    perf_data::description about{
        .kernel_release = system.release,
        .architecture = system.machine,
        .cpus = static_cast<std::uint32_t>(sysconf(_SC_NPROCESSORS_CONF)),
        .command_line = {"chainpmu", "record"},
        .ours = perf_data::supplement{
            whom.shared_subject(), !whom.cpus.empty(), {}, core_types_by_cpu()}};
    if (whom.is_program()) {
        about.command_line.push_back(whom.program.front());
    }
    return about;
}

// One recording, from opening its events to its profile.
class recording_run {
public:
    recording_run(const recording_plan& plan, supervisor& program, const descriptor& file)
        : plan_(plan), program_(program), file_(file),
          child_(program.prepare(plan.whom.program, plan.output)),
          targets_(plan.whom.parts(child_).front().targets),
          may_sample_kernel_(measure::may_count_kernel()), about_(describe_run(plan.whom)),
          registers_(stacks::register_numbers::of(about_.architecture)), streams_(open_streams()),
          transcriber_(file.number(), about_.events.front().attr, registers_)
    {
    }

    recorded run(const profiles::request& wanted)
    {
        recorded result;
        keeping_failure(result, [this] { sample_to_end(); });
        streams_->stop();
        // A full disk is no reason to end the user's program.
        if (result.failure && child_ != 0) {
            program_.wait(end_);
        }
        const silent_run facts = finish_program();

        keeping_failure(result, [this] { finish_records(); });
        perf_data::reader recording(file_.number(), "the recording");
        const profiles::held_files held = transcriber_.files().held();
        result.found = build_profile(recording, wanted, held, *about_.ours);
        if (result.found.weight == 0) {
            result.silence = explain_silence(facts);
        }
        keeping_failure(result, [this] { save_names(); });
        return result;
    }

private:
    static void keeping_failure(recorded& result, const std::function<void()>& writing)
    {
        try {
            if (!result.failure) {
                writing();
            }
        } catch (const perf_data::write_error&) {
            result.failure = std::current_exception();
        }
    }

    std::unique_ptr<sample_streams> open_streams()
    {
        const bool is_program = plan_.whom.is_program();
        stream_request wanted{plan_.event.empty() ? "cycles" : plan_.event,
                              plan_.how,
                              targets_,
                              may_sample_kernel_,
                              registers_.mask(),
                              is_program,
                              is_program && plan_.delay.count() == 0};
        std::unique_ptr<sample_streams> streams;
        std::vector<std::string>& notes = about_.ours->notes;
        try {
            streams = sample_streams::open(wanted);
        } catch (const refusal& error) {
            // A user who may not sample cycles may not sample time either.
            if (!plan_.event.empty() || is_denial(error)) {
                throw;
            }
            notes.push_back("time was sampled in place of cycles: " + message_of(error));
            wanted.event = "cpu-clock";
            streams = sample_streams::open(wanted);
        }

        about_.events.push_back({perf_data::as_written(streams->sampled().attr()), wanted.event});
        if (const std::string& caveat = streams->sampled().caveat(); !caveat.empty()) {
            notes.push_back(in_quotes(wanted.event) + ": " + caveat);
        }
        return streams;
    }

    void adopt_running_tasks()
    {
        const measure::scope& whom = plan_.whom;
        std::set<pid_t> processes(whom.processes.begin(), whom.processes.end());
        for (const pid_t thread : whom.threads) {
            processes.insert(static_cast<pid_t>(status_number(thread, "Tgid").value_or(thread)));
        }
        for (const pid_t each : whom.cpus.empty() ? std::vector(processes.begin(), processes.end())
                                                  : all_processes()) {
            transcriber_.adopt(each);
        }
    }

    void transcribe(std::uint64_t before)
    {
        streams_->drain(before, [this](const perf_data::record& next, const perf_event_attr& attr) {
            transcriber_.add(next, attr);
        });
    }

    // False if measuring has ended before then.
    bool record_until(clock::time_point deadline)
    {
        for (clock::time_point now = clock::now(); now < deadline; now = clock::now()) {
            const milliseconds sleep = std::chrono::ceil<milliseconds>(
                std::min<clock::duration>(deadline - now, longest_sleep));
            const bool has_slept = streams_->wait(sleep);
            transcribe(as_record_time(clock::now()));
            if (is_sampling_) {
                streams_->copy_stacks(transcriber_.wants_copies());
            }
            if (program_.wait(has_slept ? now : now + sleep) == news::end) {
                return false;
            }
        }
        return true;
    }

    void begin_sampling()
    {
        is_sampling_ = true;
        used_before_ = time_used();
        start_ = clock::now();
        end_ = plan_.timeout.count() > 0 ? start_ + plan_.timeout : never;
    }

    void sample_to_end()
    {
        const bool is_delayed = plan_.delay.count() > 0;
        transcriber_.add_kernel();
        if (!plan_.whom.is_program()) {
            streams_->start_tracking();
            adopt_running_tasks();
        }
        if (!is_delayed) {
            begin_sampling();
            if (!plan_.whom.is_program()) {
                streams_->start_sampling();
            }
        }
        program_.release();

        if (is_delayed) {
            if (!record_until(clock::now() + plan_.delay)) {
                return;
            }
            begin_sampling();
            streams_->start_sampling();
        }
        record_until(end_);
    }

    // So far, by the tasks that are still there.
    [[nodiscard]] processor_time time_used() const
    {
        processor_time sum;
        for (const target& each : targets_) {
            if (each.what != target::kind::cpu) {
                const auto [user, kernel] =
                    time_used_by(each.id, each.what == target::kind::thread);
                sum = {sum.user_seconds + user, sum.kernel_seconds + kernel};
            }
        }
        return sum;
    }

    silent_run finish_program()
    {
        const std::chrono::duration<double> elapsed = clock::now() - start_;
        processor_time used = time_used();
        if (const auto ended = program_.finish(); ended && plan_.whom.is_program()) {
            used = {as_seconds(ended->usage.ru_utime), as_seconds(ended->usage.ru_stime)};
        }
        used = {std::max(used.user_seconds - used_before_.user_seconds, 0.0),
                std::max(used.kernel_seconds - used_before_.kernel_seconds, 0.0)};

        if (!may_sample_kernel_) {
            const double all = used.user_seconds + used.kernel_seconds;
            const long percent = all >= 0.1 ? std::lround(100 * used.kernel_seconds / all) : 0;
            about_.ours->notes.push_back(
                "only user mode was sampled, as this user may not sample the kernel" +
                (percent >= 10 ? ", where " + std::to_string(percent) +
                                     "% of the time went: use sudo to see that too"
                               : ""));
        }
        return {streams_->sampled().attr(),
                may_sample_kernel_,
                !is_sampling_,
                elapsed.count(),
                plan_.whom.cpus.empty() ? std::optional(used) : std::nullopt,
                streams_->read().events};
    }

    void finish_records()
    {
        transcribe(UINT64_MAX);
        transcriber_.add_last_losses(streams_->read().lost);
        if (std::string note = transcriber_.endings().note(); !note.empty()) {
            about_.ours->notes.push_back(std::move(note));
        }
        transcriber_.output().finish(about_);
    }

    void save_names()
    {
        for (const auto& [id, names] : about_.ours->files) {
            if (!id.build_id.empty()) {
                about_.build_ids.emplace(id.path, id.build_id);
            }
        }
        if (const std::string kernel = symbols::kernel_build_id(); !kernel.empty()) {
            about_.build_ids.emplace(perf_data::kernel_path,
                                     kernel.substr(0, perf_data::longest_build_id));
        }
        transcriber_.output().finish(about_);
    }

    const recording_plan& plan_;
    supervisor& program_;
    const descriptor& file_;
    pid_t child_;
    std::vector<target> targets_;
    bool may_sample_kernel_;
    perf_data::description about_;
    stacks::register_numbers registers_;
    std::unique_ptr<sample_streams> streams_;
    transcriber transcriber_;

    bool is_sampling_ = false;
    clock::time_point start_ = clock::now();
    clock::time_point end_ = never;
    processor_time used_before_;
};

} // namespace

recorded take_samples(const recording_plan& plan, supervisor& program, const descriptor& file,
                      const profiles::request& wanted)
{
    return recording_run(plan, program, file).run(wanted);
}

} // namespace chainpmu::cli::recorder
