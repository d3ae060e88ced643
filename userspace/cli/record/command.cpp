// SPDX-License-Identifier: MIT
#include "command.hpp"

#include "frame/output.hpp"
#include "frame/shell_words.hpp"
#include "measure/options.hpp"
#include "profiles/presenter.hpp"
#include "recorder/recorder.hpp"
#include "resolve/resolver.hpp"
#include "support/sysfs.hpp"

namespace chainpmu::cli::record {
namespace {

constexpr const char* default_data = "chainpmu.data";

struct record_arguments : arguments {
    option event =
        add("-e,--event", "EVENT", "What to sample, instead of cycles", {.suggest = event_names});
    option frequency = add("-F,--freq", "N", "Take about N samples a second (1000)");
    option period =
        add("-c,--count", "N", "Take a sample every N events", {.excludes = {&frequency}});
    option all_cpus = add_flag("-a,--all-cpus", "Sample everything, on every CPU");
    option cpus = add("-C,--cpu", "CPUS", "Sample everything on these CPUs, such as 0,2-3",
                      {.repeats = true});
    option pids = add("-p,--pid", "PIDS", "Sample these running processes",
                      {.repeats = true, .excludes = {&all_cpus, &cpus}});
    option tids = add("-t,--tid", "TIDS", "Sample these running threads",
                      {.repeats = true, .excludes = {&all_cpus, &cpus, &pids}});
    option delay = add("-D,--delay", "MS", "Start sampling after MS milliseconds");
    option timeout = measure::timeout_option(this);
    option callers = add_flag("-g", "Record callers, as is always done");
    option data = add("--data", "FILE", "Keep the recording in FILE (chainpmu.data)");
    option tables = measure::tables_option(this);
    profiles::view_options view{this};
};

measure::scope scope_of(const record_arguments& given)
{
    measure::scope whom{.program = given.program,
                        .cpus = measure::listed_cpus(given.cpus),
                        .processes = measure::listed_tasks(given.pids),
                        .threads = measure::listed_tasks(given.tids, "thread")};
    if (whom.cpus.empty() && given.all_cpus.is_given()) {
        whom.cpus = cpus_that_are("online");
        whom.all_cpus = true;
    }
    if (whom.is_program() && whom.program.empty()) {
        throw usage_error("nothing to sample: give a command, -p for a running process, or -a for "
                          "the whole machine");
    }
    return whom;
}

recorder::recording_plan plan_of(const record_arguments& given)
{
    const std::string event = given.event.text().value_or("");
    if (given.event.is_given()) {
        const std::vector<detail::event_group> groups = detail::parse_event_list(event);
        if (groups.size() > 1 || groups.front().events.size() > 1) {
            throw usage_error("--event takes one event here, not " + in_quotes(event) +
                              ": record once for each");
        }
    }
    sampling how = measure::stack_sampling();
    how.period = given.period.number(1, INT64_MAX).value_or(0);
    how.frequency = given.frequency.number(1, 100'000).value_or(how.frequency);
    return {event, how, scope_of(given), measure::milliseconds_of(given.delay, 0),
            measure::milliseconds_of(given.timeout)};
}

// The recording's file. If the user did not ask for one, the run goes on where none can be written.
class data_file {
public:
    data_file(profiles::output_name name, const std::vector<std::string>& inputs)
        : name_(std::move(name))
    {
        try {
            output_.emplace(name_.path, inputs, name_.fate);
            if (output_->file() == nullptr) {
                throw usage_error(
                    "--data takes a file, since a recording cannot be read from a pipe");
            }
            scratch_ = output_->file()->open_scratch();
        } catch (const std::system_error& refused) {
            if (name_.fate != old_file::set_aside) {
                throw;
            }
            output_.reset();
            scratch_ = open_temporary_file();
            refusal_ = message_of(refused);
        }
    }

    [[nodiscard]] const descriptor& scratch() const noexcept { return scratch_; }

    // Returns its name, or nothing if it is not kept.
    std::string keep(std::vector<std::string>& notes)
    {
        if (!output_) {
            notes.push_back("the recording is not kept, unless --data names another file: " +
                            refusal_);
            return "";
        }
        if (is_one_file(name_.path, "/dev/null")) {
            return "";
        }
        output_->file()->keep(scratch_);
        if (output_->has_set_aside()) {
            notes.push_back("the previous recording is now " +
                            in_quotes(name_set_aside(name_.path).string()));
        }
        return name_.path;
    }

private:
    profiles::output_name name_;
    std::optional<destination> output_;
    descriptor scratch_;
    std::string refusal_;
};

std::string advice_on(const std::string& data)
{
    std::vector<std::string> report{"chainpmu", "report", "--by", "line"};
    if (data != default_data) {
        report.push_back(data.starts_with('-') ? "./" + data : data);
    }
    return data.empty() ? ""
                        : "The recording is in " + in_quotes(data) +
                              ". To ask more: " + printable(quote_command(report)) + '\n';
}

int run(const record_arguments& given)
{
    measure::choose_tables(given.tables);
    recorder::recording_plan plan = plan_of(given);
    const profiles::output_name data_name(given.data, default_data);
    profiles::presenter outputs(given.view, inputs_of(given), &data_name);
    data_file data(data_name, inputs_of(given));
    plan.output = outputs.needs_standard_output() ? STDERR_FILENO : STDOUT_FILENO;

    supervisor program(plan.whom.processes, false, plan.whom.threads);
    auto [found, silence, failure] =
        recorder::take_samples(plan, program, data.scratch(), outputs.wanted());
    if (found.weight == 0 && !failure) {
        throw exit_error(program.status() != exit_success ? program.status() : exit_failure,
                         "there are no samples of " + in_quotes(found.event) + ": " + silence);
    }

    // The table is all that is left of the run if a file fails, so it comes before the error.
    std::string kept;
    try {
        kept = failure ? "" : data.keep(found.notes);
    } catch (const std::system_error&) {
        failure = std::current_exception();
    }
    if (found.weight > 0) {
        outputs.show(found, plan.whom.subject(), kept, advice_on(kept));
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return program.conclude();
}

} // namespace

command subcommand()
{
    return {.name = "record",
            .summary = "Show a program's hottest functions, and draw a flame graph",
            .takes_program = true,
            .examples = {{"chainpmu record ./program", "see where its cycles go"},
                         {"chainpmu record -e l1d_cache_refill -p 1234 --timeout 5000",
                          "see where a process misses the cache"},
                         {"chainpmu record -a sleep 5", "see what keeps the machine busy"}},
            .run = run};
}

} // namespace chainpmu::cli::record
