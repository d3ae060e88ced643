// SPDX-License-Identifier: GPL-2.0
// The model's rules can fail: each test breaks one.
#include "driver.hpp"

#include <gtest/gtest-spi.h>

namespace {

constexpr u64 unfiltered_chain = 0x0800'001e;

class Model : public testing::Test {
protected:
    void write_types(u64 odd_type)
    {
        pmu.write_type(0, instructions);
        pmu.write_type(1, odd_type);
        pmu.isb();
    }

    void start_pair()
    {
        write_types(unfiltered_chain);
        chainpmu_counters_enable(0b11, 0b10);
        pmu.isb();
    }

    owned_pmu pmu{model::cortex_a53};
};

TEST_F(Model, RejectsChainBeforeItsEvent)
{
    pmu.write_type(1, unfiltered_chain);
    pmu.write_type(0, instructions);
    pmu.isb();
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenset(0b10), "CHAIN written before its event");
}

TEST_F(Model, RejectsAFilteredOddCounter)
{
    for (const unsigned filter_bit : {27U, 30U, 31U}) {
        write_types(unfiltered_chain ^ u64{1} << filter_bit);
        EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenset(0b10), "filtered odd counter");
        chainpmu_counters_disable(0b10, 0);
    }
}

TEST_F(Model, RejectsEnablingWithoutABarrier)
{
    pmu.write_type(0, instructions);
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenset(0b1), "missing barrier");
}

TEST_F(Model, RejectsUseAfterDisablingWithoutABarrier)
{
    pmu.write_pmcntenset(0b1);
    pmu.write_pmcntenclr(0b1);
    EXPECT_NONFATAL_FAILURE(pmu.read_counter(0), "missing barrier");
    EXPECT_NONFATAL_FAILURE(pmu.write_type(0, cycles), "missing barrier");
}

TEST_F(Model, RejectsReadingAPairWithoutABarrier)
{
    start_pair();
    pmu.read_counter(1);
    EXPECT_NONFATAL_FAILURE(pmu.read_counter(0), "missing barrier");
}

TEST_F(Model, RejectsHalvesInTheWrongOrder)
{
    write_types(unfiltered_chain);
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenset(0b11), "not enabled first");
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenclr(0b11), "not disabled last");
}

TEST_F(Model, RejectsProgrammingAnEnabledCounter)
{
    start_pair();
    EXPECT_NONFATAL_FAILURE(pmu.write_counter(0, 0), "enabled counter");
}

TEST_F(Model, RejectsWritesToSomebodyElsesRegisters)
{
    pmu.write_type(2, cycles);
    pmu.isb();
    pmu.share(0b11);
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenset(0b100), "somebody else's");
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcntenclr(0b100), "somebody else's");
    pmu.isb();
    EXPECT_NONFATAL_FAILURE(pmu.write_type(2, cycles), "somebody else's");
    EXPECT_NONFATAL_FAILURE(pmu.write_counter(2, 0), "somebody else's");
    EXPECT_NONFATAL_FAILURE(pmu.write_pmintenclr(0b100), "somebody else's");
    EXPECT_NONFATAL_FAILURE(pmu.write_pmovsclr(0b100), "somebody else's");
    EXPECT_NONFATAL_FAILURE(pmu.write_pmcr(0), "somebody else's");
}

TEST_F(Model, RejectsACounterThatDoesNotExist)
{
    EXPECT_NONFATAL_FAILURE(pmu.read_counter(6), "undefined instruction");
}

TEST_F(Model, DelaysCarries)
{
    start_pair();
    pmu.preset(0, wrap - 1);
    pmu.preset(1, 7);
    pmu.hold_carries();
    pmu.occur(instructions, 3);
    EXPECT_EQ(pmu.value(0), 2U);
    EXPECT_EQ(pmu.value(1), 7U);

    pmu.deliver_carries();
    EXPECT_EQ(pmu.value(1), 8U);
}

} // namespace
