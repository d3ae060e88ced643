// SPDX-License-Identifier: MIT
#include "../throws.hpp"
#include "metrics/evaluation.hpp"
#include "metrics/planning.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace metrics_test {
namespace {

namespace metrics = chainpmu::detail::metrics;

metrics::metric metric_of(const std::string& text, std::vector<std::string> events = {})
{
    return {{}, metrics::parse_formula(text), std::move(events)};
}

std::string fault_in(const std::string& text)
{
    try {
        metrics::parse_formula(text);
    } catch (const metrics::formula_error& error) {
        return error.what();
    }
    return "none";
}

TEST(Formula, BindsAsInPerf)
{
    for (const auto& [text, value] :
         std::vector<std::pair<std::string, double>>{{"1 + 2 * 3", 7},
                                                     {"8 - 3 - 2", 3},
                                                     {"8 / 4 / 2", 1},
                                                     {"-2 * -(1 + 2)", 6},
                                                     {"1e3 + .5", 1000.5},
                                                     {"2e-1*10", 2},
                                                     {"7 % 4", 3},
                                                     {"1 | 1 ^ 1", 1},
                                                     {"1 ^ 1 & 0", 1},
                                                     {"2 & 4", 1},
                                                     {"1 + 1 > 1", 1},
                                                     {"3 < 2", 0},
                                                     {"1 if 0 else 2 if 1 else 3", 2},
                                                     {"5 if 1 else 1 / 0", 5},
                                                     {"MIN(1, 2) + max(3, 4)", 5},
                                                     {"d_ratio(1, 0)", 0}}) {
        EXPECT_EQ(metrics::evaluate(metric_of(text), {}).value, value) << text;
    }
}

TEST(Formula, HasNoValueAfterADivisionByZero)
{
    for (const char* text :
         {"1 / 0", "0 * (1 / 0)", "max(1, 1 / 0)", "1 / 0 > 1", "1 % 0", "1e308 * 10"}) {
        EXPECT_EQ(metrics::evaluate(metric_of(text), {}).value, std::nullopt) << text;
    }
}

TEST(Formula, AFaultHasItsColumnAndCause)
{
    EXPECT_EQ(fault_in("a + * b"), "column 5: expected a number, a name or '(', and found '* b'");
    EXPECT_EQ(fault_in("(a + b"), "column 7: expected ')', and found the end");
    EXPECT_EQ(fault_in("a b"), "column 3: expected an operator, and found 'b'");
    EXPECT_EQ(fault_in("a if b"), "column 7: expected 'else', and found the end");
    EXPECT_EQ(fault_in("1e999"), "column 1: the number is out of range");
    EXPECT_TRUE(fault_in("log(a)").starts_with("column 1: expected min, max"));
    EXPECT_TRUE(fault_in("#cores").starts_with("column 2: expected 'slots'"));
    EXPECT_TRUE(fault_in("cpu@event").starts_with("column 10: expected the closing '@'"));
}

TEST(Formula, HasLimits)
{
    EXPECT_EQ(fault_in(std::string(64, '(') + '1' + std::string(64, ')')), "none");
    EXPECT_NE(fault_in(std::string(65, '(') + '1' + std::string(65, ')')).find("64 deep"),
              std::string::npos);
    EXPECT_NE(fault_in(std::string(65, '-') + '1').find("64 deep"), std::string::npos);
    EXPECT_EQ(fault_in(std::string(4096, 'a')), "none");
    EXPECT_NE(fault_in(std::string(4097, 'a')).find("4096 bytes"), std::string::npos);
}

TEST(MetricValue, ComesFromEventsThatWereTogether)
{
    const metrics::metric ratio = metric_of("a / b", {"a", "b"});
    const metrics::count_group other{{"b", 1, 1}};

    const auto together = metrics::evaluate(ratio, {{other, {{"a", 6, 0.5}, {"b", 3, 0.5}}}});
    EXPECT_EQ(together.value, 2);
    EXPECT_EQ(together.coverage, 0.5);
    EXPECT_EQ(together.note, "");

    const auto apart = metrics::evaluate(ratio, {{other, {{"a", 6, 0.5}}}});
    EXPECT_EQ(apart.value, 6);
    EXPECT_EQ(apart.note, "an estimate: its events were not counted together");

    const auto absent = metrics::evaluate(ratio, {{other, {{"a", std::nullopt, 0, "no such"}}}});
    EXPECT_EQ(absent.value, std::nullopt);
    EXPECT_EQ(absent.note, "no such");
}

TEST(MetricPlan, KeepsEachFormulaInOneGroupThatFits)
{
    const std::vector<metrics::metric> wanted{
        metric_of("0", {"a", "cycles"}), metric_of("0", {"b", "c", "d"}),
        metric_of("0", {"c", "page_faults"}), metric_of("0", {"e", "a"}),
        metric_of("0", {"f", "g", "h", "i"})};

    EXPECT_EQ(metrics::plan_groups(wanted, 3),
              (std::vector<metrics::event_names>{
                  {"f", "g", "h", "i"}, {"b", "c", "d", "page_faults"}, {"e", "a", "cycles"}}));
    EXPECT_EQ(metrics::plan_groups(wanted, 9).size(), 1U);
}

TEST(MetricSet, RefusesAnUnknownNameAndAnotherTarget)
{
    EXPECT_TRUE(throws(ENOENT, {"unknown metric 'nothing_like_it'"},
                       [] { chainpmu::metric_set({"nothing_like_it"}); }));
    EXPECT_TRUE(throws(EINVAL, {"calling thread"}, [] {
        chainpmu::metric_set({"ipc"}, {.target = chainpmu::target::cpu(0)});
    }));
}

} // namespace
} // namespace metrics_test
