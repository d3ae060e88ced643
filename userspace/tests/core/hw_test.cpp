// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

namespace {

TEST(Hw, ProbeTouchesNoRegisterWithoutPmuv3)
{
    for (const unsigned version : {0x0U, 0xfU}) {
        model::core core = model::cortex_a53;
        core.version = version;
        const model::pmu pmu(core);
        chainpmu_hw hw{};

        EXPECT_FALSE(chainpmu_hw_probe(&hw));
        EXPECT_EQ(pmu.reads(), 0U);
    }
}

TEST(Hw, ProbeFindsCountersAndCoreType)
{
    model::core core = model::cortex_a76;
    EXPECT_EQ(describe(core).core_type, 0x41d0bU);
    EXPECT_EQ(describe(core).counters, 0x8000'003fU);

    core.counters = 0;
    EXPECT_EQ(describe(core).counters, cycle_counter);
    core.counters = 31;
    EXPECT_EQ(describe(core).counters, ~0U);
}

TEST(Hw, EachPmceidBitStandsForOneEvent)
{
    constexpr std::array<u32, 4> first_event{0x0000, 0x4000, 0x0020, 0x4020};

    for (unsigned bit = 0; bit < 128; ++bit) {
        model::core core = model::cortex_a76;
        core.pmceid0 = bit < 64 ? u64{1} << bit : 0;
        core.pmceid1 = bit < 64 ? 0 : u64{1} << (bit - 64);
        const chainpmu_hw hw = describe(core);

        std::vector<u32> advertised;
        for (u32 event = 0; event <= 0xffff; ++event) {
            if (chainpmu_hw_advertises(&hw, event)) {
                advertised.push_back(event);
            }
        }
        EXPECT_EQ(advertised, std::vector{first_event.at(bit / 32) + bit % 32});
    }
}

TEST(Hw, ChainsOnlyWithChainAnd32BitCounters)
{
    const auto chains = [](const model::core& core) {
        const chainpmu_hw hw = describe(core);
        return chainpmu_hw_chains(&hw);
    };
    EXPECT_TRUE(chains(model::cortex_a53));
    EXPECT_FALSE(chains(model::without_chain));
    EXPECT_FALSE(chains(model::cortex_a720));
}

TEST(Hw, KindsDifferByAnyFeatureButNotByRevision)
{
    const chainpmu_hw base = describe(model::cortex_a53);
    const auto same = [&](auto change) {
        model::core core = model::cortex_a53;
        change(core);
        const chainpmu_hw other = describe(core);
        return chainpmu_hw_equal(&base, &other);
    };
    EXPECT_TRUE(same([](model::core& core) { core.midr ^= 0x0010'0001; }));
    EXPECT_FALSE(same([](model::core& core) { core.midr ^= 0x10; }));
    EXPECT_FALSE(same([](model::core& core) { core.version = 4; }));
    EXPECT_FALSE(same([](model::core& core) { core.counters = 4; }));
    EXPECT_FALSE(same([](model::core& core) { core.pmceid0 ^= 1; }));
    EXPECT_FALSE(same([](model::core& core) { core.pmceid1 ^= 1; }));
}

TEST(Hw, PmmirIsDecodedWhereItExists)
{
    const auto facts = [](const model::core& core) {
        const chainpmu_hw hw = describe(core);
        return std::array{hw.slots, hw.bus_slots, hw.bus_width, hw.threshold_max};
    };
    model::core reserved = model::pmuv3p9;
    reserved.pmmir = 0xfd'0000;

    EXPECT_EQ(facts(model::pmuv3p9), (std::array{10U, 2U, 32U, 255U}));
    EXPECT_EQ(facts(reserved), (std::array{0U, 0U, 0U, 4095U}));
    EXPECT_EQ(facts(model::cortex_a76), (std::array{0U, 0U, 0U, 0U}));
}

TEST(Hw, OlympusCountsCyclesOnAnEventCounter)
{
    model::core olympus = model::cortex_a720;
    olympus.midr = 0x4e0f0100;
    EXPECT_EQ(describe(olympus).counters, 0xf'ffffU);
}

TEST(Hw, TheInstructionCounterCannotHoldTheInterrupt)
{
    owned_pmu pmu(model::pmuv3p9);
    EXPECT_FALSE(pmu.interrupting());

    pmu.overflow_instruction_counter();
    EXPECT_EQ(chainpmu_overflow_take(), 0U);
    EXPECT_FALSE(pmu.interrupting());
}

TEST(Hw, AGrantWithMoreBitsIsAGrant)
{
    owned_pmu pmu(model::cortex_a53);
    for (const u64 value : {0x0U, 0x4U, 0x8U, 0xcU, 0xfU, 0x1cU}) {
        pmu.preset_user_enable(value);
        EXPECT_EQ(chainpmu_hw_has_user_access(), value >= 0xc) << value;
    }
}

TEST(Hw, RevokingLeavesWhatAnotherModuleHasGranted)
{
    owned_pmu pmu(model::cortex_a53);
    for (const u64 theirs : {0x0U, 0x1U, 0x4U, 0xfU}) {
        pmu.preset_user_enable(theirs);
        const u32 granted = chainpmu_hw_grant_user_access();
        EXPECT_TRUE(chainpmu_hw_has_user_access());
        chainpmu_hw_revoke_user_access(granted);
        EXPECT_EQ(port_read_pmuserenr(), theirs);
    }
}

TEST(Hw, WhatAnotherModuleWroteToPmcrIsFoundAndUndone)
{
    for (const model::core& core : {model::cortex_a53, model::cortex_a720}) {
        const owned_pmu pmu(core);
        const u64 right = pmu.control();
        EXPECT_EQ(chainpmu_hw_wrong_controls(&pmu.hw), 0U);

        // Stopped; without LC and LP; and counting one cycle in 64.
        for (const u64 written : {u64{0}, right & 0x3f, right | 0x8}) {
            port_write_pmcr(written);
            chainpmu_hw_flip_controls(chainpmu_hw_wrong_controls(&pmu.hw));
            EXPECT_EQ(pmu.control(), right);
        }
    }
}

// That is why such a number is tied to its type of core, and why a probe can be misled.
TEST(Hw, ANumberThatTheCoreLacksMayCountAnotherEvent)
{
    for (const auto& [core, due] : {std::pair{model::cortex_a53, 7U}, {model::pmuv3p9, 0U}}) {
        owned_pmu pmu(core);
        counted_event event(make_request(0x308, false));
        event.start(pmu);
        pmu.occur(instructions, 7);
        EXPECT_EQ(event.stop(pmu), due);
    }
}

TEST(Hw, ResetClearsAnyGarbage)
{
    for (u64 seed = 0; seed < 100; ++seed) {
        const bool wide = seed % 2 == 0;
        const owned_pmu pmu(wide ? model::cortex_a720 : model::cortex_a53, seed);

        EXPECT_EQ(pmu.enabled() | pmu.interrupts_enabled() | pmu.overflowed(), 0U);
        EXPECT_EQ(pmu.control(), wide ? 0xc1U : 0x41U);
        EXPECT_TRUE(chainpmu_hw_is_running());
    }
}

TEST(Hw, IsNotRunningAfterPowerLoss)
{
    owned_pmu pmu(model::cortex_a53);
    pmu.lose_power();
    EXPECT_FALSE(chainpmu_hw_is_running());
}

} // namespace
