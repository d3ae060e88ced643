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
