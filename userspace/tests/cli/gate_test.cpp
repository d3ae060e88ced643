// SPDX-License-Identifier: MIT
// The statistics of compare, on made-up runs whose truth is known.
#include "assertions.hpp"
#include "compare/remarks.hpp"
#include "compare/sequence.hpp"

#include <cmath>
#include <iostream>
#include <map>
#include <numbers>
#include <random>

namespace gate_test {
namespace {

namespace compare = chainpmu::cli::compare;
using namespace compare;

series steady(double mean, double deviation = 0)
{
    return series::of_summary(5, mean, deviation);
}

// A program whose runs have 5% of normal noise. A disturbed run takes 1.5 to 10 times as long.
class simulated_program {
public:
    simulated_program(std::mt19937& random, double mean, double disturbed_share)
        : random_(random), noise_(mean, mean / 20), is_disturbed_(disturbed_share)
    {
    }

    side after(std::uint64_t runs)
    {
        while (values_.size() < runs) {
            const double stretch =
                is_disturbed_(random_) ? std::uniform_real_distribution(1.5, 10.0)(random_) : 1;
            values_.push_back(static_cast<std::uint64_t>(noise_(random_) * stretch));
        }
        return {.runs = runs, .quantities = {{"elapsed", "", "ns", series::of(values_)}}};
    }

private:
    std::mt19937& random_;
    std::normal_distribution<double> noise_;
    std::bernoulli_distribution is_disturbed_;
    std::vector<std::uint64_t> values_;
};

// The share of runs that are disturbed, and whether the old counts come from a baseline.
class SimulatedGate : public testing::TestWithParam<std::tuple<double, bool>> {
protected:
    static constexpr int trials = 200;

