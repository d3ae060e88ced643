// SPDX-License-Identifier: MIT
// Watching a program, processes or the machine, here and now.
#pragma once

#include "explanation.hpp"
#include "measure/metric_plan.hpp"
#include "run_clock.hpp"

namespace chainpmu::cli::why {

struct live_request {
    measure::scope scope;
    std::vector<std::filesystem::path> metric_files;
    std::chrono::milliseconds timeout;
    // The program's standard output.
    int output;
    bool counts_all_metrics;
    bool reruns;
    bool finds_functions;
};

class live_run {
public:
    explicit live_run(live_request request);

    // Where nothing can be counted, it has the clock alone, and a note.
    observation observe();
    // Measures once more, for the functions behind the advice.
    places locate(const advice& answer);
    // Call after reporting. The exit status, unless it dies of the signal that ended measuring.
    [[nodiscard]] int conclude() const;

private:
    void count(observation& seen);
    void add_counts(observation& seen, const measure::metric_plan& plan,
                    const measure::summary& all) const;
    [[nodiscard]] measure::run_settings settings() const;
    [[nodiscard]] places sample(const std::string& event);

    live_request request_;
    // Where standard input stood at first, or -1 if it cannot be read twice.
    off_t input_start_;
    std::unique_ptr<run_clock> clock_;
    std::optional<measure::runner> runner_;
    std::optional<supervisor> sampling_;
    bool sampling_failed_ = false;
};

// The same without the program's arguments, which may be secrets, for what people pass on.
observation without_arguments(observation seen, const measure::scope& scope);

} // namespace chainpmu::cli::why
