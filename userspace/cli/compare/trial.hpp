// SPDX-License-Identifier: MIT
// Runs the commands in turns, on one type of core.
#pragma once

#include "feed.hpp"
#include "invocation.hpp"
#include "measure/counting.hpp"
#include "place.hpp"
#include "support/affinity.hpp"

namespace chainpmu::cli::compare {

struct trial_plan {
    std::vector<invocation> commands;
    // One for each command.
    std::vector<std::string> names;
    std::vector<detail::event_group> events;
    compare::place place;
    std::uint64_t warmups;
    bool shows_output;
};

// This process stays in the place for as long as the trial lasts.
class trial {
public:
    // Both must outlive it.
    trial(const trial_plan& plan, const feed& input);

    // Goes on until each command has had that many counted runs in all. Throws if one fails.
    std::vector<side> run_up_to(const std::vector<std::uint64_t>& totals);

    [[nodiscard]] const std::vector<measure::note>& notes() const { return notes_; }

private:
    // Of one command. It keeps only numbers, since our own size is the least peak that a command
    // can show.
    struct tally {
        // With the warm-ups.
        std::uint64_t runs = 0;
        std::vector<quantity> quantities;
        std::vector<std::vector<std::uint64_t>> values;
    };

    void prepare(const invocation& command) const;
    measure::measurement run_once(const invocation& command, std::uint64_t number);
    void add(tally& into, const measure::measurement& run);
    [[nodiscard]] side side_of(std::size_t index, double least_peak) const;
    [[nodiscard]] int output() const;

    const trial_plan& plan_;
    const feed& input_;
    const affinity restored_;
    const descriptor nothing_;
    const measure::event_source events_;
    std::vector<tally> tallies_;
    std::vector<measure::note> notes_;
};

} // namespace chainpmu::cli::compare