    // How often a gate of 2% comes to each result, with the default options.
    static std::map<standing, int> results_for(double true_percent)
    {
        const auto [disturbed_share, has_baseline] = GetParam();
        std::mt19937 random(1);
        std::map<standing, int> results;
        for (int trial = 0; trial < trials; ++trial) {
            simulated_program old(random, 1e6, disturbed_share);
            simulated_program changed(random, 1e6 + 1e4 * true_percent, disturbed_share);
            const auto alone = [](simulated_program& program) {
                return [&program](const auto& totals) {
                    return std::vector{program.after(totals[0])};
                };
            };

            gate rules{{{"elapsed", 2}}};
            std::vector<side> sides;
            if (has_baseline) {
                rules.baseline = run_until_decided(
                    {.only_saves = true}, 1, {.first_saved = 0, .guesses_limit = true}, alone(old));
                sides = run_until_decided(rules, 1, {}, alone(changed));
            } else {
                sides = run_until_decided(rules, 2, {}, [&](const auto& totals) {
                    return std::vector{old.after(totals[0]), changed.after(totals[1])};
                });
            }
            ++results[worst_of(rules.judge(sides))];
        }
        std::cout << true_percent << "%: " << results[standing::kept] << " kept, "
                  << results[standing::undecided] << " undecided, " << results[standing::exceeded]
                  << " exceeded\n";
        return results;
    }
};

INSTANTIATE_TEST_SUITE_P(, SimulatedGate,
                         testing::Combine(testing::Values(0.0, 0.1), testing::Bool()));

TEST_P(SimulatedGate, StopsARiseOfFivePercent)
{
    EXPECT_GT(results_for(5)[standing::exceeded], trials * 19 / 20);
}

// To stay undecided is to fail too.
TEST_P(SimulatedGate, PassesNoChange)
{
    EXPECT_GT(results_for(0)[standing::kept], trials * 19 / 20);
}

TEST(Gate, StopsAtOnceIfItCanAndAtItsCapIfItCannot)
{
    const auto runs_for = [](const series& old, const series& changed, bool has_baseline) {
        const side before{.quantities = {{"elapsed", "", "ns", old}}};
        const side after{.quantities = {{"elapsed", "", "ns", changed}}};
        gate rules{{{"elapsed", 2}}};
        rules.baseline.assign(has_baseline ? 1 : 0, before);
        std::vector<std::uint64_t> asked;
        run_until_decided(rules, has_baseline ? 1 : 2, {.most = 50}, [&](const auto& totals) {
            EXPECT_EQ(totals.front(), totals.back());
            asked.push_back(totals.back());
            return has_baseline ? std::vector{after} : std::vector{before, after};
        });
        return asked;
    };
    using runs = std::vector<std::uint64_t>;

    EXPECT_EQ(runs_for(steady(100), steady(101), false), runs{10});
    EXPECT_EQ(runs_for(steady(100), steady(103), false), runs{10});
    EXPECT_EQ(runs_for(steady(100, 9), steady(102, 9), false), (runs{10, 20, 40, 50}));
    EXPECT_EQ(runs_for(steady(100, 9), steady(102, 9), true), (runs{10, 20, 40, 50}));
    // It is the baseline that lacks runs.
    EXPECT_EQ(runs_for(steady(100, 9), steady(102, 1), true), runs{10});
}

TEST(Gate, ABaselineGetsMoreRunsUnaskedOnlyWhileThatIsQuick)
{
    const auto runs_for = [](double seconds, const run_budget& budget) {
        return run_until_decided({.only_saves = true}, 1, budget,
                                 [&](const auto& totals) {
                                     return std::vector{side{
                                         .runs = totals[0],
                                         .quantities = {{"elapsed", "", "ns",
                                                         steady(seconds * 1e9, seconds * 1e8)}}}};
                                 })
            .front()
            .runs;
    };
    EXPECT_EQ(runs_for(0.5, {.first_saved = 0, .guesses_limit = true}), 40U);
    EXPECT_EQ(runs_for(2, {.first_saved = 0, .guesses_limit = true}), 10U);
    EXPECT_EQ(runs_for(2, {.first_saved = 0, .later_limits = {{"elapsed", 2}}}), 500U);
    EXPECT_EQ(runs_for(2, {.first_saved = 0, .later_limits = {{"elapsed", 50}}}), 10U);
}

TEST(Difference, HasTheBoundsOfStudentsT)
{
    // These two have closed forms.
    EXPECT_NEAR(t_bound(0.95, 1), std::tan(0.95 * std::numbers::pi / 2), 1e-3);
    EXPECT_NEAR(t_bound(0.99, 2), 0.99 * std::sqrt(2 / (1 - 0.99 * 0.99)), 1e-3);
    EXPECT_NEAR(t_bound(0.95, 10), 2.228, 1e-3);
    EXPECT_NEAR(t_bound(0.95, 1e6), 1.960, 5e-3);
}

TEST(Difference, MissesAsOftenAsItsConfidenceSays)
{
    std::mt19937 random(1);
    const auto runs = [&](double deviation) {
        std::normal_distribution<double> noise(1e6, deviation);
        std::vector<std::uint64_t> values(10);
        std::generate(values.begin(), values.end(),
                      [&] { return static_cast<std::uint64_t>(noise(random)); });
        return series::of(values);
    };

    int alarms = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const series before = runs(1e3);
        alarms += difference(before, runs(5e3), 0.95).is_significant() ? 1 : 0;
    }
    EXPECT_NEAR(alarms, 100, 30);
}

TEST(Difference, IsOnOneSideOfALimitOnlyIfAllOfItsIntervalIs)
{
    const auto sides = [](const series& before, const series& after, double limit = 2) {
        const difference change(before, after, 0.95);
        return std::string(change.keeps(limit) ? "keeps" : "") +
               (change.exceeds(limit) ? "exceeds" : "");
    };
    EXPECT_EQ(sides(steady(100), steady(103)), "exceeds");
    EXPECT_EQ(sides(steady(100), steady(102)), "keeps");
    EXPECT_EQ(sides(steady(100, 9), steady(103, 9)), "");
    EXPECT_EQ(sides(steady(100, 9), steady(99, 9)), "");
    EXPECT_EQ(sides(steady(0), steady(1)), "exceeds");
    EXPECT_EQ(sides(steady(0), steady(0)), "keeps");
    EXPECT_EQ(sides(steady(1e6, 9), steady(1e6, 9), 0), "keeps");
    EXPECT_EQ(sides(steady(1e6), steady(1e6 + 1), 0), "exceeds");
}

TEST(Difference, UnderATenthOfAPercentIsNegligible)
{
    const auto is_negligible = [](const series& after) {
        return difference(steady(1e6), after, 0.95).is_negligible();
    };
    EXPECT_TRUE(is_negligible(steady(1e6 + 1)));
    EXPECT_TRUE(is_negligible(steady(1e6 - 999)));
    EXPECT_FALSE(is_negligible(steady(1e6 + 1001)));
    EXPECT_FALSE(is_negligible(steady(1e6, 1e4)));
}

// Ten runs of about that many nanoseconds, of which the first few take 50 times as long.
side disturbed(std::uint64_t usual, std::size_t slow_runs)
{
    std::vector<std::uint64_t> values(10);
    for (std::size_t run = 0; run < values.size(); ++run) {
        values[run] = run < slow_runs ? 50 * usual : usual + run;
    }
    return {.runs = 10, .quantities = {{"elapsed", "", "ns", series::of(values)}}};
}

TEST(Outliers, NeitherHideAChangeNorMakeOneAndAreReported)
{
    const gate rules{{{"elapsed", 2}}};
    const compare::outcome hidden{rules, {disturbed(1000, 1), disturbed(2000, 0)}};
    EXPECT_EQ(worst_of(hidden.comparisons), standing::exceeded);
    EXPECT_NEAR(hidden.comparisons.at(0).verdicts.at(0).change->percent->value, 100, 2);
    EXPECT_EQ(notes_on(hidden),
              std::vector<std::string>{
                  "1 of the 10 runs of 'old' was an outlier in elapsed (+4873%), and is left out"});

    const compare::outcome made{rules, {disturbed(1000, 0), disturbed(1000, 2)}};
    EXPECT_EQ(worst_of(made.comparisons), standing::kept);
    EXPECT_TRUE(has(notes_on(made).at(0), "2 of the 10 runs of 'new' were outliers"));

    const compare::outcome swamped{rules, {disturbed(1000, 3), disturbed(2000, 0)}};
    EXPECT_EQ(worst_of(swamped.comparisons), standing::undecided);
    EXPECT_TRUE(has(notes_on(swamped).at(0), "too many to leave out"));
}

TEST(Limits, OneThatFindsNoCountIsNotKept)
{
    const side counted{.quantities = {{"cs", "cs", "", steady(5)}}};
    EXPECT_EQ(worst_of(gate{{{"context-switches", 2}}}.judge({counted, counted})), standing::kept);
    EXPECT_EQ(worst_of(gate{{{"faults", 2}}}.judge({counted, counted})), standing::unchecked);
}

TEST(Limits, ALabelDoesNotHideOtherPrivilegeLevels)
{
    const auto side_of = [](const char* event, double mean) {
        return side{.quantities = {{"mine", event, "", steady(mean)}}};
    };
    const compare::outcome compared{
        {.limits = {{"mine", 2}}, .baseline = {side_of("faults/name=mine/", 100)}},
        {side_of("faults/name=mine/u", 90)}};

    EXPECT_EQ(worst_of(compared.comparisons), standing::unchecked);
    EXPECT_TRUE(has(complaints_about(compared).at(0), "counts other privilege levels"));
}

TEST(Limits, APeakTooSmallToMeasureIsNoRise)
{
    const auto result = [](double before, double after, bool is_upper_bound) {
        return worst_of(gate{{{"peak-memory", 2}}}.judge(
            {{.quantities = {{"peak-memory", "", "bytes", steady(before)}}},
             {.quantities = {{"peak-memory", "", "bytes", steady(after), "", is_upper_bound}}}}));
    };
    EXPECT_EQ(result(1e6, 1.2e6, true), standing::kept);
    EXPECT_EQ(result(1e6, 1.2e6, false), standing::exceeded);
}

} // namespace
} // namespace gate_test
